import { UsageError } from '../../errors';
import { query, read, takes, write } from '../command';
import { checked, listAt, nonEmpty, spliced } from '../expanders';
import { allKeys, firstKey, firstTwoKeys, type KeyFinder, positionsIn } from '../key-finders';
import { anyOne, joined } from '../merges';
import { keyNames, prefixedPattern, prefixedScan, prefixedSort, refusedWithPrefix } from '../prefix';
import {
  asIs,
  integer,
  integerOrNull,
  ok,
  string,
  stringOrNull,
  textOrNull,
  textsOrNulls,
  tuple,
  unless,
} from '../readers';
import { keyless, type Trait, toEveryPrimary, volatile, withCursor } from '../traits';
import type {
  Both,
  Cursor,
  ExpiryCondition,
  Key,
  Limit,
  Many,
  Numeric,
  Optional,
  ScanFilters,
} from '../types';
import {
  givenExactly,
  isPositive,
  nothingToUndo,
  replacesFirstKey,
  saveForExpiry,
  type Undoable,
  undoneBy,
} from '../undo';
import { forEachSortOption, wordOf } from '../words';

/** What `type` gives. Modules add names of their own. */
export type KeyType =
  'none' | 'string' | 'list' | 'set' | 'zset' | 'hash' | 'stream' | 'array' | (string & {});

type TypeFilter = [option: 'TYPE', type: KeyType];
type ScanArguments = [
  cursor: Cursor,
  ...options: ScanFilters | [...ScanFilters, ...TypeFilter] | [...TypeFilter, ...ScanFilters],
];
type RestoreOptions = [
  ...Both<[option: 'REPLACE'], [option: 'ABSTTL']>,
  ...Optional<[option: 'IDLETIME' | 'FREQ', value: Numeric]>,
];
type MigrateOptions = [
  ...Both<[option: 'COPY'], [option: 'REPLACE']>,
  ...Optional<[option: 'AUTH', password: string] | [option: 'AUTH2', username: string, password: string]>,
  ...Optional<[option: 'KEYS', ...keys: Many<Key>]>,
];

/** A key name in which Redis replaces the star by each element. */
type SortPattern = `${string}*${string}` | Uint8Array;
/** Redis takes these in any order, and GET many times, which no union of tuples could spell out. */
type SortOption = 'BY' | 'nosort' | Limit[number] | 'GET' | '#' | SortPattern | 'ASC' | 'DESC' | 'ALPHA';

const migratedKeys = checked((args, name) => {
  const at = args.length - 1;
  const list = args[at];
  if (at < 6 || !Array.isArray(list) || wordOf(args[at - 1]) !== 'KEYS') return args;
  return spliced(args, at, 1, nonEmpty(list, at, name));
});

const migrateKeys: KeyFinder = (args) => {
  for (let at = 5; at < args.length; at++) {
    const word = wordOf(args[at]);
    if (word === 'KEYS') return positionsIn(args, at + 1, args.length);
    if (word === 'AUTH') at += 1;
    else if (word === 'AUTH2') at += 2;
  }
  return positionsIn(args, 2, 3);
};

const sortKeys: KeyFinder = (args) => {
  const positions = [...firstKey(args)];
  forEachSortOption(args, (word, at) => {
    if (word === 'STORE') positions.push(at);
  });
  return positions;
};

const keysToCount: Trait = { keys: allKeys, splitBySlot: 'sum' };

const undoDelete = undoneBy((args) => args.map((key) => ['key', key]), {
  accepts: (args) => args.length > 0,
  replacesWith: 'none',
  counts: 'keys',
});
const undoExpire = (unit: string): Undoable =>
  undoneBy(([key, time]) => saveForExpiry(key, unit, time), {
    accepts: (args) => args.length === 2 && isPositive(args[1]),
    mayDelete: unit.endsWith('AT'),
  });
const undoCopy = undoneBy(([, destination, ...options]) => {
  if (options.some((option) => wordOf(option) === 'DB')) {
    throw new UsageError('A COPY to another database cannot be undone.');
  }
  return [[options.length > 0 ? 'key' : 'absence', destination]];
});

