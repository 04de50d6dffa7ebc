import { UsageError } from '../../errors';
import type { Argument } from '../../resp/types';
import { secondsFirst, waitsOnKeys } from '../blocking';
import { type Expander, type Reader, read, takes, write } from '../command';
import {
  appending,
  checked,
  collectionAt,
  countedAt,
  type Flattener,
  flatPairs,
  groupsOf,
  inserting,
  keysThenTimeout,
  listAt,
  nonEmpty,
  spliced,
  spreadCounted,
} from '../expanders';
import { firstKey, firstTwoKeys, keysCountedAt, keysOfAll } from '../key-finders';
import { keyName } from '../prefix';
import {
  double,
  doubleOrNull,
  integer,
  integerOrNull,
  listOf,
  orNull,
  pairsOf,
  string,
  text,
  textOrNull,
  texts,
  tuple,
  unless,
  unlessGiven,
  unlessOver,
} from '../readers';
import { type Trait, volatile, withCursor } from '../traits';
import type {
  Both,
  Count,
  Counted,
  CountedArray,
  Cursor,
  Key,
  KeysThenTimeout,
  Limit,
  Many,
  Named,
  Numeric,
  Optional,
  ScanFilters,
  Text,
  Value,
} from '../types';
import {
  countedItems,
  countOption,
  every,
  givenItems,
  isScore,
  replacesFirstKey,
  type Save,
  type Undoable,
  undoneBy,
} from '../undo';
import { indexOfWord, skipWords, wordOf } from '../words';

/** A member of a sorted set with its score. */
export interface ScoredMember<Member = string> {
  member: Member;
  score: number;
}

type Score = Numeric | 'inf' | '+inf' | '-inf';
/** A rank, a score (`'(5'` leaves 5 out), or a member after `[` or `(`; `'-'` and `'+'` are the ends. */
type Bound = Value;
type ScoredMembers =
  | readonly { readonly score: Score; readonly member: Value }[]
  | readonly (readonly [score: Score, member: Value])[]
  | readonly Value[]
  | { readonly [member: string]: Score }
  | ReadonlyMap<Value, Score>;
type AddCondition = Optional<
  [condition: 'NX' | 'XX' | 'GT' | 'LT'] | [condition: 'XX', comparison: 'GT' | 'LT']
>;
type ZaddArguments = Named<
  [
    ...AddCondition,
    ...Optional<[option: 'CH']>,
    ...members: [score: Score, member: Value, ...more: Value[]] | [members: ScoredMembers],
  ]
>;

export interface ZaddMethod<Result> {
  (key: Key, members: ScoredMembers): Result;
  (key: Key, option: 'NX' | 'XX' | 'GT' | 'LT' | 'CH', members: ScoredMembers): Result;
  (key: Key, score: Score, member: Value, ...more: Value[]): Result;
  (key: Key, option: 'NX' | 'XX' | 'GT' | 'LT' | 'CH', score: Score, member: Value, ...more: Value[]): Result;
  (key: Key, ...optionsAndMembers: ZaddArguments): Result;
}

type Reversed = Optional<[option: 'REV']>;
type RangeOptions<By> =
  Reversed | [by: By, ...Both<[option: 'REV'], Limit>] | [option: 'REV', by: By, ...Optional<Limit>];
type Range<By> = [start: Bound, stop: Bound, ...options: RangeOptions<By>];
type RankRange = [key: Key, start: Numeric, stop: Numeric];
type Between = [key: Key, min: Bound, max: Bound];
type Ascending = [...Between, ...Optional<Limit>];
type Descending = [key: Key, max: Bound, min: Bound, ...Optional<Limit>];
type PopArguments = [...keys: Counted<Key>, end: 'MIN' | 'MAX', ...Optional<Count>];

type Aggregate = Optional<[option: 'AGGREGATE', how: 'SUM' | 'MIN' | 'MAX' | 'COUNT']>;
type Combination =
  | [...keys: CountedArray<Key>, ...Optional<[option: 'WEIGHTS', ...weights: Many<Numeric>]>, ...Aggregate]
  | [count: number, key: Key, ...keysAndOptions: Value[]];

const ADD_OPTIONS = new Set(['NX', 'XX', 'GT', 'LT', 'CH', 'INCR']);
const listedMembers = groupsOf('score', 'member');

const flatMembers: Flattener = (collection, name) => {
  if (Array.isArray(collection)) return listedMembers(collection, name);
  if ('score' in collection && ('member' in collection || 'value' in collection)) {
    throw new UsageError(
      'ZADD would take the names in this object for members. Give [{ member, score }] in an array, or use a Map.',
    );
  }
  // An object or a Map goes from member to score, and Redis wants the score first.
  const pairs = flatPairs(collection, name);
  return pairs.map((_, at) => pairs[at ^ 1]);
};

