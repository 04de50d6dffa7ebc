import type { Argument } from '../../resp/types';
import { read, takes, write } from '../command';
import { countedAfter, inserting, listAt, pairsAt, spreadCountedPairs } from '../expanders';
import {
  hash,
  integer,
  integers,
  ok,
  pairsOf,
  string,
  text,
  textOrNull,
  texts,
  textsOrNulls,
  tuple,
  unless,
  unlessOver,
} from '../readers';
import { volatile, withCursor } from '../traits';
import type {
  Both,
  Counted,
  Cursor,
  Expiry,
  ExpiryCondition,
  Key,
  Many,
  ManyPairs,
  Numeric,
  Optional,
  Pairs,
  ScanFilters,
  Text,
  Value,
} from '../types';
import {
  countedItems,
  every,
  givenExactly,
  givenItems,
  isInteger,
  type Save,
  type Undoable,
  undoneBy,
  withLargeIntegers,
} from '../undo';
import { indexOfWord, wordOf } from '../words';

/** A number is a field name like any other, as it is in an object. */
type Field = Value;
type Fields = [option: 'FIELDS', ...fields: Counted<Field>];
type FieldValues = [
  option: 'FIELDS',
  ...pairs:
    | [pairs: Pairs<Field>]
    | [count: number, pairs: Pairs<Field>]
    | [count: number, field: Field, value: Value, ...more: Value[]],
];
type ExpireArguments = [key: Key, time: Numeric, ...ExpiryCondition, ...Fields];
type ScanArguments = [key: Key, cursor: Cursor, ...options: ScanFilters];

const fields = countedAfter('FIELDS', 1);
const entries = pairsOf((field, value): [field: Text, value: Text] => [text(field), text(value)]);
const namedFields = { readsFields: 'named' } as const;
const repliedFields = { readsFields: 'replied' } as const;
const fieldPage = tuple({ cursor: string, fields: texts });

function hasNoValues(args: readonly unknown[]): boolean {
  // The other options take a value each, which may spell NOVALUES too.
  for (let at = 2; at < args.length; at += 2) if (wordOf(args[at]) === 'NOVALUES') return true;
  return false;
}

/** Adding the opposite keeps the field's expiry, and costs less than saving that. */
const saveIncrement = (args: readonly Argument[]): readonly Save[] =>
  isInteger(args[2]) ? [['increment', `${0 - Number(args[2])}`]] : saveField(args);
const saveField = ([key, field]: readonly Argument[]): Save[] => [['fields', key, field]];
const undoSet = undoneBy((args) => [['fields', args[0], ...every(2, args, 1)]], givenItems('hash', 2));
/** For the fields after FIELDS. A time in the past deletes them, and the key with the last of them. */
const undoListed = (size: number): Undoable =>
  undoneBy((args) => [
    ['expiry', args[0]],
    ['fields', args[0], ...countedItems(args, indexOfWord(args, 'FIELDS', 1) + 1, size)],
  ]);

