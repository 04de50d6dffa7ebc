import { UsageError } from '../../errors';
import type { Argument } from '../../resp/types';
import { blockOption } from '../blocking';
import { query, read, takes, write } from '../command';
import {
  appending,
  checked,
  collectionAt,
  countedAfter,
  flatPairs,
  inserting,
  isCollection,
  listAt,
  listBeforeOptions,
  nonEmpty,
  spliced,
} from '../expanders';
import { positionsIn } from '../key-finders';
import { integer, integers, ok, stringOrNull, strings, unless, unlessGiven, unlessOver } from '../readers';
import { type Trait, volatile } from '../traits';
import type {
  Both,
  Count,
  Counted,
  Key,
  Many,
  ManyPairs,
  Named,
  Numeric,
  Optional,
  Pairs,
  Value,
} from '../types';
import {
  givenExactly,
  isInteger,
  isStreamId,
  nothingToUndo,
  saveFirstKey,
  type Unfailing,
  undoneBy,
} from '../undo';
import { streamsAt, wordOf } from '../words';
import {
  autoclaimedEntries,
  autoclaimedIds,
  claimedEntries,
  consumerInfos,
  deliveriesByStream,
  entries,
  entriesByStream,
  groupInfos,
  pendingEntries,
  pendingSummary,
  streamDetails,
  streamInfo,
} from './stream-replies';

/** An entry's id, or a sign such as `*`, `$`, `>`, `-` or `+`. A number is a time in milliseconds. */
type Id = string | number;
/** The name of a group or consumer. */
type Name = Key;
type Group = [key: Key, group: Name];
type Ids = [option: 'IDS', ...ids: Counted<Id>];
/** What becomes of a removed entry in the groups' pending lists. Redis 8.2. */
type References = Optional<[references: 'KEEPREF' | 'DELREF' | 'ACKED']>;
type Strategy = 'MAXLEN' | 'MINID';
type Trim =
  | [strategy: Strategy, threshold: Id]
  | [strategy: Strategy, precision: '=' | '~', threshold: Id]
  | [strategy: Strategy, precision: '~', threshold: Id, option: 'LIMIT', count: Numeric];
type Idempotence = [option: 'IDMPAUTO', producer: Name] | [option: 'IDMP', producer: Name, message: Name];
type XaddArguments = Named<
  [
    ...Optional<[option: 'NOMKSTREAM']>,
    ...References,
    ...Optional<Idempotence>,
    ...Optional<Trim>,
    id: Id,
    ...fields: ManyPairs,
  ]
>;

export interface XaddMethod<Result> {
  (key: Key, id: Id, fields: Pairs): Result;
  (key: Key, strategy: 'MAXLEN' | 'MINID', threshold: Id, id: Id, fields: Pairs): Result;
  (
    key: Key,
    strategy: 'MAXLEN' | 'MINID',
    precision: '=' | '~',
    threshold: Id,
    id: Id,
    fields: Pairs,
  ): Result;
  (key: Key, id: Id, field: Key, value: Value, ...more: Value[]): Result;
  (key: Key, ...optionsAndEntry: XaddArguments): Result;
}

type ReadOptions = Both<Count, [option: 'BLOCK', milliseconds: Numeric]>;
type Streams = [
  option: 'STREAMS',
  ...streams:
    | [key: Key, keyOrId: Key | Id, ...rest: (Key | Id)[]]
    | [keys: readonly Key[], ids: readonly Id[]]
    | [idByKey: { readonly [key: string]: Id } | ReadonlyMap<Key, Id>],
];
type ReadGroupArguments = [
  option: 'GROUP',
  group: Name,
  consumer: Name,
  ...ReadOptions,
  ...Optional<[option: 'CLAIM', minIdle: Numeric]>,
  ...Optional<[option: 'NOACK']>,
  ...Streams,
];

