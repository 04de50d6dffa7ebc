import type { Session } from '../execution/session';
import { type Reply, SYNTAX_ERROR } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { matchesGlob } from '../values/glob';
import { parseUint64 } from '../values/int64';
import type { Row, Table } from '../values/table';
import type { Value } from '../values/value';
import { fail, Options, toInteger } from './arguments';
import { requireRoom } from './collections';
import { encodingOf } from './encoding';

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

/** HSCAN, SSCAN and ZSCAN. As in Redis, a collection in a compact encoding comes whole, in its usual order. */
export function scanCollection<T extends Row, C extends Table<T> & Value>(
  session: Session,
  args: Args,
  getTable: () => (C & Table<T>) | undefined,
  inOrder: (table: C) => T[],
  getValue?: (row: T) => string,
  isLive: (row: T) => boolean = () => true,
): Reply {
  const start = toCursor(args[2]);
  const table = getTable();
  if (!table) return ['0', []];
  const { count, matches, noValues } = parseScanOptions(args, 3);
  const isPaged = ['hashtable', 'skiplist'].includes(encodingOf(table, session.server.config));
  const { cursor, rows } = isPaged ? table.scan(start, count) : { cursor: 0, rows: inOrder(table) };
  // A name, a value, and the text of a score.
  requireRoom(session, rows.length * (getValue ? 3 : 1), 'listed');
  const found = rows.filter((row) => isLive(row) && matches(row.key));
  return [
    String(cursor),
    found.flatMap((row) => (getValue && !noValues ? [row.key, getValue(row)] : row.key)),
  ];
}
