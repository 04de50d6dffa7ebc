import type { Session } from '../execution/session';
import { type Reply, SYNTAX_ERROR } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { ELEMENT_BYTES, fitsResult, RESULT_TOO_LARGE } from '../state/heap';
import type { Collection } from '../values/value';
import { Options, toAtLeast, toKeyword } from './arguments';

/** Refuses the command if a result of so many elements could exhaust the heap. To be called before any write. */
export function requireRoom({ server }: Session, count: number, form: keyof typeof ELEMENT_BYTES): void {
  // A replica or a log must repeat a write that has already succeeded.
  if (!server.keyspace.loading && !fitsResult(count * ELEMENT_BYTES[form])) throw RESULT_TOO_LARGE;
}

/** Makes an element of a reply from each row, if the heap has room for them all. */
export function replyForEach<T>(session: Session, rows: readonly T[], toReply: (row: T) => Reply): Reply[] {
  requireRoom(session, rows.length, 'built');
  return rows.map(toReply);
}

export const totalSize = (collections: readonly { size: number }[]): number =>
  collections.reduce((total, { size }) => total + size, 0);

/** Pairs are nested in RESP3 and flat in RESP2. */
export function pairs<T>(session: Session, rows: readonly T[], toPair: (row: T) => [Reply, Reply]): Reply[] {
  if (session.protocol === 3) return rows.map(toPair);
  const flat: Reply[] = [];
  for (const row of rows) flat.push(...toPair(row));
  return flat;
}

/** How many of the arguments from `start` on pass a test, which usually changes something. */
export function countArgs(args: Args, start: number, test: (arg: string) => unknown): number {
  let count = 0;
  for (let i = start; i < args.length; i++) if (test(args[i] as string)) count++;
  return count;
}

/** The `numkeys key... side [COUNT n]` of LMPOP, ZMPOP and their blocking forms. */
export function parseMultiPop<T extends string>(
  args: Args,
  position: number,
  ...sides: T[]
): { keys: string[]; side: T; count: number } {
  const end = position + 1 + toAtLeast(args[position] as string, 1, 'numkeys should be greater than 0');
  const options = new Options(args, end);
  const side = toKeyword(options.value(), ...sides);
  let count = 1;
  if (options.remaining > 0) {
    toKeyword(options.value(), 'count');
    count = toAtLeast(options.value(), 1, 'count should be greater than 0');
  }
  if (options.remaining > 0) throw SYNTAX_ERROR;
  return { keys: args.slice(position + 1, end), side, count };
}

/** The first of the keys that exists, with its value. */
export function firstExisting<T extends Collection>(
  session: Session,
  keys: readonly string[],
  type: new () => T,
): [string, T] | undefined {
  for (const key of keys) {
    const value = session.db.get(key, type);
    if (value) return [key, value];
  }
  return undefined;
}

/** Stores a computed collection, or deletes the key if it is empty. Returns its size. */
export function storeResult({ db }: Session, key: string, result: Collection, event: string): number {
  if (result.size === 0) {
    db.delete(key);
  } else {
    db.put(key, result);
    db.changed(key, result.type, event);
  }
  return result.size;
}
