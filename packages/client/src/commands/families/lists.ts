import { secondsFirst, secondsLast, waitsOnKeys } from '../blocking';
import { read, takes, write } from '../command';
import { countedAt, inserting, keysThenTimeout, listAt } from '../expanders';
import { firstTwoKeys, keysCountedAt } from '../key-finders';
import { keyName } from '../prefix';
import {
  integer,
  integerOrNull,
  integers,
  ok,
  orNull,
  text,
  textOrNull,
  texts,
  textsOrNone,
  tuple,
  unlessGiven,
  unlessOver,
} from '../readers';
import type { Both, Count, Counted, Key, KeysThenTimeout, Many, Numeric, Optional, Value } from '../types';
import { countedItems, countOption, endOf, givenItems, isInteger, type Undoable, undoneBy } from '../undo';
import { wordOf } from '../words';

type End = 'LEFT' | 'RIGHT';
type PushArguments = [key: Key, ...elements: Many<Value>];
type PopArguments = [...keys: Counted<Key>, end: End, ...Optional<Count>];
type SearchOptions = Both<[option: 'RANK', rank: Numeric], [option: 'MAXLEN', comparisons: Numeric]>;

const elements = listAt(1);
const popped = unlessOver(1, textsOrNone, textOrNull);
const poppedFromKey = orNull(tuple({ key: keyName, value: text }));
const manyPoppedFromKey = orNull(tuple({ key: keyName, values: texts }));

const undoPush = (end: End): Undoable => undoneBy(([key]) => [['end', key, end, '0']], givenItems('list'));
const undoPop = (end: End): Undoable => undoneBy(([key, count = '1']) => [['end', key, end, count]]);
const undoPopFromAny = undoneBy((args) => {
  const keys = countedItems(args, 0);
  const after = keys.length + 1;
  return keys.map((key) => ['end', key, endOf(args[after]), countOption(args, after)]);
});
const undoRemove = undoneBy(
  ([key, count, element]) => {
    const digits = wordOf(count);
    return [['matches', key, digits.startsWith('-') ? 'RIGHT' : 'LEFT', digits.replace('-', ''), element]];
  },
  { accepts: (args) => args.length === 3 && isInteger(args[1]), needs: 'list' },
);
const undoTrim = undoneBy(([key, start, stop]) => [['outside', key, start, stop]], {
  accepts: (args) => args.length === 3 && isInteger(args[1]) && isInteger(args[2]),
  needs: 'list',
});

