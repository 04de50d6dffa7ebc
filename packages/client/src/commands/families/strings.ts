import { UsageError } from '../../errors';
import type { Argument } from '../../resp/types';
import { read, takes, write } from '../command';
import { countedAt, inserting, listAt, pairsAt, spreadCountedPairs } from '../expanders';
import { allKeys, firstTwoKeys, keysBetween, keysCountedAt } from '../key-finders';
import {
  asIs,
  integer,
  listOf,
  ok,
  report,
  string,
  stringOrNull,
  text,
  textOrNull,
  textsOrNulls,
  tuple,
  unless,
  unlessGiven,
} from '../readers';
import type { Both, Expiry, Integer, Key, Many, ManyPairs, Numeric, Optional, Pairs, Value } from '../types';
import {
  countedItems,
  every,
  isPositive,
  keepingKeys,
  overwritesFirstKey,
  replacesFirstKey,
  saveForExpiry,
  undoneBy,
  withLargeIntegers,
} from '../undo';
import { wordOf } from '../words';

type Comparison = [condition: 'IFEQ' | 'IFNE' | 'IFDEQ' | 'IFDNE', valueOrDigest: Value];
type Presence = [condition: 'NX' | 'XX'];
type SetExpiry = Expiry | [option: 'KEEPTTL'];
type SetOptions = Both<Presence | Comparison, SetExpiry>;

export interface SetMethod<Result> {
  (key: Key, value: Value, option: 'NX' | 'XX' | 'KEEPTTL'): Result;
  (key: Key, value: Value, unit: Expiry[0], time: Numeric, ...condition: Optional<Presence>): Result;
  (key: Key, value: Value, ...options: SetOptions): Result;
}

type SetArguments = Parameters<SetMethod<unknown>>;
type MsetexPairs = [pairs: Pairs] | [count: number, pairs: Pairs];
type IncrexOptions = [
  ...Optional<[option: 'SATURATE']>,
  ...Optional<[option: 'LBOUND', lowest: Numeric]>,
  ...Optional<[option: 'UBOUND', highest: Numeric]>,
  ...Optional<Expiry | [...Expiry, option: 'ENX'] | [option: 'PERSIST']>,
];

/** A counter after INCREX, and how much was really added. */
export interface Increment<N = number> {
  value: N;
  increment: N;
}

/** A run that two strings share, as its first and last offset in each. */
export interface CommonRun<N = number> {
  first: { start: N; end: N };
  second: { start: N; end: N };
  /** Given under WITHMATCHLEN. */
  length?: N;
}

const floatIncrement = tuple<Increment<string>>({ value: string, increment: string });
const offsets = tuple({ start: integer, end: integer });
const commonRuns = report<{ matches: CommonRun<Integer>[]; len: Integer }>({
  matches: listOf(tuple<CommonRun<Integer>>({ first: offsets, second: offsets, length: integer })),
});

/** Redis 8.8 answers SET ... GET twice when the digest is malformed, which would shift every later reply. */
function checkDigest(args: readonly Argument[]): void {
  if (args.length <= 4) return;
  for (let at = 2; at < args.length - 1; at++) {
    const word = wordOf(args[at]);
    if (word === 'IFEQ' || word === 'IFNE') at++;
    else if ((word === 'IFDEQ' || word === 'IFDNE') && !/^[0-9A-F]{16}$/.test(wordOf(args[++at]))) {
      throw new UsageError(`${word} takes a digest of 16 hexadecimal characters, as digest() gives.`);
    }
  }
}

const undoNumber = undoneBy(() => [['string']]);
const undoCounter = withLargeIntegers('counter', undoNumber);
const undoSet = keepingKeys(
  undoneBy(([key, , option]) => [[wordOf(option) === 'NX' ? 'absence' : 'key', key]], {
    accepts: ({ length, 2: option, 3: time }) =>
      length === 2 ||
      (length === 3 && option === 'KEEPTTL') ||
      (length === 4 && /^[EP]X(AT)?$/.test(wordOf(option)) && isPositive(time)),
    replacesWith: 'string',
  }),
  // A time that has passed deletes the key.
  (args) => !args.some((arg, at) => at > 1 && /^[EP]XAT$/.test(wordOf(arg))),
);

