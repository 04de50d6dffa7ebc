import type { Command, Session } from '../execution/session';
import { arityError, NULL_ARRAY, OK, type Reply, SYNTAX_ERROR } from '../protocol/reply';
import type { Block } from '../state/blocking';
import type { Args } from '../state/command-spec';
import { fitsResult, HEAP_FULL } from '../state/heap';
import { type End, List } from '../values/list';
import {
  clampRange,
  fail,
  NO_SUCH_KEY,
  Options,
  toAtLeast,
  toCount,
  toInteger,
  toKeyword,
  toNegatable,
  toTimeout,
} from './arguments';
import { firstExisting, parseMultiPop, requireRoom } from './collections';
import { command, countedKeys, KEY, TWO_KEYS } from './define';

const PUSH_EVENT = { left: 'lpush', right: 'rpush' };
const POP_EVENT = { left: 'lpop', right: 'rpop' };

const toEnd = (text: string): End => toKeyword(text, 'left', 'right');

/** One item can double a long list's ring. A new list is left to the check of its request's own size. */
function requireRoomToGrow({ server }: Session, list: List, count: number): void {
  const bytes = list.size > 0 ? list.bytesToGrowBy(count) : 0;
  if (bytes > 0 && !server.keyspace.loading && !fitsResult(bytes)) throw HEAP_FULL;
}

const push = (name: string, end: End, mustExist = false): Command =>
  command(name, -3, 'write denyoom fast', KEY, (session, args) => {
    const { db } = session;
    const list = mustExist ? db.get(args[1], List) : db.obtain(args[1], List);
    if (!list) return 0;
    requireRoomToGrow(session, list, args.length - 2);
    for (let i = 2; i < args.length; i++) list.push(end, args[i] as string);
    db.changed(args[1], 'list', PUSH_EVENT[end]);
    return list.size;
  });

function take(session: Session, key: string, list: List, end: End, count: number): string[] {
  if (count === 0) return [];
  const { db, journal } = session;
  requireRoom(session, Math.min(count, list.size), 'listed');
  const items = count === 1 ? [list.pop(end)] : list.popMany(end, count);
  db.shrunk(key, list, POP_EVENT[end]);
  journal?.state(db, [POP_EVENT[end].toUpperCase(), key, String(items.length)]);
  return items;
}

const pop = (name: string, end: End): Command =>
  command(name, -2, 'write fast', KEY, (session, args) => {
    if (args.length > 3) throw arityError(name);
    const count = args.length === 3 ? toCount(args[2]) : undefined;
    const list = session.db.get(args[1], List);
    if (count === undefined) return list ? (take(session, args[1], list, end, 1)[0] as string) : null;
    return list ? take(session, args[1], list, end, count) : NULL_ARRAY;
  });

const waitFor = (session: Session, keys: readonly string[], timeout: number): Reply | Block =>
  session.block({ keys, type: 'list', timeout, timeoutReply: NULL_ARRAY });

const blockingPop = (name: string, end: End): Command =>
  command(name, -3, 'write blocking', [1, -2, 1], (session, args) => {
    const timeout = toTimeout(session, args.at(-1) as string);
    const keys = args.slice(1, -1);
    const found = firstExisting(session, keys, List);
    return found ? [found[0], ...take(session, ...found, end, 1)] : waitFor(session, keys, timeout);
  });

function multiPop(session: Session, args: Args, blocking: boolean): Reply | Block {
  const { keys, side, count } = parseMultiPop(args, blocking ? 2 : 1, 'left', 'right');
  const timeout = blocking ? toTimeout(session, args[1]) : 0;
  const found = firstExisting(session, keys, List);
  if (found) return [found[0], take(session, ...found, side, count)];
  return blocking ? waitFor(session, keys, timeout) : NULL_ARRAY;
}

function move(session: Session, args: Args, from: End, to: End, timeoutText?: string): Reply | Block {
  const { db } = session;
  const timeout = timeoutText === undefined ? undefined : toTimeout(session, timeoutText);
  const source = db.get(args[1], List);
  if (!source)
    return timeout === undefined || !session.canBlock ? null : waitFor(session, [args[1]], timeout);
  const target = db.obtain(args[2], List);
  if (target !== source) requireRoomToGrow(session, target, 1);
  const item = source.pop(from);
  target.push(to, item);
  db.changed(args[2], 'list', PUSH_EVENT[to]);
  db.shrunk(args[1], source, POP_EVENT[from]);
  // The push and the pop count as one change.
  session.server.keyspace.counters.changes--;
  session.journal?.state(db, ['LMOVE', args[1], args[2], from, to]);
  return item;
}

