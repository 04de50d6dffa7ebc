import { types } from 'node:util';
import type { Reply } from '../../resp/types';
import { type Expander, type Reader, read, takes, write } from '../command';
import { appending, checked, nonEmpty, spliced, vectorBytes } from '../expanders';
import {
  double,
  integer,
  listOf,
  orNull,
  pairsOf,
  report,
  stringOrNull,
  text,
  textOrNull,
  texts,
} from '../readers';
import { volatile } from '../traits';
import type { Integer, Key, Numeric, Optional, Text, Value } from '../types';
import { wordOf } from '../words';

export type Vector = Float32Array | readonly number[];

/** An element of a vector set with its similarity: 1 for the same direction, 0 for the opposite. */
export interface SimilarElement<Element = string> {
  element: Element;
  score: number;
}

/** What `vinfo` gives. */
export interface VectorSetInfo<N = number> {
  quantType: string;
  hnswM: N;
  vectorDim: N;
  projectionInputDim: N;
  size: N;
  maxLevel: N;
  attributesCount: N;
  vsetUid: N;
  hnswMaxNodeUid: N;
}

/** Redis takes these in any order. The attributes after SETATTR are a JSON object. */
type AddOption = 'CAS' | 'NOQUANT' | 'Q8' | 'BIN' | 'EF' | 'M' | 'SETATTR' | Numeric;
type AddArguments<Start extends unknown[]> = [
  ...Start,
  vector: Vector,
  element: Value,
  ...options: AddOption[] | [...AddOption[], option: 'SETATTR', json: string, ...Optional<[option: 'CAS']>],
];
type SearchOption = 'COUNT' | 'EPSILON' | 'EF' | 'FILTER-EF' | 'TRUTH' | 'NOTHREAD' | Numeric;
type SearchOptions =
  | SearchOption[]
  | [option: 'FILTER', expression: string, ...SearchOption[]]
  | [...SearchOption[], option: 'FILTER', expression: string];
type SearchArguments =
  | [key: Key, vector: Vector, ...options: SearchOptions]
  | [key: Key, by: 'ELE', element: Value, ...options: SearchOptions];

/** Lets an array or a Float32Array stand for FP32 or VALUES and what follows that word. */
const vector: Expander = checked((args, name) => {
  const at = wordOf(args[1]) === 'REDUCE' ? 3 : 1;
  const given = args[at];
  if (types.isFloat32Array(given)) return spliced(args, at, 1, ['FP32', vectorBytes(given)]);
  if (types.isFloat32Array(args[at + 1])) return args.with(at + 1, vectorBytes(args[at + 1] as Float32Array));
  if (!Array.isArray(given)) return args;
  return spliced(args, at, 1, ['VALUES' as unknown, given.length].concat(nonEmpty(given, at, name)));
});

const scored = pairsOf(
  (element, score): SimilarElement<Text> => ({ element: text(element), score: double(score) }),
);

/** RESP2 lists element, score and attributes in a row. RESP3 nests the last two. */
const described: Reader<(SimilarElement<Text> & { attributes: string | null })[]> = (reply, call) => {
  const items = (reply as Reply[]).flat();
  return Array.from({ length: items.length / 3 }, (_, index) => ({
    element: text(items[3 * index]),
    score: double(items[3 * index + 1]),
    attributes: stringOrNull(items[3 * index + 2], call),
  }));
};

export const vectorSets = {
  /** Adds an element with its vector, or replaces the vector. Gives 1 if the element is new. Redis 8.0. */
  vadd: write(
    'VADD',
    takes<AddArguments<[key: Key]> | AddArguments<[key: Key, option: 'REDUCE', dimensions: Numeric]>>(vector),
    integer,
  ),
  /** Removes an element. Gives 1 if it was there. Redis 8.0. */
  vrem: write('VREM', takes<[key: Key, element: Value]>(), integer),
  /** Sets the JSON attributes of an element; `''` removes them. Gives 0 for a missing element. Redis 8.0. */
  vsetattr: write('VSETATTR', takes<[key: Key, element: Value, json: string]>(), integer),

  /** The elements most like a vector or like another element, the closest first. Redis 8.0. */
  vsim: read('VSIM', takes<SearchArguments>(vector), texts),
  /** As `vsim`, with the similarities. Redis 8.0. */
  vsimWithScores: read('VSIM', takes<SearchArguments>(appending('WITHSCORES', vector)), scored),
  /** As `vsim`, with the similarities and each element's JSON attributes, or null. Redis 8.2. */
  vsimWithAttribs: read(
    'VSIM',
    takes<SearchArguments>(appending('WITHATTRIBS', appending('WITHSCORES', vector))),
    described,
  ),
  /** An element's vector, as closely as quantization has kept it, or null. Redis 8.0. */
  vemb: read('VEMB', takes<[key: Key, element: Value]>(), orNull(listOf(double))),
  /** The JSON attributes of an element, or null. Redis 8.0. */
  vgetattr: read('VGETATTR', takes<[key: Key, element: Value]>(), stringOrNull),
  /** 1 if the vector set has this element, else 0. Redis 8.2. */
  vismember: read('VISMEMBER', takes<[key: Key, element: Value]>(), integer),
  /** How many elements a vector set has. Redis 8.0. */
  vcard: read('VCARD', takes<[key: Key]>(), integer),
  /** How many dimensions the vectors have. Fails for a missing key. Redis 8.0. */
  vdim: read('VDIM', takes<[key: Key]>(), integer),
  /** Up to `count` elements between two names, each after `[` or `(`; `'-'` and `'+'` are the ends. Redis 8.4. */
  vrange: read('VRANGE', takes<[key: Key, start: Key, end: Key, ...Optional<[count: Numeric]>]>(), texts),
  /** Any one element, or null for a missing key. Redis 8.0. */
  vrandmember: read('VRANDMEMBER', takes<[key: Key]>(), textOrNull, volatile),
  /** Up to `count` random elements. A negative count allows repeats. Redis 8.0. */
  vrandmemberCount: read('VRANDMEMBER', takes<[key: Key, count: Numeric]>(), texts, volatile),
  /** An element's neighbours in each layer of the search graph, or null. Redis 8.0. */
  vlinks: read('VLINKS', takes<[key: Key, element: Value]>(), orNull(listOf(texts))),
  /** As `vlinks`, with the similarities. Redis 8.0. */
  vlinksWithScores: read(
    'VLINKS',
    takes<[key: Key, element: Value]>(appending('WITHSCORES', (args) => args)),
    orNull(listOf(scored)),
  ),
  /** A vector set's size and settings, or null for a missing key. Redis 8.0. */
  vinfo: read('VINFO', takes<[key: Key]>(), orNull(report<VectorSetInfo<Integer>>())),
};
