import { fail, subcommandError, toInteger } from '../commands/arguments';
import { command, container, NO_KEYS } from '../commands/define';
import type { Command, Session } from '../execution/session';
import { systemClock } from '../keyspace/clock';
import { error, OK, type Reply, record, Status, set } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import type { ServerState } from '../state/server-state';
import { FormatError, writeString } from '../values/dump/bytes';
import { bodyOf, isIntact, withFooter } from '../values/dump/payload';
import { matchesGlob } from '../values/glob';
import { killCommand, suspended } from './busy';
import {
  type Invocation,
  isFlushMode,
  needingDigest,
  SCRIPT_FLAGS,
  splitKeys,
  splitShebang,
  withReadOnlyTwin,
} from './define';
import type { LuaValue } from './lua/internals';
import { perServer, runnerOf } from './runner';

interface Library {
  readonly name: string;
  /** Differs between versions of a library, so that a failed REPLACE leaves the old one whole. */
  readonly id: string;
  /** As FUNCTION LOAD was given it. */
  readonly code: string;
  readonly source: string;
  readonly functions: Map<string, LuaFunction>;
  /** `server.resets` at the load. A library from before a reset can be replaced without REPLACE. */
  readonly resets: number;
}

interface LuaFunction {
  readonly name: string;
  readonly description: string | null;
  readonly flags: readonly string[];
  readonly library: Library;
}

const POLICIES = ['append', 'replace', 'flush'] as const;
type Policy = (typeof POLICIES)[number];

/** What precedes each library's code in a payload. */
const RDB_LIBRARY = 245;

const NAME_RULE =
  'Library names can only contain letters, numbers, or underscores(_) and must be at least one character long';

/** Functions are found by their names in lower case. */
const registryOf = perServer(() => ({
  libraries: new Map<string, Library>(),
  functions: new Map<string, LuaFunction>(),
  loads: 0,
}));

/** The requests that would load this server's libraries into another, for a snapshot. */
export const libraryRequests = (server: ServerState<Command>): string[][] =>
  [...registryOf(server).libraries.values()].map(({ code }) => ['FUNCTION', 'LOAD', code]);

