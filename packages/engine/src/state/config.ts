import { EVICTION_POLICIES } from '../keyspace/eviction';
import { DATABASE_COUNT } from '../keyspace/keyspace';
import { areEventClasses, showEventClasses } from '../keyspace/notifications';
import { parseInt64 } from '../values/int64';

export class SettingError extends Error {}

interface Setting<T> {
  initial: T;
  /** Throws a `SettingError` for a bad value. */
  parse(text: string): T;
  /** CONFIG SET refuses it. */
  isFixedAtStart?: boolean;
}

const MB = 1024 * 1024;
const INT_MAX = 2 ** 31 - 1;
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

/** Redis takes a wider range for these than it keeps. */
const clamped = ({ initial, parse }: Setting<number>, min: number, max = Infinity): Setting<number> => ({
  initial,
  parse: (text) => Math.min(Math.max(parse(text), min), max),
});

const IMMUTABLE = "can't set immutable config";

const immutable = <T>(initial: T): Setting<T> => ({ initial, parse: () => refuse(IMMUTABLE) });

const fixedAtStart = <T>(setting: Setting<T>): Setting<T> => ({ ...setting, isFixedAtStart: true });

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

const yesOrNo = (initial: 'yes' | 'no'): Setting<string> => ({
  initial,
  parse: (text) =>
    /^(?:yes|no)$/i.test(text) ? text.toLowerCase() : refuse("argument must be 'yes' or 'no'"),
});

/** Checked and reported as in Redis, and otherwise unused: they tune work that the engine does not do. */
export const TUNING = {
  'active-defrag-cycle-max': integer(25, 1, 99),
  'active-defrag-cycle-min': integer(1, 1, 99),
  'active-defrag-ignore-bytes': bytes(100 * MB, 1),
  'active-defrag-threshold-lower': integer(10, 0, 1000),
  'active-defrag-threshold-upper': integer(100, 0, 1000),
  'active-expire-effort': integer(1, 1, 10),
  activedefrag: yesOrNo('no'),
  activerehashing: yesOrNo('yes'),
  'always-show-logo': fixedAtStart(yesOrNo('no')),
  'aof-rewrite-incremental-fsync': yesOrNo('yes'),
  'aof-use-rdb-preamble': yesOrNo('yes'),
  'disable-thp': fixedAtStart(yesOrNo('yes')),
  'dynamic-hz': yesOrNo('yes'),
  hz: clamped(integer(10, 0, INT_MAX), 1, 500),
  'io-threads': fixedAtStart(integer(1, 1, 128)),
  'jemalloc-bg-thread': yesOrNo('yes'),
  'lazyfree-lazy-eviction': yesOrNo('no'),
  'lazyfree-lazy-expire': yesOrNo('no'),
  'lazyfree-lazy-server-del': yesOrNo('no'),
  'lazyfree-lazy-user-del': yesOrNo('no'),
  'lazyfree-lazy-user-flush': yesOrNo('no'),
  'list-compress-depth': integer(0, 0, INT_MAX),
  loglevel: oneOf('notice', ['debug', 'verbose', 'notice', 'warning', 'nothing']),
  'maxmemory-eviction-tenacity': integer(10, 0, 100),
  'maxmemory-samples': integer(5, 1, 64),
  'no-appendfsync-on-rewrite': yesOrNo('no'),
  // Beyond loopback the engine always needs a password.
  'protected-mode': yesOrNo('yes'),
  'rdb-del-sync-files': yesOrNo('no'),
  'rdb-save-incremental-fsync': yesOrNo('yes'),
  rdbchecksum: fixedAtStart(yesOrNo('yes')),
  rdbcompression: yesOrNo('yes'),
  'repl-backlog-size': clamped(bytes(MB, 1), 16 * 1024),
  'repl-backlog-ttl': integer(3600),
  'repl-disable-tcp-nodelay': yesOrNo('no'),
  'repl-diskless-load': oneOf('disabled', ['disabled', 'on-empty-db', 'swapdb', 'flushdb']),
  'repl-diskless-sync': yesOrNo('yes'),
  'repl-diskless-sync-delay': integer(5, 0, INT_MAX),
  'repl-ping-replica-period': integer(10, 1, INT_MAX),
  'replica-lazy-flush': yesOrNo('no'),
  // With a folder every write is saved, and without one nothing is.
  save: {
    initial: '',
    parse: (text: string) =>
      /^(?:[1-9]\d* \d+(?: (?!$)|$))*$/.test(text) ? text : refuse('Invalid save parameters'),
  },
  'set-proc-title': fixedAtStart(yesOrNo('yes')),
  'stop-writes-on-bgsave-error': yesOrNo('yes'),
  'tcp-backlog': fixedAtStart(integer(511, 0, INT_MAX)),
  'tcp-keepalive': integer(300, 0, INT_MAX),
};

const SETTINGS = {
  ...TUNING,
  appendfsync: oneOf('always', ['everysec', 'always', 'no']),
  appendonly: yesOrNo('no'),
  'auto-aof-rewrite-min-size': bytes(64 * MB),
  'auto-aof-rewrite-percentage': integer(100, 0, INT_MAX),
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
  'list-max-listpack-size': integer(-2, -(2 ** 31), INT_MAX),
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
  'min-replicas-to-write': integer(0, 0, INT_MAX),
  'notify-keyspace-events': {
    initial: '',
    parse: (text: string) =>
      areEventClasses(text) ? text : refuse("Invalid event class character. Use 'Ag$lshzxeKEtmdnoca'."),
  },
  port: {
    initial: 0,
    parse: () => refuse('Unable to listen on this port: the engine keeps the one it started on'),
  },
  'proto-max-bulk-len': bytes(512 * MB, MB),
  'replica-priority': integer(100, 0, INT_MAX),
  replicaof: immutable(''),
  requirepass: { initial: '', parse: (text: string) => text },
  'set-max-intset-entries': integer(512),
  'set-max-listpack-entries': integer(128),
  'set-max-listpack-value': integer(64),
  'slowlog-log-slower-than': integer(10_000, -1),
  'slowlog-max-len': integer(128),
  'stream-idmp-duration': integer(100, 1, 86_400),
  'stream-idmp-maxsize': integer(100, 1, 10_000),
  'stream-node-max-bytes': bytes(4096),
  'stream-node-max-entries': integer(100),
  timeout: integer(0, 0, INT_MAX),
  'tracking-table-max-keys': integer(1_000_000),
  'zset-max-listpack-entries': integer(128),
  'zset-max-listpack-value': bytes(64),
};

/** Unsent bytes past which a subscriber or monitor is dropped, and any other client is made to wait. */
export const MAX_UNSENT_BYTES = 32 * MB;

export type SettingName = keyof typeof SETTINGS;
export type Config = { [Name in SettingName]: (typeof SETTINGS)[Name]['initial'] };

const NAMES = Object.keys(SETTINGS).sort() as SettingName[];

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

export function parseSetting(name: SettingName, text: string, when: 'starting' | 'running'): string | number {
  const setting: Setting<string | number> = SETTINGS[name];
  return setting.isFixedAtStart && when === 'running' ? refuse(IMMUTABLE) : setting.parse(text);
}