function positions(session: Session, args: Args): Reply {
  let rank = 1;
  let count: number | undefined;
  let maxLength = 0;
  for (const options = new Options(args, 3); options.remaining > 0; ) {
    const word = options.word();
    if (word === 'rank') rank = toNegatable(options.value());
    else if (word === 'count') count = toAtLeast(options.value(), 0, "COUNT can't be negative");
    else if (word === 'maxlen') maxLength = toAtLeast(options.value(), 0, "MAXLEN can't be negative");
    else throw SYNTAX_ERROR;
    if (rank === 0) {
      fail(
        "RANK can't be zero: use 1 to start from the first match, 2 from the second ... or use negative to start from the end of the list",
      );
    }
  }
  const list = session.db.get(args[1], List) ?? new List();
  const wanted = (count ?? 1) || Infinity;
  const found: number[] = [];
  let toSkip = Math.abs(rank) - 1;
  for (let i = 0; i < Math.min(list.size, maxLength || Infinity) && found.length < wanted; i++) {
    const index = rank > 0 ? i : list.size - 1 - i;
    if (list.at(index) !== args[2] || toSkip-- > 0) continue;
    requireRoom(session, 1, 'listed');
    found.push(index);
  }
  return count === undefined ? (found[0] ?? null) : found;
}

function toIndex(list: List, text: string): number | undefined {
  const given = toInteger(text);
  const index = given < 0 ? list.size + given : given;
  return index >= 0 && index < list.size ? index : undefined;
}

export const listCommands: Command[] = [
  push('lpush', 'left'),
  push('rpush', 'right'),
  push('lpushx', 'left', true),
  push('rpushx', 'right', true),
  pop('lpop', 'left'),
  pop('rpop', 'right'),
  blockingPop('blpop', 'left'),
  blockingPop('brpop', 'right'),
  command('lmpop', -4, 'write', countedKeys(1), (session, args) => multiPop(session, args, false)),
  command('blmpop', -5, 'write blocking', countedKeys(2), (session, args) => multiPop(session, args, true)),
  command('rpoplpush', 3, 'write denyoom', TWO_KEYS, (session, args) => move(session, args, 'right', 'left')),
  command('brpoplpush', 4, 'write denyoom blocking', TWO_KEYS, (session, args) =>
    move(session, args, 'right', 'left', args[3]),
  ),
  command('lmove', 5, 'write denyoom', TWO_KEYS, (session, args) =>
    move(session, args, toEnd(args[3]), toEnd(args[4])),
  ),
  command('blmove', 6, 'write denyoom blocking', TWO_KEYS, (session, args) =>
    move(session, args, toEnd(args[3]), toEnd(args[4]), args[5]),
  ),
  command('llen', 2, 'readonly fast', KEY, ({ db }, args) => db.get(args[1], List)?.size ?? 0),
  command('lpos', -3, 'readonly', KEY, positions),
  command('lindex', 3, 'readonly', KEY, ({ db }, args) => {
    const list = db.get(args[1], List);
    const index = list && toIndex(list, args[2]);
    return index === undefined ? null : (list?.at(index) as string);
  }),
  command('lrange', 4, 'readonly', KEY, (session, args) => {
    const [start, stop] = [toInteger(args[2]), toInteger(args[3])];
    const list = session.db.get(args[1], List);
    const [from, to] = clampRange(start, stop, list?.size ?? 0);
    requireRoom(session, to - from, 'listed');
    return list?.slice(from, to) ?? [];
  }),
  command('lset', 4, 'write denyoom', KEY, ({ db }, args) => {
    const list = db.get(args[1], List);
    if (!list) throw NO_SUCH_KEY;
    list.set(toIndex(list, args[2]) ?? fail('index out of range'), args[3]);
    db.changed(args[1], 'list', 'lset');
    return OK;
  }),
  command('linsert', 5, 'write denyoom', KEY, (session, args) => {
    const { db } = session;
    const side = toKeyword(args[2], 'before', 'after');
    const list = db.get(args[1], List);
    if (!list) return 0;
    let index = 0;
    while (index < list.size && list.at(index) !== args[3]) index++;
    if (index === list.size) return -1;
    requireRoomToGrow(session, list, 1);
    list.insert(side === 'after' ? index + 1 : index, args[4]);
    db.changed(args[1], 'list', 'linsert');
    return list.size;
  }),
  command('lrem', 4, 'write', KEY, ({ db }, args) => {
    const count = toNegatable(args[2]);
    const list = db.get(args[1], List);
    if (!list) return 0;
    const removed = list.remove(count < 0 ? 'right' : 'left', args[3], Math.abs(count) || Infinity);
    if (removed > 0) db.shrunk(args[1], list, 'lrem');
    return removed;
  }),
  command('ltrim', 4, 'write', KEY, ({ db }, args) => {
    const [start, stop] = [toInteger(args[2]), toInteger(args[3])];
    const list = db.get(args[1], List);
    if (!list) return OK;
    const [from, to] = clampRange(start, stop, list.size);
    while (list.size > to) list.pop('right');
    while (list.size > to - from) list.pop('left');
    db.shrunk(args[1], list, 'ltrim');
    return OK;
  }),
];
