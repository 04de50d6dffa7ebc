import { fail, toInteger } from '../commands/arguments';
import { command, container, NO_KEYS } from '../commands/define';
import type { Command, Session } from '../execution/session';
import { OK, ReplyError } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { killCommand } from './busy';
import {
  type Flags,
  type Invocation,
  isFlushMode,
  needingDigest,
  SCRIPT_FLAGS,
  splitKeys,
  splitShebang,
  withReadOnlyTwin,
} from './define';
import { sha1 } from './redis-api';
import { perServer, runnerOf } from './runner';

interface Script {
  readonly sha: string;
  readonly source: string;
  readonly flags?: Flags;
}

/** As in Redis, the least recently used scripts of EVAL are dropped, and those of SCRIPT LOAD never. */
const MAX_EVAL_SCRIPTS = 500;
const SHA_LENGTH = 40;
const NO_SCRIPT = new ReplyError('NOSCRIPT No matching script. Please use EVAL.');

const cacheOf = perServer((server) => {
  const scripts = new Map<string, Script>();
  server.scriptInfo = () => ({
    used_memory_lua: runnerOf(server).usedBytes,
    number_of_cached_scripts: scripts.size,
  });
  return { scripts, evictable: new Set<string>() };
});

function parseScript(sha: string, text: string): Script {
  if (!text.startsWith('#!')) return { sha, source: text };
  const [[engine, ...options], source] = splitShebang(text, 'Invalid script shebang');
  if (engine !== '#!lua') fail(`Unexpected engine in script shebang: ${engine}`);
  const flags = options.flatMap((option) => {
    if (!option.startsWith('flags=')) fail(`Unknown lua shebang option: ${option}`);
    return option === 'flags=' ? [] : option.slice('flags='.length).split(',');
  });
  for (const flag of flags)
    if (!SCRIPT_FLAGS.includes(flag)) fail(`Unexpected flag in script shebang: ${flag}`);
  return { sha, source, flags };
}

function load(session: Session, text: string, mayEvict: boolean): Script {
  const { scripts, evictable } = cacheOf(session.server);
  const sha = sha1(text);
  if (!mayEvict) evictable.delete(sha);
  const known = scripts.get(sha);
  if (known) return known;
  const script = parseScript(sha, text);
  runnerOf(session.server).run(session, { kind: 'compile', id: sha, source: script.source });
  scripts.set(sha, script);
  if (mayEvict && evictable.add(sha).size > MAX_EVAL_SCRIPTS) {
    const [oldest] = evictable;
    evictable.delete(oldest as string);
    scripts.delete(oldest as string);
  }
  return script;
}

function invocation({ server }: Session, args: Args, find: () => Script | undefined): Invocation {
  const input = splitKeys(args, toInteger(args[2]));
  const script = find();
  if (!script) throw NO_SCRIPT;
  const { sha, source, flags } = script;
  const { evictable } = cacheOf(server);
  if (evictable.delete(sha)) evictable.add(sha);
  return { kind: 'eval', id: sha, name: sha, source, flags, ...input };
}

const cached = ({ server }: Session, sha: string): Script | undefined =>
  cacheOf(server).scripts.get(sha.toLowerCase());

function declaredFlags(text: string): Flags {
  try {
    return parseScript('', text).flags;
  } catch {
    // EVAL itself reports the fault.
    return undefined;
  }
}

export const scriptCommands: Command[] = [
  ...withReadOnlyTwin(
    'eval',
    (session, args) => invocation(session, args, () => load(session, args[1], true)),
    (_, text) => declaredFlags(text),
  ),
  ...withReadOnlyTwin(
    'evalsha',
    (session, args) => {
      if (args[1].length !== SHA_LENGTH) throw NO_SCRIPT;
      return invocation(session, args, () => cached(session, args[1]));
    },
    (session, sha) => cached(session, sha)?.flags,
  ),
  container('script', [
    needingDigest(
      command(
        'script|load',
        3,
        'noscript stale',
        NO_KEYS,
        (session, args) => load(session, args[2], false).sha,
      ),
    ),
    command('script|exists', -3, 'noscript', NO_KEYS, ({ server }, args) =>
      args.slice(2).map((sha) => Number(cacheOf(server).scripts.has(sha.toLowerCase()))),
    ),
    command('script|flush', -2, 'noscript', NO_KEYS, ({ server }, args) => {
      if (!isFlushMode(args)) fail('SCRIPT FLUSH only support SYNC|ASYNC option');
      const { scripts, evictable } = cacheOf(server);
      scripts.clear();
      evictable.clear();
      return OK;
    }),
    killCommand('SCRIPT'),
  ]),
];