type Claimant = [...Group, consumer: Name, minIdle: Numeric];
type ClaimOptions = [
  ...Optional<[option: 'IDLE' | 'TIME', milliseconds: Numeric]>,
  ...Optional<[option: 'RETRYCOUNT', count: Numeric]>,
  ...Optional<[option: 'FORCE']>,
  ...Optional<[option: 'LASTID', id: Id]>,
];
type ClaimArguments =
  [...Claimant, ids: readonly Id[], ...ClaimOptions] | [...Claimant, id: Id, ...idsAndOptions: Id[]];
type AutoclaimArguments = [...Claimant, start: Id, ...Optional<Count>];
type EntriesRead = [option: 'ENTRIESREAD', count: Numeric];

/** How many arguments each option of XADD fills. */
const ADD_OPTIONS = new Map(
  Object.entries({
    NOMKSTREAM: 1,
    KEEPREF: 1,
    DELREF: 1,
    ACKED: 1,
    IDMPAUTO: 2,
    IDMP: 3,
    MAXLEN: 2,
    MINID: 2,
    LIMIT: 2,
  }),
);

function afterEntryId(args: readonly unknown[]): number {
  for (let at = 1; ; ) {
    const word = wordOf(args[at]);
    const size = ADD_OPTIONS.get(word);
    if (size === undefined) return at + 1;
    const hasPrecision = (word === 'MAXLEN' || word === 'MINID') && ['=', '~'].includes(wordOf(args[at + 1]));
    at += hasPrecision ? size + 1 : size;
  }
}

const streamsAndIds = checked((args, name) => {
  const at = streamsAt(args) + 1;
  const keys = args[at];
  if (at === 0 || !isCollection(keys)) return args;
  if (!Array.isArray(keys) && args.length === at + 1) {
    const pairs = nonEmpty(flatPairs(keys, name), at, name);
    const half = (side: number): unknown[] => pairs.filter((_, i) => i % 2 === side);
    return spliced(args, at, 1, half(0).concat(half(1)));
  }
  const ids = args[at + 1];
  if (Array.isArray(keys) && Array.isArray(ids) && keys.length === ids.length && args.length === at + 2) {
    return spliced(args, at, 2, nonEmpty(keys, at, name).concat(ids));
  }
  throw new UsageError(
    `After STREAMS, ${name} takes an array of keys and an array of as many ids, or one object of ids by key.`,
  );
});

const readsStreams: Trait = {
  keys(args) {
    const start = streamsAt(args) + 1;
    return start === 0 ? [] : positionsIn(args, start, start + Math.floor((args.length - start) / 2));
  },
  blockingTime: blockOption,
};

/** The position after a well-formed MAXLEN or MINID that follows the key; 1 if there is none. */
function afterPlainTrim(args: readonly Argument[]): number {
  const at = args[2] === '~' || args[2] === '=' ? 3 : 2;
  if (args[1] === 'MAXLEN' && isStreamId(args[at]) && isInteger(args[at])) return at + 1;
  return args[1] === 'MINID' && isStreamId(args[at]) ? at + 1 : 1;
}

const undoAdd = undoneBy(
  (args) => {
    const onlyAppends = afterEntryId(args) === (wordOf(args[1]) === 'NOMKSTREAM' ? 3 : 2);
    return [[onlyAppends ? 'lastId' : 'key', args[0]]];
  },
  {
    accepts(args) {
      const id = afterPlainTrim(args);
      return args[id] === '*' && args.length > id + 1 && (args.length - id) % 2 === 1;
    },
    needs: 'stream',
    generatesId: true,
  },
);
const givenIdsFrom = (position: number): Unfailing => ({
  accepts: (args) => args.length > position && args.slice(position).every(isStreamId),
  needs: 'stream',
});

