import type { Argument } from '../resp/types';
import { indexOfWord, wordOf } from './words';

type Args = readonly Argument[];
export type ListEnd = 'LEFT' | 'RIGHT';
type Part = Argument | undefined;

/** A piece of data that the commit step saves before a command runs, and puts back on a rollback. */
export type Save =
  /** The whole key with its expiry, for a command that replaces or deletes it. */
  | readonly [what: 'key', key: Part]
  /** Only that the key is missing, for a command that leaves an existing key alone. */
  | readonly [what: 'absence', key: Part]
  | readonly [what: 'expiry', key: Part]
  /** The expiry, or the whole key if this time would delete it. */
  | readonly [what: 'expiryUntil', key: Part, time: Part, unit: 'EX' | 'PX' | 'EXAT' | 'PXAT']
  /** The string value of the command's first key, for a command that keeps its expiry. */
  | readonly [what: 'string']
  /** The hash field that the command adds to, given the amount that takes the addition back. */
  | readonly [what: 'increment', inverse: string]
  /** A string's length and some of its bytes. An empty offset stands for its end. */
  | readonly [what: 'bytes', key: Part, offset: Part, length: string]
  /** Hash fields with their expiries. */
  | readonly [what: 'fields', key: Part, ...fields: Part[]]
  | readonly [what: 'members', key: Part, ...members: Part[]]
  /** The set members that the command's reply names. */
  | readonly [what: 'popped', key: Part]
  | readonly [what: 'scores', key: Part, ...members: Part[]]
  /** The scores of the members that a range command lists. */
  | readonly [what: 'range', key: Part, command: string, from: Part, to: Part]
  /** A list's length, and `count` elements at one end. */
  | readonly [what: 'end', key: Part, end: ListEnd, count: Part]
  /** A list from one end up to the last of `count` matches; 0 stands for all. */
  | readonly [what: 'matches', key: Part, end: ListEnd, count: Part, element: Part]
  | readonly [what: 'element', key: Part, index: Part]
  /** The list elements outside a range. */
  | readonly [what: 'outside', key: Part, start: Part, stop: Part]
  /** A stream's last id, for the entry that the command adds. */
  | readonly [what: 'lastId', key: Part]
  | readonly [what: 'pending', key: Part, group: Part, ...ids: Part[]]
  /** A command that reverses this one, unless this one replied 0 or null. */
  | readonly [what: 'inverse', command: string, ...args: Part[]];

export type DataType = 'string' | 'hash' | 'list' | 'set' | 'zset' | 'stream';

/** When a command cannot fail. The commit step runs such commands last, and saves nothing for them. */
export interface Unfailing {
  /** True if Redis is sure to accept these arguments. */
  accepts(args: Args): boolean;
  /** The type that its keys must have if they exist. Undefined if any type will do. */
  needs?: DataType;
  /** What its keys hold afterwards, whatever they held before. */
  replacesWith?: 'string' | 'none';
  /** It may delete a key of any type, so a type found before it says nothing of later commands. */
  mayDelete?: boolean;
  /** It generates a stream id, so the stream must have ids left. */
  generatesId?: boolean;
  /** Its reply is how many of the keys or stream entries that it names exist, so it can be checked beforehand. */
  counts?: 'keys' | 'entries';
}

/** What the commit step must know of a command to run it all or nothing. */
export interface Undo {
  /** Undefined for a command that cannot be taken back, which therefore has to be `unfailing`. */
  save?: (args: Args) => readonly Save[];
  unfailing?: Unfailing;
  /** True if the command cannot remove a key, although it saves keys whole. */
  keepsKeys?: (args: Args) => boolean;
  /** Lua rounds integers past 2^53. A `counter` is read again as text; a `list` that has one fails. */
  largeIntegers?: 'counter' | 'list';
}

/** The trait of a command that `atomic()` offers. */
export interface Undoable {
  undo: Undo & Required<Pick<Undo, 'save'>>;
}

export function undoneBy(save: Undoable['undo']['save'], unfailing?: Unfailing): Undoable {
  return { undo: { save, unfailing } };
}

const saveNothing = (): readonly Save[] => [];

/** For a command that changes nothing. */
export const nothingToUndo = (unfailing?: Unfailing): Undoable => undoneBy(saveNothing, unfailing);

export function withLargeIntegers(
  kind: Undo['largeIntegers'],
  { undo }: Undoable = nothingToUndo(),
): Undoable {
  return { undo: { ...undo, largeIntegers: kind } };
}

export function keepingKeys({ undo }: Undoable, keepsKeys: Undo['keepsKeys'] = () => true): Undoable {
  return { undo: { ...undo, keepsKeys } };
}

export const saveFirstKey = ([key]: Args): Save[] => [['key', key]];
export const replacesFirstKey = undoneBy(saveFirstKey);
export const overwritesFirstKey = keepingKeys(replacesFirstKey);

/** Every `step`th argument from position `from` on. */
export function every(step: number, args: Args, from: number, end = args.length): Argument[] {
  const picked: Argument[] = [];
  for (let at = from; at < end && at < args.length; at += step) picked.push(args[at] as Argument);
  return picked;
}

/** The items after the count at `position`, or the first argument of each if an item fills `step`. */
export function countedItems(args: Args, position: number, step = 1): Argument[] {
  return every(step, args, position + 1, position + 1 + step * Number(wordOf(args[position])));
}

/** Saves for a command that sets an expiry, which deletes the key if the time has passed. */
export function saveForExpiry(key: Part, unit: string, time: Part): Save[] {
  const isUnit = unit === 'EX' || unit === 'PX' || unit === 'EXAT' || unit === 'PXAT';
  return [isUnit ? ['expiryUntil', key, time, unit] : ['expiry', key]];
}

export const endOf = (word: Part): ListEnd => (wordOf(word) === 'LEFT' ? 'LEFT' : 'RIGHT');

/** The argument after COUNT, looked for from `from` on; 1 if there is none. */
export function countOption(args: Args, from: number): Part {
  const at = indexOfWord(args, 'COUNT', from);
  return at < 0 ? '1' : args[at + 1];
}

const matching =
  (pattern: RegExp) =>
  (arg: Part): boolean =>
    typeof arg === 'string' && pattern.test(arg);

/** Small enough that no sum or change of unit overflows. */
export const isInteger = matching(/^(0|-?[1-9]\d{0,14})$/);
export const isPositive = matching(/^[1-9]\d{0,14}$/);
export const isScore = matching(/^-?\d{1,21}(\.\d{1,30})?$/);
export const isStreamId = matching(/^\d{1,19}(-\d{1,19})?$/);

/** For a command on one type of key that takes any `count` arguments. */
export const givenExactly = (count: number, needs?: DataType): Unfailing => ({
  accepts: (args) => args.length === count,
  needs,
});

/** For a command that takes a key of one type and then any items, of `size` arguments each. */
export const givenItems = (needs: DataType, size = 1): Unfailing => ({
  accepts: (args) => args.length > 1 && (args.length - 1) % size === 0,
  needs,
});
