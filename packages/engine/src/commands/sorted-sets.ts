import type { Command, Session } from '../execution/session';
import { arityError, double, formatDouble, NULL_ARRAY, type Reply, SYNTAX_ERROR } from '../protocol/reply';
import type { Block } from '../state/blocking';
import type { Args } from '../state/command-spec';
import { type Scored, SortedSet } from '../values/sorted-set';
import type { Row } from '../values/table';
import { fail, toCount, toDouble, toKeyword, toTimeout } from './arguments';
import { countArgs, firstExisting, pairs, parseMultiPop, requireRoom } from './collections';
import { command, countedKeys, KEY } from './define';
import { randomElements } from './random-picks';
import { scanCollection } from './scanning';

type Side = 'min' | 'max';

export const withScore = ({ key, score }: Scored): [Reply, Reply] => [key, double(score)];

/** Redis stores the whole scores of a small set as integers, which have no negative zero. */
export const storable = (score: number): number => (score === 0 ? 0 : score);

const scoreOf = (member: Scored | undefined): Reply => (member ? double(member.score) : null);

type AddFlags = Record<'nx' | 'xx' | 'gt' | 'lt' | 'ch' | 'incr', boolean>;

const ADD_FLAG = /^(?:nx|xx|gt|lt|ch|incr)$/i;

export function addMembers({ db }: Session, args: Args, incr: boolean): Reply {
  const flags: AddFlags = { nx: false, xx: false, gt: false, lt: false, ch: false, incr };
  let start = 2;
  for (; start < args.length && ADD_FLAG.test(args[start] as string); start++) {
    flags[(args[start] as string).toLowerCase() as keyof AddFlags] = true;
  }
  const { nx, xx, gt, lt } = flags;
  if (start === args.length || (args.length - start) % 2 !== 0) throw SYNTAX_ERROR;
  if (nx && xx) fail('XX and NX options at the same time are not compatible');
  if ((nx && (gt || lt)) || (gt && lt)) fail('GT, LT, and/or NX options at the same time are not compatible');
  if (flags.incr && args.length - start > 2) fail('INCR option supports a single increment-element pair');
  const scores: number[] = [];
  for (let i = start; i < args.length; i += 2) scores.push(toDouble(args[i] as string));

  const members = xx ? db.get(args[1], SortedSet) : db.obtain(args[1], SortedSet);
  let added = 0;
  let updated = 0;
  let result: number | undefined;
  for (let i = 0; members && i < scores.length; i++) {
    const key = args[start + 2 * i + 1] as string;
    const current = members.get(key)?.score;
    let score = scores[i] as number;
    if (current === undefined ? xx : nx) continue;
    if (current !== undefined) {
      if (flags.incr) score += current;
      if (Number.isNaN(score)) fail('resulting score is not a number (NaN)');
      if ((gt && score <= current) || (lt && score >= current)) continue;
    }
    result = score;
    if (score === current) continue;
    members.set(key, storable(score));
    if (current === undefined) added++;
    else updated++;
  }
  if (added + updated > 0) db.changed(args[1], 'zset', flags.incr ? 'zincr' : 'zadd');
  if (flags.incr) return result === undefined ? null : double(result);
  return flags.ch ? added + updated : added;
}

function take(session: Session, key: string, members: SortedSet, side: Side, count: number): Scored[] {
  const { db, journal } = session;
  const { size } = members;
  requireRoom(session, Math.min(count, size), 'built');
  const taken = side === 'min' ? members.slice(0, count) : members.slice(Math.max(size - count, 0)).reverse();
  if (taken.length === 0) return taken;
  for (const member of taken) members.delete(member.key);
  db.shrunk(key, members, `zpop${side}`);
  journal?.state(db, [`ZPOP${side.toUpperCase()}`, key, String(taken.length)]);
  return taken;
}

const waitFor = (session: Session, keys: readonly string[], timeout: number): Reply | Block =>
  session.block({ keys, type: 'zset', timeout, timeoutReply: NULL_ARRAY });

