import { exists, hasFlag } from '@ioredis/commands';
import { UsageError } from '../errors';
import { type Access, Command, type Traits, takes } from './command';
import { checked } from './expanders';
import { raw } from './readers';
import { commands } from './table';
import { wordOf } from './words';

const USE_SUBSCRIBE = 'use subscribe(), psubscribe() or ssubscribe()';
const USE_DURABLE = 'use the durable option of multi().exec() or watch()';
const USE_CREDENTIALS = 'use the username, password, credentials and protocol options of createClient()';
const OWN_CONNECTION = 'use redis-cli, as it takes the connection over';

/** Commands that would change the connection under every other caller, with what to do instead. */
const REFUSED = new Map(
  Object.entries({
    MULTI: 'use multi()',
    EXEC: 'use multi() and its exec()',
    DISCARD: 'use multi(), which sends nothing until exec()',
    WATCH: 'use watch(keys, callback)',
    UNWATCH: 'use watch(keys, callback), which unwatches by itself',
    SELECT: 'use the db option of createClient()',
    AUTH: USE_CREDENTIALS,
    HELLO: USE_CREDENTIALS,
    QUIT: 'use close()',
    RESET: 'use close() and a new client',
    SUBSCRIBE: USE_SUBSCRIBE,
    PSUBSCRIBE: USE_SUBSCRIBE,
    SSUBSCRIBE: USE_SUBSCRIBE,
    UNSUBSCRIBE: USE_SUBSCRIBE,
    PUNSUBSCRIBE: USE_SUBSCRIBE,
    SUNSUBSCRIBE: USE_SUBSCRIBE,
    WAIT: USE_DURABLE,
    WAITAOF: USE_DURABLE,
    ASKING: 'use createCluster(), which follows redirects by itself',
    READONLY: 'use the readFrom option',
    READWRITE: 'use the readFrom option',
    MONITOR: 'use monitor()',
    SYNC: OWN_CONNECTION,
    PSYNC: OWN_CONNECTION,
    REPLCONF: OWN_CONNECTION,
    'CLIENT REPLY': OWN_CONNECTION,
    'SCRIPT DEBUG': OWN_CONNECTION,
    'CLIENT SETNAME': 'use the name option of createClient()',
  }),
);

/** Their replies are key names, which only the typed methods take the prefix off. */
const LISTS_KEYS = new Set(['SCAN', 'KEYS']);

const MAX_CACHED = 2000;
const cache = new Map<string, Command>();

function refuseIfUnsafe(name: string): void {
  const advice = REFUSED.get(name);
  if (advice) throw new UsageError(`${name} would change a connection that all callers share: ${advice}.`);
}

function traitsOf(word: string, declared: Command | undefined): Traits {
  if (!LISTS_KEYS.has(word))
    return {
      applyPrefix: declared?.applyPrefix,
      alwaysBinary: declared?.alwaysBinary,
      undo: declared?.undo,
      readsFields: declared?.readsFields && (declared.readsFields === 'named' ? 'named' : 'all'),
    };
  return {
    applyPrefix() {
      throw new UsageError(`With a key prefix, use ${word.toLowerCase()}() in place of call('${word}').`);
    },
  };
}

function describe(name: string): Command {
  const [word = '', ...rest] = name.trim().toUpperCase().split(/\s+/);
  refuseIfUnsafe(word);
  if (word === '' || rest.length > 1) {
    throw new UsageError(
      "call() takes a command name, then each argument by itself: call('SET', key, value).",
    );
  }
  const fullName = [word, ...rest].join(' ');
  const declared = (Object.values(commands) as Command[]).find((command) => command.name === fullName);
  const id = word.toLowerCase();
  // A read-only flag does not say that WATCH guards the reply: only a declaration does.
  const access: Access = declared?.access ?? (exists(id) && hasFlag(id, 'readonly') ? 'query' : 'write');
  const hasUnsafeForm = word === 'CLIENT' || word === 'SCRIPT';
  const expand = checked((given) => {
    // Unlike flat(), this keeps an array's holes, which are then refused.
    const args = given.some(Array.isArray)
      ? given.flatMap((arg) => (Array.isArray(arg) ? [...arg] : [arg]))
      : given;
    if (hasUnsafeForm) refuseIfUnsafe(`${word} ${wordOf(rest[0] ?? args[0])}`);
    return args;
  });
  return new Command(access, fullName, takes(expand), raw, traitsOf(word, declared));
}

/** The command behind `call(name, ...)`. One that is not known to be a read counts as a write. */
export function rawCommand(name: unknown): Command {
  if (typeof name !== 'string') throw new UsageError("call() takes a command name first: call('GET', key).");
  let command = cache.get(name);
  if (command === undefined) {
    command = describe(name);
    if (cache.size < MAX_CACHED) cache.set(name, command);
  }
  return command;
}