function combinationAt(position: number): Expander {
  return checked((args, name) => {
    const flat = spreadCounted(args, position, name);
    const at = indexOfWord(flat, 'WEIGHTS', position + 1 + Number(flat[position])) + 1;
    const weights = flat[at];
    return at > 0 && Array.isArray(weights)
      ? spliced(flat, at, 1, nonEmpty(weights, args.indexOf(weights), name))
      : flat;
  });
}

const storesCombination: Trait = { keys: keysOfAll(firstKey, keysCountedAt(1)) };

const withScores = inserting('WITHSCORES', 3);
const scored = pairsOf(
  (member, score): ScoredMember<Text> => ({ member: text(member), score: double(score) }),
);
const range = unlessGiven('WITHSCORES', 3, scored, texts);
const combined = unless(
  (_, { args }) => indexOfWord(args, 'WITHSCORES', 1 + Number(wordOf(args[0]))) >= 0,
  scored,
  texts,
);
const added = unless(
  // Only INCR makes the reply anything but an integer.
  (reply) => typeof reply !== 'number',
  doubleOrNull,
  integer,
);
const firstScored: Reader<ScoredMember<Text> | null> = (reply, call) => scored(reply, call)[0] ?? null;
const popped = unlessOver(1, scored, firstScored);
const poppedFromKey = orNull(tuple({ key: keyName, member: text, score: double }));
const manyPoppedFromKey = orNull(tuple({ key: keyName, members: scored }));
const rankWithScore = orNull(tuple({ rank: integer, score: double }));
const rank = unlessOver(2, rankWithScore, integerOrNull);

const undoAdd = undoneBy(
  (args) => [['scores', args[0], ...every(2, args, skipWords(args, ADD_OPTIONS, 1) + 1)]],
  {
    accepts: (args) => args.length > 1 && args.length % 2 === 1 && every(2, args, 1).every(isScore),
    needs: 'zset',
  },
);
const undoRemoveRange = (lister: string): Undoable =>
  undoneBy(([key, from, to]) => [
    ['expiry', key],
    ['range', key, lister, from, to],
  ]);

function savePopped(key: Argument | undefined, end: string, count: Argument = '1'): Save[] {
  const last = Math.min(Number(wordOf(count)), Number.MAX_SAFE_INTEGER) - 1;
  if (!(last >= 0)) return [];
  return [
    ['expiry', key],
    ['range', key, end === 'MIN' ? 'ZRANGE' : 'ZREVRANGE', '0', `${last}`],
  ];
}

const undoPopFromAny = undoneBy((args) => {
  const keys = countedItems(args, 0);
  const after = keys.length + 1;
  return keys.flatMap((key) => savePopped(key, wordOf(args[after]), countOption(args, after)));
});