function parseLibrary(code: string, id: string, resets: number): Library {
  if (!code.startsWith('#!')) fail('Missing library metadata');
  const [[shebang = '', ...options], source] = splitShebang(code, 'Invalid library metadata');
  let name: string | undefined;
  for (const option of options) {
    if (!/^name=/i.test(option)) fail(`Invalid metadata value given: ${option}`);
    if (name !== undefined) fail('Invalid metadata value, name argument was given multiple times');
    name = option.slice('name='.length).replace(/^(["'])(.*)\1$/, '$2');
  }
  if (name === undefined) fail('Library name was not given');
  if (!/^\w+$/.test(name)) fail(NAME_RULE);
  if (shebang.toLowerCase() !== '#!lua') fail(`Engine '${shebang.slice(2)}' not found`);
  return { name, id, code, source, functions: new Map(), resets };
}

function register(library: Library, args: LuaValue[]): void {
  const [name, description, ...given] = args as [string, string | null, ...LuaValue[]];
  const wanted = given.map((flag) => String(flag).toLowerCase());
  if (!wanted.every((flag) => SCRIPT_FLAGS.includes(flag))) fail('unknown flag given');
  if (!/^\w+$/.test(name)) fail(NAME_RULE);
  if (library.functions.has(name.toLowerCase())) fail('Function already exists in the library');
  const flags = SCRIPT_FLAGS.filter((flag) => wanted.includes(flag));
  library.functions.set(name.toLowerCase(), { name, description, flags, library });
}

const forget = (session: Session, { id }: Library): Reply =>
  runnerOf(session.server).run(session, { kind: 'forget', id, source: '' });

function remove(session: Session, library: Library): void {
  const { libraries, functions } = registryOf(session.server);
  libraries.delete(library.name);
  for (const key of library.functions.keys()) functions.delete(key);
  session.server.keyspace.counters.changes++;
  forget(session, library);
}

/** Loads all of the libraries or none. `policy` says what becomes of those that are there. */
function install(session: Session, codes: string[], policy: Policy): Library[] {
  const registry = registryOf(session.server);
  const outgoing = new Set(policy === 'flush' ? registry.libraries.values() : []);
  const incoming: Library[] = [];
  try {
    for (const code of codes) {
      const library = parseLibrary(code, String(++registry.loads), session.server.resets);
      const { name, id, source, functions } = library;
      const old = registry.libraries.get(name);
      if (
        (old?.resets === library.resets && policy === 'append') ||
        incoming.some((other) => other.name === name)
      )
        fail(`Library '${name}' already exists`);
      if (old) outgoing.add(old);
      runnerOf(session.server).run(session, {
        kind: 'load',
        id,
        source,
        register: (given) => register(library, given),
      });
      incoming.push(library);
      if (functions.size === 0) fail('No functions registered');
    }
    const staying = [...registry.libraries.values()].filter((library) => !outgoing.has(library));
    const names = new Set<string>();
    for (const [key, { name }] of [...staying, ...incoming].flatMap(({ functions }) => [...functions])) {
      if (names.has(key)) fail(`Function ${name} already exists`);
      names.add(key);
    }
  } catch (thrown) {
    for (const library of incoming) forget(session, library);
    throw thrown;
  }
  for (const library of outgoing) remove(session, library);
  for (const library of incoming) {
    registry.libraries.set(library.name, library);
    for (const [key, each] of library.functions) registry.functions.set(key, each);
  }
  session.server.keyspace.counters.changes++;
  return incoming;
}

function load(session: Session, args: Args): Reply {
  const options = args.slice(2, -1);
  for (const option of options) if (!/^replace$/i.test(option)) fail(`Unknown option given: ${option}`);
  const [library] = install(session, args.slice(-1), options.length > 0 ? 'replace' : 'append');
  session.journal?.state(session.db, ['FUNCTION', 'LOAD', 'REPLACE', args.at(-1) as string]);
  return (library as Library).name;
}

function dump({ server }: Session): Reply {
  const libraries = [...registryOf(server).libraries.values()];
  return withFooter(
    libraries.map(({ code }) => String.fromCharCode(RDB_LIBRARY) + writeString(code)).join(''),
  );
}

function restore(session: Session, args: Args): Reply {
  if (args.length > 4) throw subcommandError(args);
  const policy =
    POLICIES.find((name) => name === (args[3] ?? 'append').toLowerCase()) ??
    fail('Wrong restore policy given, value should be either FLUSH, APPEND or REPLACE.');
  if (!isIntact(args[2])) fail('DUMP payload version or checksum are wrong');
  const codes: string[] = [];
  try {
    for (const input = bodyOf(args[2]); input.remaining > 0; codes.push(input.string())) {
      if (input.byte() !== RDB_LIBRARY) fail('given type is not a function');
    }
  } catch (thrown) {
    throw thrown instanceof FormatError ? error('Failed loading library payload') : thrown;
  }
  const { libraries } = registryOf(session.server);
  const taken = codes.map((code) => parseLibrary(code, '', 0).name).find((name) => libraries.has(name));
  // Redis words this refusal without the quotes of FUNCTION LOAD's.
  if (taken && policy === 'append') fail(`Library ${taken} already exists`);
  install(session, codes, policy);
  return OK;
}

const find = ({ server }: Session, name: string): LuaFunction | undefined =>
  registryOf(server).functions.get(name.toLowerCase());

function invocation(session: Session, args: Args): Invocation {
  const { name, flags, library } = find(session, args[1]) ?? fail('Function not found');
  const input = splitKeys(args, toInteger(args[2], 'Bad number of keys provided'));
  return { kind: 'call', id: library.id, source: library.source, name, flags, ...input };
}

function stats({ server }: Session): Reply {
  const { libraries, functions } = registryOf(server);
  const running = suspended(server, 'FUNCTION');
  return record({
    running_script: running
      ? record({
          name: running.request[1],
          command: running.request,
          duration_ms: systemClock.now() - running.startedAt,
        })
      : null,
    engines: record({ LUA: record({ libraries_count: libraries.size, functions_count: functions.size }) }),
  });
}

function list({ server }: Session, args: Args): Reply {
  let withCode = false;
  let pattern: string | undefined;
  for (let i = 2; i < args.length; i++) {
    const option = (args[i] as string).toLowerCase();
    if (option === 'withcode' && !withCode) withCode = true;
    else if (option === 'libraryname' && pattern === undefined)
      pattern = args[++i] ?? fail('library name argument was not given');
    else fail(`Unknown argument ${args[i]}`);
  }
  return [...registryOf(server).libraries.values()]
    .filter(({ name }) => matchesGlob((pattern ?? '*').toLowerCase(), name.toLowerCase()))
    .map((library) =>
      record({
        library_name: library.name,
        engine: 'LUA',
        functions: [...library.functions.values()].map(({ name, description, flags }) =>
          record({ name, description, flags: set(flags.map((flag) => new Status(flag))) }),
        ),
        ...(withCode && { library_code: library.code }),
      }),
    );
}

export const functionCommands: Command[] = [
  ...withReadOnlyTwin('fcall', invocation, (session, name) => find(session, name)?.flags),
  container('function', [
    needingDigest(command('function|load', -3, 'write denyoom noscript', NO_KEYS, load)),
    command('function|dump', 2, 'noscript', NO_KEYS, dump),
    needingDigest(command('function|restore', -3, 'write denyoom noscript', NO_KEYS, restore)),
    command('function|list', -2, 'noscript', NO_KEYS, list),
    command('function|delete', 3, 'write noscript', NO_KEYS, (session, args) => {
      remove(session, registryOf(session.server).libraries.get(args[2]) ?? fail('Library not found'));
      return OK;
    }),
    command('function|flush', -2, 'write noscript', NO_KEYS, (session, args) => {
      if (args.length > 3) throw subcommandError(args);
      if (!isFlushMode(args)) fail('FUNCTION FLUSH only supports SYNC|ASYNC option');
      for (const library of registryOf(session.server).libraries.values()) remove(session, library);
      return OK;
    }),
    command('function|stats', 2, 'noscript allow_busy', NO_KEYS, stats),
    killCommand('FUNCTION'),
  ]),
];
