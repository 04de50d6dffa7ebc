import { read, takes, write } from '../command';
import { countedAt, listAt } from '../expanders';
import { allKeys, firstTwoKeys, keysCountedAt } from '../key-finders';
import { integer, integers, string, textOrNull, texts, tuple } from '../readers';
import { volatile, withCursor } from '../traits';
import type { Counted, Cursor, Key, Many, Numeric, Optional, ScanFilters, Value } from '../types';
import { givenItems, replacesFirstKey, undoneBy } from '../undo';

type Members = [key: Key, ...members: Many<Value>];
type StoreArguments = [destination: Key, ...keys: Many<Key>];

const undoPop = undoneBy(([key]) => [
  ['expiry', key],
  ['popped', key],
]);

export const sets = {
  /** All members of a set, in no order. */
  smembers: read('SMEMBERS', takes<[key: Key]>(), texts),
  /** How many members a set has. */
  scard: read('SCARD', takes<[key: Key]>(), integer),
  /** 1 if the set has this member, else 0. */
  sismember: read('SISMEMBER', takes<[key: Key, member: Value]>(), integer),
  /** For each member, 1 if the set has it, else 0. */
  smismember: read('SMISMEMBER', takes<Members>(listAt(1)), integers),
  /** Any one member, or null for a missing key. */
  srandmember: read('SRANDMEMBER', takes<[key: Key]>(), textOrNull, volatile),
  /** Up to `count` random members. A negative count allows repeats. */
  srandmemberCount: read('SRANDMEMBER', takes<[key: Key, count: Numeric]>(), texts, volatile),
  /**
   * One page of members. The scan is over when the cursor is `'0'` again.
   *
   * `key cursor [MATCH pattern] [COUNT count]`
   */
  sscan: read(
    'SSCAN',
    takes<[key: Key, cursor: Cursor, ...options: ScanFilters]>(),
    tuple({ cursor: string, members: texts }),
    withCursor,
  ),

  /** Adds members, and gives how many of them are new. */
  sadd: write(
    'SADD',
    takes<Members>(listAt(1)),
    integer,
    undoneBy(([key, ...members]) => [['members', key, ...members]], givenItems('set')),
  ),
  /** Removes members, and gives how many were there. */
  srem: write(
    'SREM',
    takes<Members>(listAt(1)),
    integer,
    undoneBy(
      ([key, ...members]) => [
        ['expiry', key],
        ['members', key, ...members],
      ],
      givenItems('set'),
    ),
  ),
  /** Takes any one member, or gives null. */
  spop: write('SPOP', takes<[key: Key]>(), textOrNull, undoPop),
  /** Takes up to `count` random members. */
  spopCount: write('SPOP', takes<[key: Key, count: Numeric]>(), texts, undoPop),
  /** Moves a member to another set. Gives 0 if the source lacks it. */
  smove: write(
    'SMOVE',
    takes<[source: Key, destination: Key, member: Value]>(),
    integer,
    undoneBy(([source, destination, member]) => [
      ['expiry', source],
      ['members', source, member],
      ['members', destination, member],
    ]),
    { keys: firstTwoKeys },
  ),

  /** The members of the first set that none of the others has. */
  sdiff: read('SDIFF', takes<Many<Key>>(listAt(0)), texts, { keys: allKeys }),
  /** The members that all these sets have. */
  sinter: read('SINTER', takes<Many<Key>>(listAt(0)), texts, { keys: allKeys }),
  /** The members that any of these sets has. */
  sunion: read('SUNION', takes<Many<Key>>(listAt(0)), texts, { keys: allKeys }),
  /** How many members all these sets have, counting no further than LIMIT. Redis 7.0. */
  sintercard: read(
    'SINTERCARD',
    takes<[...keys: Counted<Key>, ...Optional<[option: 'LIMIT', limit: Numeric]>]>(countedAt(0)),
    integer,
    { keys: keysCountedAt(0) },
  ),
  /** Stores what `sdiff` would give, and gives its size. */
  sdiffstore: write('SDIFFSTORE', takes<StoreArguments>(listAt(1)), integer, replacesFirstKey, {
    keys: allKeys,
  }),
  /** Stores what `sinter` would give, and gives its size. */
  sinterstore: write('SINTERSTORE', takes<StoreArguments>(listAt(1)), integer, replacesFirstKey, {
    keys: allKeys,
  }),
  /** Stores what `sunion` would give, and gives its size. */
  sunionstore: write('SUNIONSTORE', takes<StoreArguments>(listAt(1)), integer, replacesFirstKey, {
    keys: allKeys,
  }),
};
