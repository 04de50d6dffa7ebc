import { EVICTION_POLICIES } from '../keyspace/eviction';
import { DATABASE_COUNT } from '../keyspace/keyspace';
import { areEventClasses, showEventClasses } from '../keyspace/notifications';
import { parseInt64 } from '../values/int64';

export class SettingError extends Error {}

interface Setting<T> {
  initial: T;
  /** Throws a `SettingError` for a bad value. */
  parse(text: string): T;
}

const MB = 1024 * 1024;
const LONG_MAX = '9223372036854775807';
const UNITS: Record<string, number> = {
  '': 1,
  b: 1,
  k: 1e3,
  kb: 1024,
  m: 1e6,
  mb: MB,
  g: 1e9,
  gb: 1024 * MB,
};

function refuse(reason: string): never {
  throw new SettingError(reason);
}

const within = (value: number, min: number, max: number | string): number =>
  value >= min && value <= Number(max)
    ? value
    : refuse(`argument must be between ${min} and ${max} inclusive`);

const integer = (initial: number, min = 0, max: number | string = LONG_MAX): Setting<number> => ({
  initial,
  parse: (text) =>
    within(Number(parseInt64(text) ?? refuse("argument couldn't be parsed into an integer")), min, max),
});

function parseBytes(text: string): number {
  const [, digits, unit = ''] =
    /^(\d+)([kmg]?b?)$/.exec(text.toLowerCase()) ?? refuse('argument must be a memory value');
  return Number(digits) * (UNITS[unit] as number);
}

const bytes = (initial: number, min = 0): Setting<number> => ({
  initial,
  parse: (text) => within(parseBytes(text), min, LONG_MAX),
});

const immutable = <T>(initial: T): Setting<T> => ({
  initial,
  parse: () => refuse("can't set immutable config"),
});

/** Names a Redis feature that the engine lacks: only the value that describes the engine is accepted. */
const only = (initial: string): Setting<string> => ({
  initial,
  parse: (text) =>
    text.toLowerCase() === initial ? initial : refuse(`the engine supports only '${initial}'`),
});

const oneOf = (initial: string, choices: readonly string[]): Setting<string> => ({
  initial,
  parse: (text) =>
    choices.find((choice) => choice === text.toLowerCase()) ??
    refuse(`argument(s) must be one of the following: ${choices.join(', ')}`),
});

const SETTINGS = {
  appendfsync: oneOf('always', ['everysec', 'always', 'no']),
  appendonly: oneOf('no', ['yes', 'no']),
  'auto-aof-rewrite-min-size': bytes(64 * MB),
  'auto-aof-rewrite-percentage': integer(100, 0, 2 ** 31 - 1),
  bind: immutable(''),
  'busy-reply-threshold': integer(5000),
  'client-output-buffer-limit': immutable(`normal 0 0 0 slave 0 0 0 pubsub ${32 * MB} 0 0`),
  'client-query-buffer-limit': bytes(1024 * MB, MB),
  'cluster-enabled': immutable('no'),
  daemonize: immutable('no'),
  databases: immutable(DATABASE_COUNT),
  dir: immutable(''),
  'hash-max-listpack-entries': integer(512),
  'hash-max-listpack-value': bytes(64),
  'key-load-delay': only('0'),
  'list-compress-depth': integer(0, 0, 2 ** 31 - 1),
  'list-max-listpack-size': integer(-2, -(2 ** 31), 2 ** 31 - 1),
  // Unused: the engine keeps no log.
  loglevel: oneOf('notice', ['debug', 'verbose', 'notice', 'warning', 'nothing']),
  maxclients: integer(10_000, 1, 2 ** 32 - 1),
  maxmemory: bytes(0),
  'maxmemory-clients': {
    initial: '0',
    parse: (text: string) =>
      /^\d+%$/.test(text) && Number.parseInt(text, 10) > 100
        ? refuse('percentage argument must be less or equal to 100')
        : only('0').parse(text),
  },
  'maxmemory-policy': oneOf('noeviction', EVICTION_POLICIES),
  // Unused: eviction looks at every key.
  'maxmemory-samples': integer(5, 1, 64),
  'min-replicas-to-write': integer(0, 0, 2 ** 31 - 1),
  'notify-keyspace-events': {
    initial: '',
    parse: (text: string) =>
      areEventClasses(text) ? text : refuse("Invalid event class character. Use 'Ag$lshzxeKEtmdnoca'."),
  },
  port: {
    initial: 0,
    parse: () => refuse('Unable to listen on this port: the engine keeps the one it started on'),
  },
  // Unused: beyond loopback the engine always needs a password.
  'protected-mode': oneOf('yes', ['yes', 'no']),
  'proto-max-bulk-len': bytes(512 * MB, MB),
  // Unused: a replica that falls behind loses nothing.
  'repl-backlog-size': bytes(MB, 1),
  'replica-priority': integer(100, 0, 2 ** 31 - 1),
  replicaof: immutable(''),
  requirepass: { initial: '', parse: (text: string) => text },
  // Unused: with a folder every write is saved, and without one nothing is.
  save: {
    initial: '',
    parse: (text: string) =>
      /^(?:[1-9]\d* \d+(?: (?!$)|$))*$/.test(text) ? text : refuse('Invalid save parameters'),
  },
  'set-max-intset-entries': integer(512),
  'set-max-listpack-entries': integer(128),
  'set-max-listpack-value': integer(64),
  'slowlog-log-slower-than': integer(10_000, -1),
  'slowlog-max-len': integer(128),
  'stream-idmp-duration': integer(100, 1, 86_400),
  'stream-idmp-maxsize': integer(100, 1, 10_000),
  'stream-node-max-bytes': bytes(4096),
  'stream-node-max-entries': integer(100),
  timeout: integer(0, 0, 2 ** 31 - 1),
  'tracking-table-max-keys': integer(1_000_000),
  'zset-max-listpack-entries': integer(128),
  'zset-max-listpack-value': bytes(64),
};

/** Unsent bytes past which a subscriber or monitor is dropped, and any other client is made to wait. */
export const MAX_UNSENT_BYTES = 32 * MB;

export type SettingName = keyof typeof SETTINGS;
export type Config = { [Name in SettingName]: (typeof SETTINGS)[Name]['initial'] };

const NAMES = Object.keys(SETTINGS) as SettingName[];

/** Every accepted name, with the older "ziplist" spellings. */
export const SETTING_NAMES: ReadonlyMap<string, SettingName> = new Map(
  NAMES.flatMap((name) => [
    [name, name] as const,
    [name.replace('busy-reply-threshold', 'lua-time-limit'), name] as const,
    [name.replace('replica', 'slave'), name] as const,
    [name.replace(/(?<!^set-max-)listpack/, 'ziplist'), name] as const,
  ]),
);

export const defaultConfig = (): Config =>
  Object.fromEntries(NAMES.map((name) => [name, SETTINGS[name].initial])) as Config;

export const showSetting = (config: Config, name: SettingName): string =>
  name === 'notify-keyspace-events' ? showEventClasses(config[name]) : String(config[name]);

export const parseSetting = (name: SettingName, text: string): string | number => SETTINGS[name].parse(text);