export const sortedSets = {
  /**
   * Adds members or changes their scores. Gives how many are new; under CH, new or changed.
   *
   * `key [NX | XX] [GT | LT] [CH] score member ...`, or the members as `{ ann: 12 }` or `[{ member, score }]`.
   */
  zadd: write(
    'ZADD',
    takes<Parameters<ZaddMethod<unknown>>>(
      collectionAt((args) => skipWords(args, ADD_OPTIONS, 1), flatMembers),
    ),
    added,
    undoAdd,
  ),
  /** Adds to a member's score under a condition. Gives the new score, or null if the condition failed. */
  zaddIncr: write(
    'ZADD',
    takes<[key: Key, ...AddCondition, increment: Score, member: Value]>(inserting('INCR', 1)),
    doubleOrNull,
    undoAdd,
  ),
  /** Adds to a member's score, and gives the result. */
  zincrby: write(
    'ZINCRBY',
    takes<[key: Key, increment: Score, member: Value]>(),
    double,
    undoneBy(([key, , member]) => [['scores', key, member]]),
  ),
  /** Removes members, and gives how many were there. */
  zrem: write(
    'ZREM',
    takes<[key: Key, ...members: Many<Value>]>(listAt(1)),
    integer,
    undoneBy(
      ([key, ...members]) => [
        ['expiry', key],
        ['scores', key, ...members],
      ],
      givenItems('zset'),
    ),
  ),
  /** Removes the members between two ranks, and gives how many. */
  zremrangebyrank: write('ZREMRANGEBYRANK', takes<RankRange>(), integer, undoRemoveRange('ZRANGE')),
  /** Removes the members between two scores, and gives how many. */
  zremrangebyscore: write('ZREMRANGEBYSCORE', takes<Between>(), integer, undoRemoveRange('ZRANGEBYSCORE')),
  /** Removes the members between two names, and gives how many. */
  zremrangebylex: write('ZREMRANGEBYLEX', takes<Between>(), integer, undoRemoveRange('ZRANGEBYLEX')),

  /** How many members a sorted set has. */
  zcard: read('ZCARD', takes<[key: Key]>(), integer),
  /** How many members lie between two scores. */
  zcount: read('ZCOUNT', takes<Between>(), integer),
  /** How many members lie between two names, where all scores are equal. */
  zlexcount: read('ZLEXCOUNT', takes<Between>(), integer),
  /** A member's score, or null if it is not there. */
  zscore: read('ZSCORE', takes<[key: Key, member: Value]>(), doubleOrNull),
  /** The scores of several members, with null for each missing one. */
  zmscore: read('ZMSCORE', takes<[key: Key, ...members: Many<Value>]>(listAt(1)), listOf(doubleOrNull)),
  /** A member's place from the lowest score up, starting at 0, or null. */
  zrank: read('ZRANK', takes<[key: Key, member: Value]>(), rank),
  /** As `zrank`, with the score. Redis 7.2. */
  zrankWithScore: read('ZRANK', takes<[key: Key, member: Value]>(inserting('WITHSCORE', 2)), rankWithScore),
  /** A member's place from the highest score down, starting at 0, or null. */
  zrevrank: read('ZREVRANK', takes<[key: Key, member: Value]>(), rank),
  /** As `zrevrank`, with the score. Redis 7.2. */
  zrevrankWithScore: read(
    'ZREVRANK',
    takes<[key: Key, member: Value]>(inserting('WITHSCORE', 2)),
    rankWithScore,
  ),
  /** Any one member, or null for a missing key. */
  zrandmember: read('ZRANDMEMBER', takes<[key: Key]>(), unlessOver(2, scored, textOrNull), volatile),
  /** Up to `count` random members. A negative count allows repeats. */
  zrandmemberCount: read(
    'ZRANDMEMBER',
    takes<[key: Key, count: Numeric]>(),
    unlessOver(2, scored, texts),
    volatile,
  ),
  /** As `zrandmemberCount`, with the scores. */
  zrandmemberWithScores: read(
    'ZRANDMEMBER',
    takes<[key: Key, count: Numeric]>(inserting('WITHSCORES', 2)),
    scored,
    volatile,
  ),
  /**
   * One page of members with their scores. The scan is over when the cursor is `'0'` again.
   *
   * `key cursor [MATCH pattern] [COUNT count]`
   */
  zscan: read(
    'ZSCAN',
    takes<[key: Key, cursor: Cursor, ...options: ScanFilters]>(),
    tuple({ cursor: string, members: scored }),
    withCursor,
  ),

  /**
   * The members between two ranks, or between two scores (BYSCORE) or names (BYLEX).
   *
   * `key start stop [BYSCORE | BYLEX] [REV] [LIMIT offset count]`
   */
  zrange: read('ZRANGE', takes<[key: Key, ...Range<'BYSCORE' | 'BYLEX'>]>(), range),
  /** As `zrange`, with the scores. */
  zrangeWithScores: read('ZRANGE', takes<[key: Key, ...Range<'BYSCORE'>]>(withScores), scored),
  /** Stores what `zrange` would give, and gives its size. */
  zrangestore: write(
    'ZRANGESTORE',
    takes<[destination: Key, source: Key, ...Range<'BYSCORE' | 'BYLEX'>]>(),
    integer,
    replacesFirstKey,
    { keys: firstTwoKeys },
  ),
  /** The members between two ranks, highest score first. */
  zrevrange: read('ZREVRANGE', takes<RankRange>(), range),
  /** As `zrevrange`, with the scores. */
  zrevrangeWithScores: read('ZREVRANGE', takes<RankRange>(withScores), scored),
  /** The members between two scores, lowest first. */
  zrangebyscore: read('ZRANGEBYSCORE', takes<Ascending>(), range),
  /** As `zrangebyscore`, with the scores. */
  zrangebyscoreWithScores: read('ZRANGEBYSCORE', takes<Ascending>(withScores), scored),
  /** The members between two scores, highest first. */
  zrevrangebyscore: read('ZREVRANGEBYSCORE', takes<Descending>(), range),
  /** As `zrevrangebyscore`, with the scores. */
  zrevrangebyscoreWithScores: read('ZREVRANGEBYSCORE', takes<Descending>(withScores), scored),
  /** The members between two names, where all scores are equal. */
  zrangebylex: read('ZRANGEBYLEX', takes<Ascending>(), texts),
  /** As `zrangebylex`, last name first. */
  zrevrangebylex: read('ZREVRANGEBYLEX', takes<Descending>(), texts),

  /** Takes the member with the lowest score, or gives null. */
  zpopmin: write(
    'ZPOPMIN',
    takes<[key: Key]>(),
    popped,
    undoneBy(([key, count]) => savePopped(key, 'MIN', count)),
  ),
  /** Takes up to `count` members, lowest score first. */
  zpopminCount: write(
    'ZPOPMIN',
    takes<[key: Key, count: Numeric]>(),
    scored,
    undoneBy(([key, count]) => savePopped(key, 'MIN', count)),
  ),
  /** Takes the member with the highest score, or gives null. */
  zpopmax: write(
    'ZPOPMAX',
    takes<[key: Key]>(),
    popped,
    undoneBy(([key, count]) => savePopped(key, 'MAX', count)),
  ),
  /** Takes up to `count` members, highest score first. */
  zpopmaxCount: write(
    'ZPOPMAX',
    takes<[key: Key, count: Numeric]>(),
    scored,
    undoneBy(([key, count]) => savePopped(key, 'MAX', count)),
  ),
  /** Takes members from the first of these sorted sets that has any, or gives null. Redis 7.0. */
  zmpop: write('ZMPOP', takes<PopArguments>(countedAt(0)), manyPoppedFromKey, undoPopFromAny, {
    keys: keysCountedAt(0),
  }),
  /** Takes the lowest member of the first set that has one, waiting `timeout` seconds (0: no limit). */
  bzpopmin: write('BZPOPMIN', takes<KeysThenTimeout>(keysThenTimeout), poppedFromKey, waitsOnKeys),
  /** As `bzpopmin`, for the highest member. */
  bzpopmax: write('BZPOPMAX', takes<KeysThenTimeout>(keysThenTimeout), poppedFromKey, waitsOnKeys),
  /** As `zmpop`, waiting `timeout` seconds (0: no limit) for a member. Redis 7.0. */
  bzmpop: write('BZMPOP', takes<[timeout: Numeric, ...PopArguments]>(countedAt(1)), manyPoppedFromKey, {
    keys: keysCountedAt(1),
    blockingTime: secondsFirst,
  }),

  /** The members of the first sorted set that none of the others has. */
  zdiff: read('ZDIFF', takes<Counted<Key>>(countedAt(0)), combined, { keys: keysCountedAt(0) }),
  /** As `zdiff`, with the scores. */
  zdiffWithScores: read('ZDIFF', takes<Counted<Key>>(appending('WITHSCORES', countedAt(0))), scored, {
    keys: keysCountedAt(0),
  }),
  /** Stores what `zdiff` would give, and gives its size. */
  zdiffstore: write(
    'ZDIFFSTORE',
    takes<[destination: Key, ...keys: Counted<Key>]>(countedAt(1)),
    integer,
    replacesFirstKey,
    storesCombination,
  ),
  /** The members that all these sorted sets have, ordered by their combined scores. */
  zinter: read('ZINTER', takes<Combination>(combinationAt(0)), combined, { keys: keysCountedAt(0) }),
  /** As `zinter`, with the scores. */
  zinterWithScores: read('ZINTER', takes<Combination>(appending('WITHSCORES', combinationAt(0))), scored, {
    keys: keysCountedAt(0),
  }),
  /**
   * Stores what `zinter` would give, and gives its size.
   *
   * `destination keys [WEIGHTS weights] [AGGREGATE SUM | MIN | MAX | COUNT]`
   */
  zinterstore: write(
    'ZINTERSTORE',
    takes<[destination: Key, ...Combination]>(combinationAt(1)),
    integer,
    replacesFirstKey,
    storesCombination,
  ),
  /** How many members all these sorted sets have, counting no further than LIMIT. Redis 7.0. */
  zintercard: read(
    'ZINTERCARD',
    takes<[...keys: Counted<Key>, ...Optional<[option: 'LIMIT', limit: Numeric]>]>(countedAt(0)),
    integer,
    { keys: keysCountedAt(0) },
  ),
  /** The members that any of these sorted sets has, ordered by their combined scores. */
  zunion: read('ZUNION', takes<Combination>(combinationAt(0)), combined, { keys: keysCountedAt(0) }),
  /** As `zunion`, with the scores. */
  zunionWithScores: read('ZUNION', takes<Combination>(appending('WITHSCORES', combinationAt(0))), scored, {
    keys: keysCountedAt(0),
  }),
  /**
   * Stores what `zunion` would give, and gives its size.
   *
   * `destination keys [WEIGHTS weights] [AGGREGATE SUM | MIN | MAX | COUNT]`
   */
  zunionstore: write(
    'ZUNIONSTORE',
    takes<[destination: Key, ...Combination]>(combinationAt(1)),
    integer,
    replacesFirstKey,
    storesCombination,
  ),
};
