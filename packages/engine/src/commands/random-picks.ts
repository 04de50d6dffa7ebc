import type { Session } from '../execution/session';
import { type Reply, SYNTAX_ERROR } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { INT64_MAX } from '../values/int64';
import type { Row, Table } from '../values/table';
import { fail, toKeyword, toNegatable } from './arguments';
import { pairs, requireRoom } from './collections';

/** A negative count allows repeats, so the collection's size does not bound the reply. */
const MAX_RANDOM_PICKS = 4 * 1024 * 1024;

export function pickRandom<T extends Row>(session: Session, table: Table<T> | undefined, count: number): T[] {
  if (!table) return [];
  if (-count > MAX_RANDOM_PICKS) fail('value is out of range');
  requireRoom(session, count < 0 ? -count : Math.min(count, table.size), 'built');
  if (count >= 0) return table.sample(count);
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
  if (args.length === 3) return pickRandom(session, getTable(), count).map((row) => row.key);
  if (args.length > 4) throw SYNTAX_ERROR;
  toKeyword(args[3], pairKeyword);
  if (Math.abs(count) > INT64_MAX / 2n) fail('value is out of range');
  return pairs(session, pickRandom(session, getTable(), count), toPair);
}