export const hashes = {
  /** The value of a field, or null if there is none. */
  hget: read('HGET', takes<[key: Key, field: Field]>(), textOrNull, namedFields),
  /** The values of several fields, with null for each missing one. */
  hmget: read('HMGET', takes<[key: Key, ...fields: Many<Field>]>(listAt(1)), textsOrNulls, namedFields),
  /** A whole hash as an object; an empty one for a missing key. */
  hgetall: read('HGETALL', takes<[key: Key]>(), hash, { hasNames: true, readsFields: 'replied' }),
  /** The names of all fields. */
  hkeys: read('HKEYS', takes<[key: Key]>(), texts, repliedFields),
  /** The values of all fields. */
  hvals: read('HVALS', takes<[key: Key]>(), texts, { readsFields: 'all' }),
  /** How many fields a hash has. */
  hlen: read('HLEN', takes<[key: Key]>(), integer),
  /** 1 if the field exists, else 0. */
  hexists: read('HEXISTS', takes<[key: Key, field: Field]>(), integer, namedFields),
  /** The length of a field's value in bytes; 0 for a missing field. */
  hstrlen: read('HSTRLEN', takes<[key: Key, field: Field]>(), integer, namedFields),
  /** The name of any one field, or null for a missing key. */
  hrandfield: read(
    'HRANDFIELD',
    takes<[key: Key]>(),
    unlessOver(2, entries, textOrNull),
    repliedFields,
    volatile,
  ),
  /** The names of up to `count` random fields. A negative count allows repeats. */
  hrandfieldCount: read(
    'HRANDFIELD',
    takes<[key: Key, count: Numeric]>(),
    unlessOver(2, entries, texts),
    repliedFields,
    volatile,
  ),
  /** As `hrandfieldCount`, as `[field, value]` pairs. */
  hrandfieldWithValues: read(
    'HRANDFIELD',
    takes<[key: Key, count: Numeric]>(inserting('WITHVALUES', 2)),
    entries,
    repliedFields,
    volatile,
  ),
  /**
   * One page of `[field, value]` pairs. The scan is over when the cursor is `'0'` again.
   *
   * `key cursor [MATCH pattern] [COUNT count]`
   */
  hscan: read(
    'HSCAN',
    takes<ScanArguments>(),
    unless((_, { args }) => hasNoValues(args), fieldPage, tuple({ cursor: string, entries })),
    repliedFields,
    withCursor,
  ),
  /**
   * One page of field names. Redis 7.4.
   *
   * `key cursor [MATCH pattern] [COUNT count]`
   */
  hscanNoValues: read(
    'HSCAN',
    takes<ScanArguments>(inserting('NOVALUES', 2)),
    fieldPage,
    repliedFields,
    withCursor,
  ),

  /** Stores fields, and gives how many of them are new. */
  hset: write('HSET', takes<[key: Key, ...fields: ManyPairs<Field>]>(pairsAt(1)), integer, undoSet),
  /** Stores fields: the older form of `hset`. */
  hmset: write('HMSET', takes<[key: Key, ...fields: ManyPairs<Field>]>(pairsAt(1)), ok, undoSet),
  /** Stores a field only if it is missing. Gives 1 if it did. */
  hsetnx: write(
    'HSETNX',
    takes<[key: Key, field: Field, value: Value]>(),
    integer,
    undoneBy(saveField, givenExactly(3, 'hash')),
  ),
  /** Deletes fields, and gives how many existed. */
  hdel: write(
    'HDEL',
    takes<[key: Key, ...fields: Many<Field>]>(listAt(1)),
    integer,
    undoneBy(
      ([key, ...names]) => [
        ['expiry', key],
        ['fields', key, ...names],
      ],
      givenItems('hash'),
    ),
  ),
  /** Adds to an integer field, and gives the result. */
  hincrby: write(
    'HINCRBY',
    takes<[key: Key, field: Field, increment: Numeric]>(),
    integer,
    withLargeIntegers('counter', undoneBy(saveIncrement)),
  ),
  /** Adds to a decimal field. The result is a string, since Redis keeps more digits than a number holds. */
  hincrbyfloat: write(
    'HINCRBYFLOAT',
    takes<[key: Key, field: Field, increment: Numeric | string]>(),
    string,
    undoneBy(saveField),
  ),
  /** Gives the values of fields and deletes them. Redis 8.0. */
  hgetdel: write('HGETDEL', takes<[key: Key, ...Fields]>(fields), textsOrNulls, undoListed(1)),
  /**
   * Gives the values of fields and sets or removes their expiry. Redis 8.0.
   *
   * `key [EX seconds | PX milliseconds | EXAT time | PXAT time | PERSIST] FIELDS fields`
   */
  hgetex: write(
    'HGETEX',
    takes<[key: Key, ...expiry: Optional<Expiry | [option: 'PERSIST']>, ...Fields]>(fields),
    textsOrNulls,
    undoListed(1),
  ),
  /**
   * Stores fields with an expiry. Gives 0 if FNX or FXX kept them all out. Redis 8.0.
   *
   * `key [FNX | FXX] [EX seconds | PX milliseconds | EXAT time | PXAT time | KEEPTTL] FIELDS pairs`
   */
  hsetex: write(
    'HSETEX',
    takes<
      [key: Key, ...options: Both<[condition: 'FNX' | 'FXX'], Expiry | [option: 'KEEPTTL']>, ...FieldValues]
    >(countedAfter('FIELDS', 1, spreadCountedPairs)),
    integer,
    undoListed(2),
  ),

  /**
   * Makes fields expire after some seconds. For each: 1 set, 0 condition failed, 2 deleted, -2 missing. Redis 7.4.
   *
   * `key time [NX | XX | GT | LT] FIELDS fields`
   */
  hexpire: write('HEXPIRE', takes<ExpireArguments>(fields), integers, undoListed(1)),
  /** As `hexpire`, in milliseconds. Redis 7.4. */
  hpexpire: write('HPEXPIRE', takes<ExpireArguments>(fields), integers, undoListed(1)),
  /** As `hexpire`, at a Unix time in seconds. Redis 7.4. */
  hexpireat: write('HEXPIREAT', takes<ExpireArguments>(fields), integers, undoListed(1)),
  /** As `hexpire`, at a Unix time in milliseconds. Redis 7.4. */
  hpexpireat: write('HPEXPIREAT', takes<ExpireArguments>(fields), integers, undoListed(1)),
  /** Removes the expiry of fields. For each: 1 removed, -1 had none, -2 missing. Redis 7.4. */
  hpersist: write('HPERSIST', takes<[key: Key, ...Fields]>(fields), integers, undoListed(1)),
  /** The seconds that each field has left; -1 if it does not expire, -2 if it is missing. Redis 7.4. */
  httl: read('HTTL', takes<[key: Key, ...Fields]>(fields), integers, namedFields, volatile),
  /** As `httl`, in milliseconds. Redis 7.4. */
  hpttl: read('HPTTL', takes<[key: Key, ...Fields]>(fields), integers, namedFields, volatile),
  /** The Unix time in seconds when each field expires; -1 if never, -2 if it is missing. Redis 7.4. */
  hexpiretime: read('HEXPIRETIME', takes<[key: Key, ...Fields]>(fields), integers, namedFields),
  /** As `hexpiretime`, in milliseconds. Redis 7.4. */
  hpexpiretime: read('HPEXPIRETIME', takes<[key: Key, ...Fields]>(fields), integers, namedFields),
};
