import { type Reply, SYNTAX_ERROR } from '../protocol/reply';
import type { Args } from '../session/command';
import type { Session } from '../session/session';
import { matchesGlob } from '../values/glob';
import { INT64_MAX, parseUint64 } from '../values/int64';
import type { Row, Table } from '../values/table';
import type { Collection } from '../values/value';
import { fail, Options, toAtLeast, toInteger, toKeyword, toNegatable } from './arguments';

/** A negative count may repeat elements, so nothing but this bounds the reply. */
const MAX_RANDOM_PICKS = 4 * 1024 * 1024;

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

export function pickRandom<T extends Row>(table: Table<T> | undefined, count: number): T[] {
  if (!table) return [];
  if (count >= 0) return table.sample(count);
  if (-count > MAX_RANDOM_PICKS) fail('value is out of range');
  return Array.from({ length: -count }, () => table.random() as T);
}

/** HRANDFIELD and ZRANDMEMBER. */
export function randomElements<T extends Row>(
  session: Session,
  args: Args,
  pairKeyword: string,
  getTable: () => Table<T> | undefined,
  toPair: (row: T) => [Reply, Reply],
): Reply {
  if (args.length === 2) return getTable()?.random()?.key ?? null;
  const count = toNegatable(args[2]);
  if (args.length === 3) return pickRandom(getTable(), count).map((row) => row.key);
  if (args.length > 4) throw SYNTAX_ERROR;
  toKeyword(args[3], pairKeyword);
  if (Math.abs(count) > INT64_MAX / 2n) fail('value is out of range');
  return pairs(session, pickRandom(getTable(), count), toPair);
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
export function store({ db }: Session, key: string, result: Collection, event: string): number {
  if (result.size === 0) {
    db.delete(key);
  } else {
    db.put(key, result);
    db.changed(key, result.type, event);
  }
  return result.size;
}

export const toCursor = (text: string): number =>
  Number((text === '' ? 0 : parseUint64(text)) ?? fail('invalid cursor'));

export interface ScanOptions {
  count: number;
  matches(key: string): boolean;
  type?: string;
  noValues?: boolean;
}

/** Unlike other patterns, a lone star also matches the empty name. */
export const globFilter =
  (pattern: string) =>
  (key: string): boolean =>
    pattern === '*' || matchesGlob(pattern, key);

export function parseScanOptions(args: Args, position: number): ScanOptions {
  const name = args[0].toLowerCase();
  const scan: ScanOptions = { count: 10, matches: globFilter('*') };
  for (const options = new Options(args, position); options.remaining > 0; ) {
    const word = options.word();
    if (word === 'count') scan.count = toInteger(options.value());
    else if (word === 'match') scan.matches = globFilter(options.value());
    else if (word === 'type' && name === 'scan') scan.type = options.word();
    else if (word === 'novalues')
      scan.noValues = name === 'hscan' || fail('NOVALUES option can only be used in HSCAN');
    else throw SYNTAX_ERROR;
    if (scan.count < 1) throw SYNTAX_ERROR;
  }
  return scan;
}

/** HSCAN, SSCAN and ZSCAN. As in Redis, a small collection comes whole, in its usual order. */
export function scanCollection<T extends Row, C extends Table<T>>(
  args: Args,
  getTable: () => (C & Table<T>) | undefined,
  wholeIfSmall: (table: C) => T[] | undefined,
  getValue?: (row: T) => string,
): Reply {
  const start = toCursor(args[2]);
  const table = getTable();
  if (!table) return ['0', []];
  const { count, matches, noValues } = parseScanOptions(args, 3);
  const whole = wholeIfSmall(table);
  const { cursor, rows } = whole ? { cursor: 0, rows: whole } : table.scan(start, count);
  const found = rows.filter((row) => matches(row.key));
  return [
    String(cursor),
    found.flatMap((row) => (getValue && !noValues ? [row.key, getValue(row)] : row.key)),
  ];
}