export const streams = {
  /**
   * Appends an entry and gives its id; null only under NOMKSTREAM, for a missing stream.
   *
   * `key [NOMKSTREAM] [KEEPREF | DELREF | ACKED] [IDMPAUTO producer | IDMP producer message]
   * [MAXLEN | MINID [= | ~] threshold [LIMIT count]] id fields`. The id `'*'` makes the server choose.
   */
  xadd: write(
    'XADD',
    takes<Parameters<XaddMethod<unknown>>>(collectionAt(afterEntryId, flatPairs)),
    stringOrNull,
    undoAdd,
  ),
  /** How many entries a stream has. */
  xlen: read('XLEN', takes<[key: Key]>(), integer, nothingToUndo(givenExactly(1, 'stream'))),
  /** The entries between two ids, oldest first. `'-'` and `'+'` are the ends; `(` leaves an id out. */
  xrange: read('XRANGE', takes<[key: Key, start: Id, end: Id, ...Optional<Count>]>(), entries, {
    hasNames: true,
  }),
  /** As `xrange`, newest first. */
  xrevrange: read('XREVRANGE', takes<[key: Key, end: Id, start: Id, ...Optional<Count>]>(), entries, {
    hasNames: true,
  }),
  /**
   * The entries after an id in each stream that has any; empty if BLOCK ran out.
   *
   * `[COUNT count] [BLOCK milliseconds] STREAMS keys ids`
   */
  xread: query(
    'XREAD',
    takes<[...ReadOptions, ...Streams]>(streamsAndIds),
    entriesByStream,
    readsStreams,
    volatile,
  ),
  /** Deletes entries, and gives how many existed. */
  xdel: write(
    'XDEL',
    takes<[key: Key, ...ids: Many<Id>]>(listAt(1)),
    integer,
    undoneBy(saveFirstKey, { ...givenIdsFrom(1), counts: 'entries' }),
  ),
  /** Deletes entries. For each: 1 deleted, -1 missing, 2 kept since a group still needs it. Redis 8.2. */
  xdelex: write('XDELEX', takes<[key: Key, ...References, ...Ids]>(countedAfter('IDS', 1)), integers),
  /** Drops the oldest entries, and gives how many. */
  xtrim: write(
    'XTRIM',
    takes<[key: Key, ...Trim, ...References]>(),
    integer,
    undoneBy(saveFirstKey, {
      accepts: (args) => args.length > 1 && afterPlainTrim(args) === args.length,
      needs: 'stream',
    }),
  ),
  /** Sets the id that the next generated one must exceed. */
  xsetid: write(
    'XSETID',
    takes<
      [
        key: Key,
        lastId: Id,
        ...options: Both<[option: 'ENTRIESADDED', count: Numeric], [option: 'MAXDELETEDID', id: Id]>,
      ]
    >(),
    ok,
  ),
  /** Sets how long and how many messages a stream remembers for IDMP. Redis 8.6. */
  xcfgset: write(
    'XCFGSET',
    takes<
      [
        key: Key,
        ...options: Both<
          [option: 'IDMP-DURATION', seconds: Numeric],
          [option: 'IDMP-MAXSIZE', count: Numeric]
        >,
      ]
    >(),
    ok,
  ),

  /** Creates a group that starts after an id; `'$'` means only new entries. */
  xgroupCreate: write(
    'XGROUP CREATE',
    takes<[...Group, id: Id, ...options: Both<[option: 'MKSTREAM'], EntriesRead>]>(),
    ok,
  ),
  /** Moves the id after which a group delivers. */
  xgroupSetId: write('XGROUP SETID', takes<[...Group, id: Id, ...Optional<EntriesRead>]>(), ok),
  /** Removes a group with its pending list. Gives 1 if it existed. */
  xgroupDestroy: write('XGROUP DESTROY', takes<Group>(), integer),
  /** Adds a consumer to a group. Gives 1 if it is new. */
  xgroupCreateConsumer: write('XGROUP CREATECONSUMER', takes<[...Group, consumer: Name]>(), integer),
  /** Removes a consumer, and gives how many pending entries went with it. */
  xgroupDelConsumer: write('XGROUP DELCONSUMER', takes<[...Group, consumer: Name]>(), integer),
  /**
   * Delivers new entries (id `'>'`) to a consumer, or its pending ones after an id; empty if BLOCK ran out.
   *
   * `GROUP group consumer [COUNT count] [BLOCK milliseconds] [CLAIM minIdle] [NOACK] STREAMS keys ids`
   */
  xreadgroup: write('XREADGROUP', takes<ReadGroupArguments>(streamsAndIds), deliveriesByStream, readsStreams),
  /** Takes entries off a group's pending list, and gives how many were on it. */
  xack: write(
    'XACK',
    takes<[...Group, ...ids: Many<Id>]>(listAt(2)),
    integer,
    undoneBy(([key, group, ...ids]) => [['pending', key, group, ...ids]], givenIdsFrom(2)),
  ),
  /** Acknowledges entries and deletes them, with a result for each as in `xdelex`. Redis 8.2. */
  xackdel: write('XACKDEL', takes<[...Group, ...References, ...Ids]>(countedAfter('IDS', 2)), integers),
  /**
   * Hands pending entries back for another delivery, and gives how many. Redis 8.8.
   *
   * `key group (SILENT | FAIL | FATAL) IDS ids [RETRYCOUNT count] [FORCE]`
   */
  xnack: write(
    'XNACK',
    takes<
      [
        ...Group,
        mode: 'SILENT' | 'FAIL' | 'FATAL',
        ...Ids,
        ...options: Both<[option: 'RETRYCOUNT', count: Numeric], [option: 'FORCE']>,
      ]
    >(countedAfter('IDS', 2)),
    integer,
  ),
  /** How many entries a group has pending, in all and for each consumer. */
  xpending: query(
    'XPENDING',
    takes<Group>(),
    unlessOver(2, pendingEntries, pendingSummary),
    nothingToUndo(),
    volatile,
  ),
  /** A group's pending entries between two ids, with their owners and idle times. */
  xpendingRange: query(
    'XPENDING',
    takes<
      [
        ...Group,
        ...Optional<[option: 'IDLE', minIdle: Numeric]>,
        start: Id,
        end: Id,
        count: Numeric,
        ...Optional<[consumer: Name]>,
      ]
    >(),
    unless((_, { args }) => args.length === 2, pendingSummary, pendingEntries),
    nothingToUndo(),
    volatile,
  ),
  /** Takes over those of these pending entries that were idle for `minIdle` milliseconds. */
  xclaim: write(
    'XCLAIM',
    takes<ClaimArguments>(listBeforeOptions(4)),
    unlessGiven('JUSTID', 5, strings, claimedEntries),
  ),
  /** As `xclaim`, but gives only the ids and does not count as a delivery. */
  xclaimJustId: write('XCLAIM', takes<ClaimArguments>(appending('JUSTID', listBeforeOptions(4))), strings),
  /** Takes over idle pending entries from `start` on. All were seen when the cursor is `'0-0'`. */
  xautoclaim: write(
    'XAUTOCLAIM',
    takes<AutoclaimArguments>(),
    unlessGiven('JUSTID', 5, autoclaimedIds, autoclaimedEntries),
  ),
  /** As `xautoclaim`, but gives only the ids and does not count as a delivery. */
  xautoclaimJustId: write('XAUTOCLAIM', takes<AutoclaimArguments>(inserting('JUSTID', 5)), autoclaimedIds),

  /** A stream's length, ids, and first and last entries. */
  xinfoStream: query(
    'XINFO STREAM',
    takes<[key: Key]>(),
    unlessOver(2, streamDetails, streamInfo),
    nothingToUndo(),
    volatile,
  ),
  /** A stream with its entries, groups and pending lists: 10 of each list unless COUNT says otherwise. */
  xinfoStreamFull: query(
    'XINFO STREAM',
    takes<[key: Key, ...Optional<Count>]>(inserting('FULL', 1)),
    streamDetails,
    volatile,
  ),
  /** The groups of a stream, and how far each has got. */
  xinfoGroups: query('XINFO GROUPS', takes<[key: Key]>(), groupInfos, nothingToUndo(), volatile),
  /** The consumers of a group, and what each has pending. */
  xinfoConsumers: query('XINFO CONSUMERS', takes<Group>(), consumerInfos, nothingToUndo(), volatile),
};