export const keys = {
  /** Deletes keys, and gives how many existed. */
  del: write('DEL', takes<Many<Key>>(listAt(0)), integer, undoDelete, keysToCount),
  /** As `del`, but the server frees the memory in the background. */
  unlink: write('UNLINK', takes<Many<Key>>(listAt(0)), integer, undoDelete, keysToCount),
  /** How many of these keys exist. A key given twice counts twice. */
  exists: read(
    'EXISTS',
    takes<Many<Key>>(listAt(0)),
    integer,
    nothingToUndo({ accepts: (args) => args.length > 0 }),
    keysToCount,
  ),
  /** The kind of value that a key holds, or `'none'`. */
  type: read('TYPE', takes<[key: Key]>(), asIs<KeyType>(), nothingToUndo(givenExactly(1))),
  /** Marks keys as just used, and gives how many exist. */
  touch: query('TOUCH', takes<Many<Key>>(listAt(0)), integer, keysToCount, volatile),
  /** Gives a key a new name, replacing any key of that name. */
  rename: write(
    'RENAME',
    takes<[key: Key, newKey: Key]>(),
    ok,
    undoneBy(([key, newKey]) => [
      ['key', newKey],
      ['inverse', 'RENAME', newKey, key],
    ]),
    { keys: firstTwoKeys },
  ),
  /** Gives a key a new name only if that name is free. Gives 1 if it did. */
  renamenx: write(
    'RENAMENX',
    takes<[key: Key, newKey: Key]>(),
    integer,
    undoneBy(([key, newKey]) => [['inverse', 'RENAME', newKey, key]]),
    { keys: firstTwoKeys },
  ),
  /**
   * Copies a key. Gives 0 if the source is missing or the destination is taken.
   *
   * `source destination [DB db] [REPLACE]`
   */
  copy: write(
    'COPY',
    takes<
      [source: Key, destination: Key, ...options: Both<[option: 'DB', db: Numeric], [option: 'REPLACE']>]
    >(),
    integer,
    undoCopy,
    { keys: firstTwoKeys },
  ),
  /** Moves a key to another database. Gives 0 if it is missing here or taken there. */
  move: write('MOVE', takes<[key: Key, db: Numeric]>(), integer),

  /** Makes a key expire after some seconds. Gives 0 if it is missing or the condition fails. */
  expire: write(
    'EXPIRE',
    takes<[key: Key, seconds: Numeric, ...ExpiryCondition]>(),
    integer,
    undoExpire('EX'),
  ),
  /** As `expire`, in milliseconds. */
  pexpire: write(
    'PEXPIRE',
    takes<[key: Key, milliseconds: Numeric, ...ExpiryCondition]>(),
    integer,
    undoExpire('PX'),
  ),
  /** Makes a key expire at a Unix time in seconds. Gives 0 if it is missing or the condition fails. */
  expireat: write(
    'EXPIREAT',
    takes<[key: Key, unixSeconds: Numeric, ...ExpiryCondition]>(),
    integer,
    undoExpire('EXAT'),
  ),
  /** As `expireat`, in milliseconds. */
  pexpireat: write(
    'PEXPIREAT',
    takes<[key: Key, unixMilliseconds: Numeric, ...ExpiryCondition]>(),
    integer,
    undoExpire('PXAT'),
  ),
  /** Removes a key's expiry. Gives 1 if it had one. */
  persist: write(
    'PERSIST',
    takes<[key: Key]>(),
    integer,
    undoneBy(([key]) => [['expiry', key]], givenExactly(1)),
  ),
  /** The seconds that a key has left; -1 if it does not expire, -2 if it is missing. */
  ttl: read('TTL', takes<[key: Key]>(), integer, nothingToUndo(givenExactly(1)), volatile),
  /** As `ttl`, in milliseconds. */
  pttl: read('PTTL', takes<[key: Key]>(), integer, nothingToUndo(givenExactly(1)), volatile),
  /** The Unix time in seconds when a key expires; -1 if never, -2 if it is missing. Redis 7.0. */
  expiretime: read('EXPIRETIME', takes<[key: Key]>(), integer),
  /** As `expiretime`, in milliseconds. Redis 7.0. */
  pexpiretime: read('PEXPIRETIME', takes<[key: Key]>(), integer),

  /** Every key that matches a glob. It holds the server while it looks: prefer `scanIterator`. */
  keys: query('KEYS', takes<[pattern: Key]>(), keyNames, prefixedPattern, toEveryPrimary(joined)),
  /**
   * One page of keys. The scan is over when the cursor is `'0'` again.
   *
   * `cursor [MATCH pattern] [COUNT count] [TYPE type]`
   */
  scan: query(
    'SCAN',
    takes<ScanArguments>(),
    tuple({ cursor: string, keys: keyNames }),
    prefixedScan,
    keyless,
    withCursor,
  ),
  /** Any one key, or null in an empty database. Refused under a key prefix. */
  randomkey: query('RANDOMKEY', takes<[]>(), textOrNull, refusedWithPrefix, toEveryPrimary(anyOne), volatile),

  /** The sorted elements of a list, set or sorted set, or the values that GET names for them. */
  sort: write(
    'SORT',
    takes<[key: Key, ...options: SortOption[]]>(),
    unless((reply) => !Array.isArray(reply), integer, textsOrNulls),
    prefixedSort,
    { keys: sortKeys },
  ),
  /** As `sort`, but allowed on a replica. Redis 7.0. */
  sortRo: query(
    'SORT_RO',
    takes<[key: Key, ...options: SortOption[]]>(),
    textsOrNulls,
    prefixedSort,
    volatile,
  ),
  /** As `sort`, ending in `'STORE', destination`: keeps the result as a list and gives its length. */
  sortStore: write(
    'SORT',
    takes<[key: Key, ...options: SortOption[], option: 'STORE', destination: Key]>(),
    unless((reply) => Array.isArray(reply), textsOrNulls, integer),
    prefixedSort,
    { keys: sortKeys },
  ),

  /** A key's value in the server's own format, for `restore`. Always a Buffer. */
  dump: query('DUMP', takes<[key: Key]>(), asIs<Buffer | null>(), { alwaysBinary: true }, volatile),
  /**
   * Creates a key from what `dump` gave. A `ttl` of 0 milliseconds means no expiry.
   *
   * `key ttl dump [REPLACE] [ABSTTL] [IDLETIME seconds | FREQ frequency]`
   */
  restore: write(
    'RESTORE',
    takes<[key: Key, ttl: Numeric, dump: Uint8Array, ...options: RestoreOptions]>(),
    ok,
    replacesFirstKey,
  ),
  /**
   * Has the server hand keys to another server. To move several, give `''` as the key and use KEYS.
   *
   * `host port key db timeout [COPY] [REPLACE] [AUTH password | AUTH2 username password] [KEYS keys]`
   */
  migrate: write(
    'MIGRATE',
    takes<[host: string, port: Numeric, key: Key, db: Numeric, timeout: Numeric, ...options: MigrateOptions]>(
      migratedKeys,
    ),
    asIs<'OK' | 'NOKEY'>(),
    { keys: migrateKeys, hasSecrets: true },
  ),

  /** How the server lays a value out in memory, such as `listpack`. */
  objectEncoding: query('OBJECT ENCODING', takes<[key: Key]>(), stringOrNull, volatile),
  /** How often a key is used, on a logarithmic scale. Needs an LFU eviction policy. */
  objectFreq: query('OBJECT FREQ', takes<[key: Key]>(), integerOrNull, volatile),
  /** The seconds since a key was last used. */
  objectIdletime: query('OBJECT IDLETIME', takes<[key: Key]>(), integerOrNull, volatile),
  /** How many references the server holds to a value. */
  objectRefcount: query('OBJECT REFCOUNT', takes<[key: Key]>(), integerOrNull, volatile),
};
