import type { Command, Session } from '../execution/session';
import { SYNTAX_ERROR, set } from '../protocol/reply';
import { MemberSet } from '../values/member-set';
import type { Row, Table } from '../values/table';
import { fail, Options, toAtLeast, toCount, toKeyword, toNegatable } from './arguments';
import { countArgs, requireRoom, storeResult, totalSize } from './collections';
import { ALL_KEYS, command, countedKeys, KEY, TWO_KEYS } from './define';
import { pickRandom } from './random-picks';
import { scanCollection } from './scanning';

type Members = Table<Row>;

const EMPTY = new MemberSet();

const setsAt = ({ db }: Session, keys: string[]): MemberSet[] =>
  keys.map((key) => db.get(key, MemberSet) ?? EMPTY);

export function intersection(sets: Members[], limit = 0): string[] {
  const [smallest = EMPTY, ...others] = sets.toSorted((a, b) => a.size - b.size);
  const common: string[] = [];
  for (let slot = 0; slot < smallest.size; slot++) {
    const { key } = smallest.at(slot);
    if (others.every((other) => other.has(key)) && common.push(key) === limit) break;
  }
  return common;
}

export function difference([first = EMPTY, ...others]: Members[]): string[] {
  // Whichever is less work: asking every other set about each member, or striking out all of theirs.
  if (first.size * others.length <= first.size + totalSize(others)) {
    return first.keys().filter((key) => !others.some((other) => other.has(key)));
  }
  const left = new Set(first.keys());
  for (const other of others) for (const { key } of other.rows()) left.delete(key);
  return [...left];
}

export type Operation = 'union' | 'inter' | 'diff';

/** The most members that an operation gathers. */
export function largestResult(operation: Operation, sets: Members[]): number {
  if (operation === 'union') return totalSize(sets);
  if (operation === 'diff') return sets[0]?.size ?? 0;
  return sets.reduce((least, { size }) => Math.min(least, size), Infinity);
}

function algebra(operation: Operation, combine: (sets: Members[]) => string[]): Command[] {
  const resultOf = (session: Session, keys: string[]): MemberSet => {
    const sets = setsAt(session, keys);
    requireRoom(session, largestResult(operation, sets), 'built');
    return MemberSet.of(combine(sets));
  };
  return [
    command(`s${operation}`, -2, 'readonly', ALL_KEYS, (session, args) =>
      set(resultOf(session, args.slice(1)).members()),
    ),
    command(`s${operation}store`, -3, 'write denyoom', ALL_KEYS, (session, args) =>
      storeResult(session, args[1], resultOf(session, args.slice(2)), `s${operation}store`),
    ),
  ];
}

export const setCommands: Command[] = [
  command('sadd', -3, 'write denyoom fast', KEY, ({ db }, args) => {
    const members = db.obtain(args[1], MemberSet);
    const added = countArgs(args, 2, (member) => members.add(member));
    if (added > 0) db.changed(args[1], 'set', 'sadd');
    return added;
  }),
  command('srem', -3, 'write fast', KEY, ({ db }, args) => {
    const members = db.get(args[1], MemberSet) ?? EMPTY;
    const removed = countArgs(args, 2, (member) => members.delete(member));
    if (removed > 0) db.shrunk(args[1], members, 'srem');
    return removed;
  }),
  command('smove', 4, 'write fast', TWO_KEYS, ({ db }, args) => {
    const source = db.get(args[1], MemberSet);
    if (!source) return 0;
    if (db.get(args[2], MemberSet) === source) return Number(source.has(args[3]));
    if (!source.delete(args[3])) return 0;
    db.shrunk(args[1], source, 'srem');
    if (db.obtain(args[2], MemberSet).add(args[3])) db.changed(args[2], 'set', 'sadd');
    return 1;
  }),
  command('scard', 2, 'readonly fast', KEY, ({ db }, args) => db.get(args[1], MemberSet)?.size ?? 0),
  command('smembers', 2, 'readonly', KEY, (session, args) => {
    const members = session.db.get(args[1], MemberSet) ?? EMPTY;
    requireRoom(session, members.size, 'listed');
    return set(members.members());
  }),
  command('sismember', 3, 'readonly fast', KEY, ({ db }, args) =>
    db.get(args[1], MemberSet)?.has(args[2]) ? 1 : 0,
  ),
  command('smismember', -3, 'readonly fast', KEY, ({ db }, args) => {
    const members = db.get(args[1], MemberSet);
    return args.slice(2).map((member) => (members?.has(member) ? 1 : 0));
  }),
  command('spop', -2, 'write fast', KEY, (session, args) => {
    if (args.length > 3) throw SYNTAX_ERROR;
    const { db, journal } = session;
    const count = args.length === 3 ? toCount(args[2]) : 1;
    const members = db.get(args[1], MemberSet) ?? EMPTY;
    const popped = pickRandom(session, members, count).map((row) => row.key);
    for (const member of popped) members.delete(member);
    if (popped.length > 0) {
      db.shrunk(args[1], members, 'spop');
      journal?.state(db, ['SREM', args[1], ...popped]);
    }
    return args.length === 3 ? set(popped) : (popped[0] ?? null);
  }),
  command('srandmember', -2, 'readonly', KEY, (session, args) => {
    if (args.length > 3) throw SYNTAX_ERROR;
    if (args.length === 2) return session.db.get(args[1], MemberSet)?.random()?.key ?? null;
    const count = toNegatable(args[2]);
    return pickRandom(session, session.db.get(args[1], MemberSet), count).map((row) => row.key);
  }),
  command('sscan', -3, 'readonly', KEY, (session, args) =>
    scanCollection<Row, MemberSet>(
      session,
      args,
      () => session.db.get(args[1], MemberSet),
      (members) => members.members().map((key) => members.get(key) as Row),
    ),
  ),
  ...algebra('inter', intersection),
  ...algebra('diff', difference),
  ...algebra('union', (sets) => sets.flatMap((each) => each.keys())),
  command('sintercard', -3, 'readonly', countedKeys(1), (session, args) => {
    const end = 2 + toAtLeast(args[1], 1, 'numkeys should be greater than 0');
    if (end > args.length) fail("Number of keys can't be greater than number of args");
    let limit = 0;
    for (const options = new Options(args, end); options.remaining > 0; ) {
      toKeyword(options.value(), 'limit');
      limit = toAtLeast(options.value(), 0, "LIMIT can't be negative");
    }
    return intersection(setsAt(session, args.slice(2, end)), limit).length;
  }),
];
