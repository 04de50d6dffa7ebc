import { endianness } from 'node:os';
import { types } from 'node:util';
import { UsageError } from '../errors';
import type { Expander } from './command';
import { badValue } from './prepare';
import { indexOfWord } from './words';

// A collection is spread only where it stands for the whole of a variadic part. Anywhere else it stays
// as it is and is refused, so a value that happens to be an array can never become extra arguments.

function isValue(value: unknown): boolean {
  if (typeof value === 'string' || typeof value === 'bigint') return true;
  return typeof value === 'number' ? !Number.isNaN(value) : types.isUint8Array(value);
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && Object.prototype.toString.call(value) === '[object Object]';
}

export function isCollection(value: unknown): value is object {
  return typeof value === 'object' && (Array.isArray(value) || isRecord(value) || types.isMap(value));
}

/** Names the place of `bad` within `value` as the caller wrote it, such as `item 2 of argument 3`. */
function placeOf(bad: unknown, value: unknown, place: string, depth: number): string | undefined {
  if (Object.is(value, bad)) return place;
  if (depth === 0 || !isCollection(value)) return undefined;
  const entries = Array.isArray(value) || types.isMap(value) ? value.entries() : Object.entries(value);
  for (const [name, item] of entries) {
    if (Object.is(name, bad)) return `a name in ${place}`;
    if (isValue(item)) continue;
    const part = Array.isArray(value)
      ? `item ${(name as number) + 1} of`
      : `the value of "${String(name)}" in`;
    const found = placeOf(bad, item, `${part} ${place}`, depth - 1);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Refuses a bad value while its place among the caller's own arguments is still known. */
export function checked(expand: Expander): Expander {
  return (args, name) => {
    const flat = expand(args, name);
    if (flat === args) return flat;
    for (let i = 0; i < flat.length; i++) {
      const bad = flat[i];
      if (isValue(bad)) continue;
      let place: string | undefined;
      for (let at = 0; at < args.length && !place; at++)
        place = placeOf(bad, args[at], `argument ${at + 1}`, 2);
      throw badValue(`In ${name}, ${place ?? 'each part of an item'}`, bad);
    }
    return flat;
  };
}

/** A copy of `args` with `items` in place of the `removed` arguments at `position`. */
export function spliced(
  args: unknown[],
  position: number,
  removed: number,
  items: readonly unknown[],
): unknown[] {
  const flat = args.slice(0, position).concat(items);
  for (let at = position + removed; at < args.length; at++) flat.push(args[at]);
  return flat;
}

/** A view of a vector as Redis takes it: little-endian. It is copied with the other arguments. */
export function vectorBytes(vector: Float32Array): Uint8Array {
  const bytes = Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength);
  return endianness() === 'LE' ? bytes : Buffer.from(bytes).swap32();
}

/** With no items, the next argument would be taken for one. */
export function nonEmpty(items: readonly unknown[], position: number, name: string): readonly unknown[] {
  if (items.length > 0) return items;
  throw new UsageError(
    `Argument ${position + 1} of ${name} is empty, but Redis needs at least one item there.`,
  );
}

/** Lets one array stand for all the arguments from `position` on. */
export function listAt(position: number, { mayBeEmpty = false } = {}): Expander {
  return checked((args, name) => {
    const list = args[position];
    if (args.length !== position + 1 || !Array.isArray(list)) return args;
    return spliced(args, position, 1, mayBeEmpty ? list : nonEmpty(list, position, name));
  });
}

/** Lets the array at `position` stand for a list that options follow. */
export function listBeforeOptions(position: number): Expander {
  return checked((args, name) => {
    const list = args[position];
    return Array.isArray(list) ? spliced(args, position, 1, nonEmpty(list, position, name)) : args;
  });
}

const leadingList = listBeforeOptions(0);

export const keysThenTimeout: Expander = (args, name) => {
  if (!Array.isArray(args[0]) || args.length === 2) return leadingList(args, name);
  throw new UsageError(`${name} takes its keys and then one timeout in seconds, with 0 for no limit.`);
};

/** Turns a collection into Redis's flat list. */
export type Flattener = (collection: object, name: string) => readonly unknown[];

/**
 * Flattens an array of groups that each fill as many arguments as there are `parts`. A group is a tuple or an
 * object with those parts; an array that is flat already stays so.
 */
export function groupsOf(...parts: string[]): (list: readonly unknown[], name: string) => readonly unknown[] {
  const uneven = (name: string): UsageError =>
    new UsageError(`${name} takes whole groups of ${parts.join(', ')}, but one is incomplete or too long.`);
  return (list, name) => {
    if (!isCollection(list[0])) {
      if (list.length % parts.length !== 0) throw uneven(name);
      return list;
    }
    const flat: unknown[] = [];
    for (const group of list) {
      if (Array.isArray(group) && group.length === parts.length) for (const item of group) flat.push(item);
      else if (isRecord(group) && parts.every((part) => part in group))
        for (const part of parts) flat.push(group[part]);
      else throw uneven(name);
    }
    return flat;
  };
}

const listedPairs = groupsOf('name', 'value');

export const flatPairs: Flattener = (collection, name) => {
  if (Array.isArray(collection)) return listedPairs(collection, name);
  const flat: unknown[] = [];
  if (types.isMap(collection)) for (const [field, value] of collection) flat.push(field, value);
  else
    for (const field of Object.keys(collection))
      flat.push(field, (collection as Record<string, unknown>)[field]);
  return flat;
};

/** Lets a collection stand for the last part of a command, which starts where `find` says. */
export function collectionAt(find: (args: unknown[]) => number, flatten: Flattener): Expander {
  return checked((args, name) => {
    const position = args.length - 1;
    const last = args[position];
    if (!isCollection(last) || find(args) !== position) return args;
    return spliced(args, position, 1, nonEmpty(flatten(last, name), position, name));
  });
}

/** Lets an object, a Map or an array stand for all the names and values from `position` on. */
export function pairsAt(position: number): Expander {
  return collectionAt(() => position, flatPairs);
}

/** Where the collection is in a counted part that starts at `position`, or -1 if it is in Redis's form. */
export function findCounted(args: unknown[], position: number, isList: (arg: unknown) => boolean): number {
  return isList(args[position]) ? position : isList(args[position + 1]) ? position + 1 : -1;
}

/** Replaces the collection at `at`, and any count before it at `position`, by the count and `items`. */
export function withCount(
  args: unknown[],
  [position, at]: [number, number],
  items: readonly unknown[],
  count: number,
  name: string,
): unknown[] {
  if (at > position && Number(args[position]) !== count) {
    throw new UsageError(
      `Argument ${position + 1} of ${name} must be ${count}, the size of the collection after it, or be left out.`,
    );
  }
  return spliced(args, position, at - position + 1, [count as unknown].concat(items));
}

/** Spreads an array that stands for a count and its items. */
export function spreadCounted(args: unknown[], position: number, name: string): unknown[] {
  const at = findCounted(args, position, Array.isArray);
  if (at < 0) {
    // Too high a count would make an item of an option that the method appends.
    if (!(Number(args[position]) >= args.length - position)) return args;
    throw new UsageError(`Argument ${position + 1} of ${name} counts more items than follow it.`);
  }
  const items = nonEmpty(args[at] as unknown[], at, name);
  return withCount(args, [position, at], items, items.length, name);
}

/** Spreads a collection that stands for a count and that many names with their values. */
export function spreadCountedPairs(args: unknown[], position: number, name: string): unknown[] {
  const at = findCounted(args, position, isCollection);
  if (at < 0) return args;
  const items = nonEmpty(flatPairs(args[at] as object, name), at, name);
  return withCount(args, [position, at], items, items.length / 2, name);
}

/** For a count at `position` and its items. */
export function countedAt(position: number, spread = spreadCounted): Expander {
  return checked((args, name) => spread(args, position, name));
}

/** For a count and its items after a word such as FIELDS, which is looked for from `from` on. */
export function countedAfter(word: string, from: number, spread = spreadCounted): Expander {
  return checked((args, name) => {
    const at = indexOfWord(args, word, from);
    return at < 0 ? args : spread(args, at + 1, name);
  });
}

/** Puts in the option that gives a method its reply shape, after `position` arguments. */
export function inserting(word: string, position: number, first?: Expander): Expander {
  const insert = checked((args, name) => {
    // In place of a missing argument the option would be data: SET key GET stores "GET".
    if (args.length >= position) return spliced(args, position, 0, [word]);
    throw new UsageError(
      `${name} with ${word} needs at least ${position} arguments, but got ${args.length}.`,
    );
  });
  return first ? (args, name) => insert(first(args, name), name) : insert;
}

/** As `inserting`, for an option that follows a list. */
export function appending(word: string, first: Expander): Expander {
  return (args, name) => {
    const flat = first(args, name);
    flat.push(word);
    return flat;
  };
}