export const strings = {
  /** The value of a key, or null if there is none. */
  get: read('GET', takes<[key: Key]>(), textOrNull),
  /** The values of several keys, with null for each missing one. */
  mget: read('MGET', takes<Many<Key>>(listAt(0)), textsOrNulls, {
    keys: allKeys,
    splitBySlot: 'in key order',
  }),
  /** Gives the value of a key and deletes the key. */
  getdel: write('GETDEL', takes<[key: Key]>(), textOrNull, replacesFirstKey),
  /**
   * Gives the value of a key and sets or removes its expiry.
   *
   * `key [EX seconds | PX milliseconds | EXAT time | PXAT time | PERSIST]`
   */
  getex: write(
    'GETEX',
    takes<[key: Key, ...expiry: Optional<Expiry | [option: 'PERSIST']>]>(),
    textOrNull,
    undoneBy(([key, unit, time]) => saveForExpiry(key, wordOf(unit), time)),
  ),
  /** The bytes from `start` to `end`, both included. Negative offsets count from the end. */
  getrange: read('GETRANGE', takes<[key: Key, start: Numeric, end: Numeric]>(), text),
  /** The older name of `getrange`. */
  substr: read('SUBSTR', takes<[key: Key, start: Numeric, end: Numeric]>(), text),
  /** The length of a value in bytes; 0 for a missing key. */
  strlen: read('STRLEN', takes<[key: Key]>(), integer),
  /** A hash of the value in hex, for the IFDEQ and IFDNE conditions. Redis 8.4. */
  digest: read('DIGEST', takes<[key: Key]>(), stringOrNull),

  /**
   * Stores a value. Gives null when a condition such as NX kept it from being stored.
   *
   * `key value [NX | XX | IFEQ value | IFNE value | IFDEQ digest | IFDNE digest]
   * [EX seconds | PX milliseconds | EXAT time | PXAT time | KEEPTTL]`
   */
  set: write('SET', takes<SetArguments>(), asIs<'OK' | null>(), undoSet, { check: checkDigest }),
  /** As `set`, but gives the value that the key had before, or null. */
  setGet: write('SET', takes<SetArguments>(inserting('GET', 2)), textOrNull, undoSet, { check: checkDigest }),
  /** Stores a value and gives the one it replaced: the older form of `setGet`. */
  getset: write('GETSET', takes<[key: Key, value: Value]>(), textOrNull, overwritesFirstKey),
  /** Stores a value only if the key is missing. Gives 1 if it did. */
  setnx: write(
    'SETNX',
    takes<[key: Key, value: Value]>(),
    integer,
    undoneBy(([key]) => [['absence', key]]),
  ),
  /** Stores a value that expires after some seconds. */
  setex: write('SETEX', takes<[key: Key, seconds: Numeric, value: Value]>(), ok, overwritesFirstKey),
  /** Stores a value that expires after some milliseconds. */
  psetex: write('PSETEX', takes<[key: Key, milliseconds: Numeric, value: Value]>(), ok, overwritesFirstKey),
  /** Stores several values at once. */
  mset: write(
    'MSET',
    takes<ManyPairs>(pairsAt(0)),
    ok,
    keepingKeys(
      undoneBy((args) => every(2, args, 0).map((key) => ['key', key]), {
        accepts: (args) => args.length > 0 && args.length % 2 === 0,
        replacesWith: 'string',
      }),
    ),
    { keys: keysBetween(0, -1, 2) },
  ),
  /** Stores several values only if none of the keys exists. Gives 1 if it did. */
  msetnx: write(
    'MSETNX',
    takes<ManyPairs>(pairsAt(0)),
    integer,
    undoneBy((args) => every(2, args, 0).map((key) => ['absence', key])),
    { keys: keysBetween(0, -1, 2) },
  ),
  /** Stores several values with one expiry. Gives 0 if NX or XX kept them all out. Redis 8.4. */
  msetex: write(
    'MSETEX',
    takes<
      | [...MsetexPairs, ...options: Both<Presence, SetExpiry>]
      | [count: number, key: Key, value: Value, ...rest: Value[]]
    >(countedAt(0, spreadCountedPairs)),
    integer,
    undoneBy((args) => countedItems(args, 0, 2).map((key) => ['key', key])),
    { keys: keysCountedAt(0, 2) },
  ),
  /** Adds to the end of a value, and gives the new length. */
  append: write(
    'APPEND',
    takes<[key: Key, value: Value]>(),
    integer,
    undoneBy(([key]) => [['bytes', key, '', '1']]),
  ),
  /** Overwrites a value from `offset` on, and gives the new length. */
  setrange: write(
    'SETRANGE',
    takes<[key: Key, offset: Numeric, value: Value]>(),
    integer,
    undoneBy(([key, offset, value = '']) => [['bytes', key, offset, `${Buffer.byteLength(value)}`]]),
  ),
  /** Deletes a key if its value or digest meets the condition. Gives 1 if it did. Redis 8.4. */
  delex: write('DELEX', takes<[key: Key, ...condition: Optional<Comparison>]>(), integer, replacesFirstKey),

  /** Adds 1 to an integer, and gives the result. */
  incr: write('INCR', takes<[key: Key]>(), integer, undoCounter),
  /** Adds to an integer, and gives the result. */
  incrby: write('INCRBY', takes<[key: Key, increment: Numeric]>(), integer, undoCounter),
  /** Takes 1 from an integer, and gives the result. */
  decr: write('DECR', takes<[key: Key]>(), integer, undoCounter),
  /** Takes from an integer, and gives the result. */
  decrby: write('DECRBY', takes<[key: Key, decrement: Numeric]>(), integer, undoCounter),
  /** Adds to a decimal. The result is a string, since Redis keeps more digits than a number holds. */
  incrbyfloat: write('INCRBYFLOAT', takes<[key: Key, increment: Numeric | string]>(), string, undoNumber),
  /**
   * Adds to an integer within bounds, and sets its expiry. Redis 8.8.
   *
   * `key [BYINT increment] [SATURATE] [LBOUND lowest] [UBOUND highest]
   * [(EX seconds | PX milliseconds | EXAT time | PXAT time) [ENX] | PERSIST]`
   */
  increx: write(
    'INCREX',
    takes<[key: Key, ...by: Optional<[option: 'BYINT', increment: Numeric]>, ...options: IncrexOptions]>(),
    unlessGiven(
      'BYFLOAT',
      1,
      floatIncrement,
      tuple<Increment<Integer>>({ value: integer, increment: integer }),
    ),
    withLargeIntegers('list', replacesFirstKey),
  ),
  /**
   * As `increx`, for a decimal. The results are strings, as with `incrbyfloat`. Redis 8.8.
   *
   * `key increment [SATURATE] [LBOUND lowest] [UBOUND highest]
   * [(EX seconds | PX milliseconds | EXAT time | PXAT time) [ENX] | PERSIST]`
   */
  increxByFloat: write(
    'INCREX',
    takes<[key: Key, increment: Numeric | string, ...options: IncrexOptions]>(inserting('BYFLOAT', 1)),
    floatIncrement,
    replacesFirstKey,
  ),

  /** The longest subsequence that two values share. Redis 7.0. */
  lcs: read(
    'LCS',
    takes<[first: Key, second: Key]>(),
    unless((reply) => Array.isArray(reply), commonRuns, unlessGiven('LEN', 2, integer, text)),
    { keys: firstTwoKeys },
  ),
  /** The length of the longest subsequence that two values share. Redis 7.0. */
  lcsLen: read('LCS', takes<[first: Key, second: Key]>(inserting('LEN', 2)), integer, { keys: firstTwoKeys }),
  /** Where the parts of the longest shared subsequence are, last part first. Redis 7.0. */
  lcsIdx: read(
    'LCS',
    takes<
      [
        first: Key,
        second: Key,
        ...options: Both<[option: 'MINMATCHLEN', length: Numeric], [option: 'WITHMATCHLEN']>,
      ]
    >(inserting('IDX', 2)),
    commonRuns,
    { keys: firstTwoKeys },
  ),
};
