import { types } from 'node:util';
import { UsageError } from '../errors';
import { type Access, Command, type Description, type Expander, type Reader, takes } from './command';
import { checked, vectorBytes } from './expanders';
import { raw } from './readers';
import { declarationOf, hasSubcommands } from './table';
import type { Traits } from './traits';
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

/** All that can be assumed of a command that neither the client nor the server describes. */
export const UNDESCRIBED: Description = { access: 'write', traits: { keys: 'unknown' } };

function refusePrefix(word: string): Traits['applyPrefix'] {
  return () => {
    throw new UsageError(`With a key prefix, use ${word.toLowerCase()}() in place of call('${word}').`);
  };
}

const needsSpreading = (arg: unknown): boolean =>
  typeof arg === 'object' && (Array.isArray(arg) || types.isFloat32Array(arg));

function spread(arg: unknown): unknown[] {
  // Unlike flat(), this keeps an array's holes, which are then refused.
  return Array.isArray(arg) ? [...arg] : [types.isFloat32Array(arg) ? vectorBytes(arg) : arg];
}

function rawExpander(word: string, subcommand: string | undefined): Expander {
  const hasUnsafeForm = word === 'CLIENT' || word === 'SCRIPT';
  return checked((given) => {
    const args = given.some(needsSpreading) ? given.flatMap(spread) : given;
    if (hasUnsafeForm) refuseIfUnsafe(`${word} ${wordOf(subcommand ?? args[0])}`);
    return args;
  });
}

/**
 * A command that is sent as it is written. `access` and `stated` are what the user says of it. The rest comes
 * from its declaration, or is left for `completeWith`.
 */
export function openCommand(
  name: string,
  read: Reader<unknown>,
  access?: Access,
  stated: Traits = {},
): Command {
  const words = name.trim().toUpperCase().split(/\s+/);
  const [word = '', subcommand] = words;
  refuseIfUnsafe(word);
  if (word === '' || words.length > 2) {
    throw new UsageError(
      "call() takes a command name, then each argument by itself: call('SET', key, value).",
    );
  }
  const parameters = takes(rawExpander(word, subcommand));
  const describedBy = (known: Description, completeWith?: Command['completeWith']): Command => {
    // The reply is not shaped, so names are not picked out of it.
    const traits = { ...known.traits, hasNames: false, ...stated };
    if (traits.readsFields === 'replied') traits.readsFields = 'all';
    if (LISTS_KEYS.has(word)) traits.applyPrefix = refusePrefix(word);
    return new Command(access ?? known.access, words.join(' '), parameters, read, traits, completeWith);
  };

  const isBareContainer = subcommand === undefined && hasSubcommands(word);
  const declared = isBareContainer ? undefined : declarationOf(word, subcommand);
  if (declared !== undefined) return describedBy(declared);
  if (access !== undefined && stated.keys !== undefined) return describedBy(UNDESCRIBED);
  const completed = new WeakMap<Description, Command>();
  return describedBy(UNDESCRIBED, (known) => {
    if (!completed.has(known)) completed.set(known, describedBy(known));
    return completed.get(known) as Command;
  });
}

/** The command behind each result of `defineCommand`. */
export const definitions = new WeakMap<object, Command>();

/** The command behind `call(name, ...)`. */
export function rawCommand(name: unknown): Command {
  let command = typeof name === 'string' ? cache.get(name) : definitions.get(name as object);
  if (command !== undefined) return command;
  if (typeof name !== 'string') {
    throw new UsageError(
      "call() takes a command name, or a result of defineCommand(), first: call('GET', key).",
    );
  }
  command = openCommand(name, raw);
  if (cache.size < MAX_CACHED) cache.set(name, command);
  return command;
}
