import { UnsafeIntegerError } from '../errors';
import { objectOf } from '../resp/object-of';
import type { Reply } from '../resp/types';
import type { Call, Reader } from './command';
import type { Integer, Text } from './types';
import { indexOfWord } from './words';

// Readers go by the shape of a reply, never by the protocol. A reply is theirs to change or hand on.

/** A reader that can also be given an item of an array. */
export type PartReader<Result> = (reply: Reply | undefined, call: Call) => Result;

const unchanged = (reply: Reply | undefined): unknown => reply;

/** A reply that needs no work, stated to be a `T`. */
export function asIs<T>(): (reply: Reply | undefined) => T {
  return unchanged as (reply: Reply | undefined) => T;
}

export const ok = asIs<'OK'>();
export const text = asIs<Text>();
export const textOrNull = asIs<Text | null>();
export const texts = asIs<Text[]>();
export const textsOrNulls = asIs<(Text | null)[]>();

/** Text that is not stored data, such as an id or a name: a string in any format. */
export function string(reply: Reply | undefined): string {
  return typeof reply === 'string' ? reply : String(reply);
}

/** Redis sends a few integers as text, among them all those beyond 2^63. */
export const integer = ((reply, call): unknown => {
  if (typeof reply === 'number') return call.settings.bigint ? BigInt(reply) : reply;
  const exact = typeof reply === 'bigint' ? reply : BigInt(string(reply));
  if (call.settings.bigint) return exact;
  if (!Number.isSafeInteger(Number(exact))) throw new UnsafeIntegerError(call.command.name, exact);
  return Number(exact);
}) as PartReader<Integer>;

export function double(reply: Reply | undefined): number {
  const digits = string(reply);
  if (digits === 'inf') return Number.POSITIVE_INFINITY;
  return digits === '-inf' ? Number.NEGATIVE_INFINITY : Number(digits);
}

export function orNull<T>(read: PartReader<T>): PartReader<T | null> {
  return (reply, call) => (reply === null ? null : read(reply, call));
}

/** An array of items; empty where Redis gives null for "nothing". */
export function listOf<T>(read: PartReader<T>): PartReader<T[]> {
  return (reply, call) => {
    const items: unknown[] = (reply as Reply[] | null) ?? [];
    for (let i = 0; i < items.length; i++) items[i] = read(items[i] as Reply, call);
    return items as T[];
  };
}

export const stringOrNull = orNull(string);
export const strings = listOf(string);
export const integerOrNull = orNull(integer);
export const integers = listOf(integer);
export const doubleOrNull = orNull(double);
export const textsOrNone: PartReader<Text[]> = (reply) => texts(reply ?? []);

/** Pairs, which come either as one flat array or as an array each. */
export function pairsOf<T>(read: (first: Reply, second: Reply, call: Call) => T): PartReader<T[]> {
  return (reply, call) => {
    const items = (reply as Reply[] | null) ?? [];
    const isNested = Array.isArray(items[0]);
    const pairs = new Array<T>(isNested ? items.length : items.length / 2);
    for (let i = 0; i < pairs.length; i++) {
      const source = isNested ? (items[i] as Reply[]) : items;
      const at = isNested ? 0 : 2 * i;
      pairs[i] = read(source[at] as Reply, source[at + 1] as Reply, call);
    }
    return pairs;
  };
}

/** Names and stored values, as an object. */
export function hash(reply: Reply | undefined): Record<string, Text> {
  return objectOf(reply as Reply[]);
}

export function recordOf<T>(read: PartReader<T>): PartReader<Record<string, T>> {
  return (reply, call) => {
    const record: Record<string, unknown> = hash(reply);
    for (const name of Object.keys(record)) record[name] = read(record[name] as Reply, call);
    return record as Record<string, T>;
  };
}

function property(reply: Reply | undefined, call: Call): unknown {
  if (Array.isArray(reply)) return reply.map((item) => property(item, call));
  if (typeof reply === 'number' || typeof reply === 'bigint') return integer(reply, call);
  return reply === null ? null : string(reply);
}

/** A report such as XINFO's, as an object with camelCase names. `parts` reads what is not a scalar. */
export function report<T>(parts: { [Name in keyof T]?: PartReader<T[Name]> } = {}): PartReader<T> {
  const readers = new Map(Object.entries<PartReader<unknown> | undefined>(parts));
  return (reply, call) => {
    const items = reply as Reply[];
    const result: Record<string, unknown> = {};
    for (let i = 0; i < items.length; i += 2) {
      const name = string(items[i]).replace(/[-_](.)/g, (_, letter: string) => letter.toUpperCase());
      result[name] = (readers.get(name) ?? property)(items[i + 1], call);
    }
    return result as T;
  };
}

/** An array whose items each have a meaning, as an object. Items that the server lacks are left out. */
export function tuple<T>(parts: { [Name in keyof T]-?: PartReader<T[Name]> }): PartReader<T> {
  const readers = Object.entries<PartReader<unknown>>(parts);
  return (reply, call) => {
    const items = reply as Reply[];
    const result: Record<string, unknown> = {};
    for (let i = 0; i < readers.length && i < items.length; i++) {
      const [name, read] = readers[i] as [string, PartReader<unknown>];
      result[name] = read(items[i], call);
    }
    return result as T;
  };
}

// The types keep an option that changes a reply's shape to the method made for it. Plain JavaScript can
// pass it to the base method, and then gets what that other method gives.

export function unless<T>(
  applies: (reply: Reply, call: Call) => boolean,
  other: Reader<unknown>,
  usual: Reader<T>,
): Reader<T> {
  return (reply, call) => (applies(reply, call) ? (other(reply, call) as T) : usual(reply, call));
}

/** Reads with `other` when the arguments from `from` on hold `word`. */
export function unlessGiven<T>(
  word: string,
  from: number,
  other: Reader<unknown>,
  usual: Reader<T>,
): Reader<T> {
  return unless((_, { args }) => indexOfWord(args, word, from) >= 0, other, usual);
}

/** Reads with `other` when there are more than `count` arguments. */
export function unlessOver<T>(count: number, other: Reader<unknown>, usual: Reader<T>): Reader<T> {
  return unless((_, { args }) => args.length > count, other, usual);
}

function withBigints(reply: Reply): Reply {
  if (typeof reply === 'number') return BigInt(reply);
  return Array.isArray(reply) ? reply.map(withBigints) : reply;
}

/** A reply of no known shape. */
export const raw: Reader<unknown> = (reply, call) => (call.settings.bigint ? withBigints(reply) : reply);