const pops = (side: Side): Command[] => [
  command(`zpop${side}`, -2, 'write fast', KEY, (session, args) => {
    if (args.length > 3) throw SYNTAX_ERROR;
    const count = args.length === 3 ? toCount(args[2]) : 1;
    const members = session.db.get(args[1], SortedSet);
    const taken = members ? take(session, args[1], members, side, count) : [];
    return args.length === 3 ? pairs(session, taken, withScore) : taken.flatMap(withScore);
  }),
  command(`bzpop${side}`, -3, 'write blocking fast', [1, -2, 1], (session, args) => {
    const keys = args.slice(1, -1);
    const timeout = toTimeout(session, args.at(-1) as string);
    const found = firstExisting(session, keys, SortedSet);
    if (!found) return waitFor(session, keys, timeout);
    return [found[0], ...take(session, ...found, side, 1).flatMap(withScore)];
  }),
];

function multiPop(session: Session, args: Args, blocking: boolean): Reply | Block {
  const { keys, side, count } = parseMultiPop(args, blocking ? 2 : 1, 'min', 'max');
  const timeout = blocking ? toTimeout(session, args[1]) : 0;
  const found = firstExisting(session, keys, SortedSet);
  if (found) return [found[0], take(session, ...found, side, count).map(withScore)];
  return blocking ? waitFor(session, keys, timeout) : NULL_ARRAY;
}

const rank = (name: string, reverse: boolean): Command =>
  command(name, -3, 'readonly fast', KEY, ({ db }, args) => {
    if (args.length > 4) throw arityError(name);
    const wantsScore = args.length === 4 && toKeyword(args[3], 'withscore');
    const members = db.get(args[1], SortedSet);
    const member = members?.get(args[2]);
    if (!members || !member) return wantsScore ? NULL_ARRAY : null;
    const position = reverse ? members.size - 1 - members.rank(member) : members.rank(member);
    return wantsScore ? [position, double(member.score)] : position;
  });

export const sortedSetCommands: Command[] = [
  command('zadd', -4, 'write denyoom fast', KEY, (session, args) => addMembers(session, args, false)),
  command('zincrby', 4, 'write denyoom fast', KEY, (session, args) => addMembers(session, args, true)),
  command('zrem', -3, 'write fast', KEY, ({ db }, args) => {
    const members = db.get(args[1], SortedSet);
    const removed = countArgs(args, 2, (key) => members?.delete(key));
    if (members && removed > 0) db.shrunk(args[1], members, 'zrem');
    return removed;
  }),
  command('zcard', 2, 'readonly fast', KEY, ({ db }, args) => db.get(args[1], SortedSet)?.size ?? 0),
  command('zscore', 3, 'readonly fast', KEY, ({ db }, args) =>
    scoreOf(db.get(args[1], SortedSet)?.get(args[2])),
  ),
  command('zmscore', -3, 'readonly fast', KEY, ({ db }, args) => {
    const members = db.get(args[1], SortedSet);
    return args.slice(2).map((key) => scoreOf(members?.get(key)));
  }),
  rank('zrank', false),
  rank('zrevrank', true),
  ...pops('min'),
  ...pops('max'),
  command('zmpop', -4, 'write', countedKeys(1), (session, args) => multiPop(session, args, false)),
  command('bzmpop', -5, 'write blocking', countedKeys(2), (session, args) => multiPop(session, args, true)),
  command('zrandmember', -2, 'readonly', KEY, (session, args) =>
    randomElements(session, args, 'withscores', () => session.db.get(args[1], SortedSet), withScore),
  ),
  command('zscan', -3, 'readonly', KEY, (session, args) =>
    scanCollection<Row & Scored, SortedSet>(
      session,
      args,
      () => session.db.get(args[1], SortedSet),
      (members) => members.slice() as (Row & Scored)[],
      (member) => formatDouble(member.score),
    ),
  ),
];