export const lists = {
  /** The elements from `start` to `stop`, both included. Negative indexes count from the end. */
  lrange: read('LRANGE', takes<[key: Key, start: Numeric, stop: Numeric]>(), texts),
  /** The element at an index, or null if there is none. */
  lindex: read('LINDEX', takes<[key: Key, index: Numeric]>(), textOrNull),
  /** How many elements a list has. */
  llen: read('LLEN', takes<[key: Key]>(), integer),
  /**
   * The index of an element, or null if it is not there.
   *
   * `key element [RANK rank] [MAXLEN comparisons]`
   */
  lpos: read(
    'LPOS',
    takes<[key: Key, element: Value, ...options: SearchOptions]>(),
    unlessGiven('COUNT', 2, integers, integerOrNull),
  ),
  /** The indexes of up to `count` equal elements; of all of them if `count` is 0. */
  lposCount: read(
    'LPOS',
    takes<[key: Key, element: Value, count: Numeric, ...options: SearchOptions]>(inserting('COUNT', 2)),
    integers,
  ),

  /** Adds elements at the head, one after another, and gives the new length. */
  lpush: write('LPUSH', takes<PushArguments>(elements), integer, undoPush('LEFT')),
  /** Adds elements at the tail, and gives the new length. */
  rpush: write('RPUSH', takes<PushArguments>(elements), integer, undoPush('RIGHT')),
  /** As `lpush`, but only if the list exists. */
  lpushx: write('LPUSHX', takes<PushArguments>(elements), integer, undoPush('LEFT')),
  /** As `rpush`, but only if the list exists. */
  rpushx: write('RPUSHX', takes<PushArguments>(elements), integer, undoPush('RIGHT')),
  /** Adds an element next to `pivot`. Gives the new length, or -1 if the pivot is not there. */
  linsert: write(
    'LINSERT',
    takes<[key: Key, where: 'BEFORE' | 'AFTER', pivot: Value, element: Value]>(),
    integer,
    undoneBy(([key, , pivot]) => [['matches', key, 'LEFT', '1', pivot]]),
  ),
  /** Replaces the element at an index. */
  lset: write(
    'LSET',
    takes<[key: Key, index: Numeric, element: Value]>(),
    ok,
    undoneBy(([key, index]) => [['element', key, index]]),
  ),
  /** Removes up to `count` equal elements (from the tail if negative, all if 0), and gives how many. */
  lrem: write('LREM', takes<[key: Key, count: Numeric, element: Value]>(), integer, undoRemove),
  /** Keeps only the elements from `start` to `stop`, both included. */
  ltrim: write('LTRIM', takes<[key: Key, start: Numeric, stop: Numeric]>(), ok, undoTrim),

  /** Takes the first element, or gives null. */
  lpop: write('LPOP', takes<[key: Key]>(), popped, undoPop('LEFT')),
  /** Takes up to `count` elements from the head. */
  lpopCount: write('LPOP', takes<[key: Key, count: Numeric]>(), textsOrNone, undoPop('LEFT')),
  /** Takes the last element, or gives null. */
  rpop: write('RPOP', takes<[key: Key]>(), popped, undoPop('RIGHT')),
  /** Takes up to `count` elements from the tail. */
  rpopCount: write('RPOP', takes<[key: Key, count: Numeric]>(), textsOrNone, undoPop('RIGHT')),
  /** Takes elements from the first of these lists that has any, or gives null. Redis 7.0. */
  lmpop: write('LMPOP', takes<PopArguments>(countedAt(0)), manyPoppedFromKey, undoPopFromAny, {
    keys: keysCountedAt(0),
  }),
  /** Moves one element from an end of one list to an end of another, and gives it. */
  lmove: write(
    'LMOVE',
    takes<[source: Key, destination: Key, from: End, to: End]>(),
    textOrNull,
    undoneBy(([source, destination, from, to]) => [
      ['expiry', source],
      ['inverse', 'LMOVE', destination, source, to, from],
    ]),
    { keys: firstTwoKeys },
  ),
  /** The older form of `lmove` from RIGHT to LEFT. */
  rpoplpush: write(
    'RPOPLPUSH',
    takes<[source: Key, destination: Key]>(),
    textOrNull,
    undoneBy(([source, destination]) => [
      ['expiry', source],
      ['inverse', 'LMOVE', destination, source, 'LEFT', 'RIGHT'],
    ]),
    { keys: firstTwoKeys },
  ),

  /** Takes the head of the first list that has one, waiting `timeout` seconds (0: no limit), then null. */
  blpop: write('BLPOP', takes<KeysThenTimeout>(keysThenTimeout), poppedFromKey, waitsOnKeys),
  /** As `blpop`, from the tail. */
  brpop: write('BRPOP', takes<KeysThenTimeout>(keysThenTimeout), poppedFromKey, waitsOnKeys),
  /** As `lmpop`, waiting `timeout` seconds (0: no limit) for an element. Redis 7.0. */
  blmpop: write('BLMPOP', takes<[timeout: Numeric, ...PopArguments]>(countedAt(1)), manyPoppedFromKey, {
    keys: keysCountedAt(1),
    blockingTime: secondsFirst,
  }),
  /** As `lmove`, waiting `timeout` seconds (0: no limit) for an element. */
  blmove: write(
    'BLMOVE',
    takes<[source: Key, destination: Key, from: End, to: End, timeout: Numeric]>(),
    textOrNull,
    { keys: firstTwoKeys, blockingTime: secondsLast },
  ),
  /** The older form of `blmove` from RIGHT to LEFT. */
  brpoplpush: write('BRPOPLPUSH', takes<[source: Key, destination: Key, timeout: Numeric]>(), textOrNull, {
    keys: firstTwoKeys,
    blockingTime: secondsLast,
  }),
};
