import type { Reply } from '../../resp/types';
import { query, read, takes, write } from '../command';
import { collectionAt, groupsOf, inserting, listAt, pairsAt } from '../expanders';
import {
  double,
  integer,
  integerOrNull,
  integers,
  pairsOf,
  report,
  stringOrNull,
  text,
  textOrNull,
  textsOrNulls,
  unless,
} from '../readers';
import type { Integer, Key, Many, ManyPairs, Numeric, Optional, Value } from '../types';
import { wordOf } from '../words';

/** What `arinfo` gives. The optional parts come under FULL. */
export interface ArrayInfo<N = number> {
  count: N;
  len: N;
  nextInsertIndex: N;
  slices: N;
  directorySize: N;
  superDirEntries: N;
  sliceSize: N;
  denseSlices?: N;
  sparseSlices?: N;
  avgDenseSize?: number;
  avgDenseFill?: number;
  avgSparseSize?: number;
}

type Range = [key: Key, start: Numeric, end: Numeric];
type Indexes = [key: Key, ...indexes: Many<Numeric>];
type Ranges = readonly (readonly [start: Numeric, end: Numeric])[] | readonly Numeric[];
type GrepArguments = [
  key: Key,
  start: Numeric | '-' | '+',
  end: Numeric | '-' | '+',
  test: 'EXACT' | 'MATCH' | 'GLOB' | 'RE',
  pattern: Value,
  ...moreTestsAndOptions: Value[],
];
type Aggregate = [operation: 'SUM' | 'MIN' | 'MAX'];

const listedRanges = groupsOf('start', 'end');
const ranges = collectionAt(
  () => 1,
  (list, name) => listedRanges(Array.isArray(list) ? list : [list], name),
);
const elements = pairsOf((index, value, call) => ({ index: integer(index, call), value: text(value) }));
const info = report<ArrayInfo<Integer>>({
  // These may pass 2^63, and then come as text.
  len: integer,
  nextInsertIndex: integer,
  avgDenseSize: double,
  avgDenseFill: double,
  avgSparseSize: double,
});

export const arrays = {
  /** The element at an index, or null for an empty slot. Redis 8.8. */
  arget: read('ARGET', takes<[key: Key, index: Numeric]>(), textOrNull),
  /** The elements at several indexes, with null for each empty slot. Redis 8.8. */
  armget: read('ARMGET', takes<Indexes>(listAt(1)), textsOrNulls),
  /** Every slot from `start` to `end`, with null for each empty one. Redis 8.8. */
  argetrange: read('ARGETRANGE', takes<Range>(), textsOrNulls),
  /** The filled slots from `start` to `end`, with their indexes. Redis 8.8. */
  arscan: read('ARSCAN', takes<[...Range, ...Optional<[option: 'LIMIT', count: Numeric]>]>(), elements),
  /** The last `count` slots that were inserted into, oldest first unless REV. Redis 8.8. */
  arlastitems: query(
    'ARLASTITEMS',
    takes<[key: Key, count: Numeric, ...Optional<[option: 'REV']>]>(),
    textsOrNulls,
  ),
  /** The indexes of the elements that pass tests, joined by AND or OR. Redis 8.8. */
  argrep: read(
    'ARGREP',
    takes<GrepArguments>(),
    unless((reply) => Array.isArray((reply as Reply[])[0]), elements, integers),
  ),
  /** As `argrep`, with the elements. Redis 8.8. */
  argrepWithValues: read('ARGREP', takes<GrepArguments>(inserting('WITHVALUES', 5)), elements),
  /** A count (USED, MATCH) or bitwise combination of a range; null if no element is an integer. Redis 8.8. */
  arop: read(
    'AROP',
    takes<
      [
        ...Range,
        ...operation: [operation: 'AND' | 'OR' | 'XOR' | 'USED'] | [operation: 'MATCH', value: Value],
      ]
    >(),
    unless((_, { args }) => ['SUM', 'MIN', 'MAX'].includes(wordOf(args[3])), stringOrNull, integerOrNull),
  ),
  /** The SUM, MIN or MAX of the numbers in a range, as a string with all its digits, or null. Redis 8.8. */
  aropFloat: read('AROP', takes<[...Range, ...Aggregate]>(), stringOrNull),
  /** The highest filled index plus 1. Redis 8.8. */
  arlen: read('ARLEN', takes<[key: Key]>(), integer),
  /** How many slots are filled. Redis 8.8. */
  arcount: read('ARCOUNT', takes<[key: Key]>(), integer),
  /** The index that `arinsert` will use next, or null if none is left. Redis 8.8. */
  arnext: query('ARNEXT', takes<[key: Key]>(), integerOrNull),
  /** An array's size and how it is laid out in memory. Redis 8.8. */
  arinfo: query('ARINFO', takes<[key: Key, ...Optional<[option: 'FULL']>]>(), info),

  /** Stores values from an index on, and gives how many slots were empty before. Redis 8.8. */
  arset: write('ARSET', takes<[key: Key, index: Numeric, ...values: Many<Value>]>(listAt(2)), integer),
  /** Stores values by index, and gives how many slots were empty before. Redis 8.8. */
  armset: write('ARMSET', takes<[key: Key, ...valuesByIndex: ManyPairs<Numeric>]>(pairsAt(1)), integer),
  /** Stores values at the array's insert position, and gives the last index used. Redis 8.8. */
  arinsert: write('ARINSERT', takes<[key: Key, ...values: Many<Value>]>(listAt(1)), integer),
  /** As `arinsert`, going round to 0 after `size` slots. Redis 8.8. */
  arring: write('ARRING', takes<[key: Key, size: Numeric, ...values: Many<Value>]>(listAt(2)), integer),
  /** Moves the insert position. Gives 0 for a missing key. Redis 8.8. */
  arseek: write('ARSEEK', takes<[key: Key, index: Numeric]>(), integer),
  /** Empties slots, and gives how many were filled. Redis 8.8. */
  ardel: write('ARDEL', takes<Indexes>(listAt(1)), integer),
  /** Empties ranges of slots, ends included, and gives how many were filled. Redis 8.8. */
  ardelrange: write(
    'ARDELRANGE',
    takes<[...Range, ...more: Numeric[]] | [key: Key, ranges: Ranges]>(ranges),
    integer,
  ),
};
