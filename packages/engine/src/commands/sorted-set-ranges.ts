import type { Command, Session } from '../execution/session';
import { type Reply, SYNTAX_ERROR } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { parseDouble } from '../values/float';
import { type Scored, SortedSet } from '../values/sorted-set';
import { clampRange, fail, Options, toInteger } from './arguments';
import { pairs, requireRoom, storeResult } from './collections';
import { command, KEY, TWO_KEYS } from './define';
import { withScore } from './sorted-sets';

type By = 'rank' | 'score' | 'lex';

/** Every kind of range comes down to the ranks of a slice. */
type Range = (members: SortedSet) => [start: number, end: number];

/** A test for the members that lie before a bound: below the range for a minimum, up to its end for a maximum. */
function parseBound(by: By, text: string, isMax: boolean): (member: Scored) => boolean {
  const takesEqual = text.startsWith('(') !== isMax;
  if (by === 'score') {
    const bound = parseDouble(text.replace(/^\(/, ''), true) ?? fail('min or max is not a float');
    return ({ score }) => (takesEqual ? score <= bound : score < bound);
  }
  if (text === '-' || text === '+') return () => text === '+';
  if (text[0] !== '(' && text[0] !== '[') fail('min or max not valid string range item');
  const bound = text.slice(1);
  return ({ key }) => (takesEqual ? key <= bound : key < bound);
}

function parseRange(by: By, from: string, to: string, reverse = false): Range {
  if (by === 'rank') {
    const [first, last] = [toInteger(from), toInteger(to)];
    return ({ size }) => {
      const [start, end] = clampRange(first, last, size);
      return reverse ? [size - end, size - start] : [start, end];
    };
  }
  const isBelow = parseBound(by, reverse ? to : from, false);
  const isWithin = parseBound(by, reverse ? from : to, true);
  return (members) => {
    const start = members.countWhile(isBelow);
    return [start, Math.max(start, members.countWhile(isWithin))];
  };
}

interface Form {
  by?: By;
  reverse?: boolean;
  stores?: boolean;
}

/** `form` holds what the command's name decides. The options may set only what it leaves undefined. */
function range(session: Session, args: Args, form: Form): Reply {
  const source = form.stores ? 2 : 1;
  let { by, reverse } = form;
  let withScores = false;
  let offset = 0;
  let limit = -1;
  for (const options = new Options(args, source + 3); options.remaining > 0; ) {
    const word = options.word();
    if (word === 'withscores' && !form.stores) withScores = true;
    else if (word === 'limit' && options.remaining >= 2)
      [offset, limit] = [toInteger(options.value()), toInteger(options.value())];
    else if (word === 'rev' && reverse === undefined) reverse = true;
    else if ((word === 'byscore' || word === 'bylex') && !by) by = word.slice(2) as By;
    else throw SYNTAX_ERROR;
  }
  by ??= 'rank';
  if (by === 'rank' && limit !== -1) {
    fail('syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX');
  }
  if (by === 'lex' && withScores) fail('syntax error, WITHSCORES not supported in combination with BYLEX');
  if (by === 'rank') offset = 0;

  const locate = parseRange(by, args[source + 1] as string, args[source + 2] as string, reverse);
  const members = session.db.get(args[source], SortedSet);
  let found: Scored[] = [];
  if (members && offset >= 0) {
    const [start, end] = locate(members);
    const count = Math.min(end - start - offset, limit < 0 ? Infinity : limit);
    requireRoom(session, Math.max(count, 0), withScores || form.stores ? 'built' : 'listed');
    found = reverse
      ? members.slice(end - offset - count, end - offset).reverse()
      : members.slice(start + offset, start + offset + count);
  }
  if (form.stores) return storeResult(session, args[1], SortedSet.of(found), 'zrangestore');
  return withScores ? pairs(session, found, withScore) : found.map((member) => member.key);
}

const reader = (name: string, form: Form): Command =>
  command(name, -4, 'readonly', KEY, (session, args) => range(session, args, form));

const counter = (name: string, by: By): Command =>
  command(name, 4, 'readonly fast', KEY, ({ db }, args) => {
    const locate = parseRange(by, args[2], args[3]);
    const members = db.get(args[1], SortedSet);
    const [start, end] = members ? locate(members) : [0, 0];
    return end - start;
  });

const remover = (by: By): Command =>
  command(`zremrangeby${by}`, 4, 'write', KEY, ({ db }, args) => {
    const locate = parseRange(by, args[2], args[3]);
    const members = db.get(args[1], SortedSet);
    if (!members) return 0;
    const found = members.slice(...locate(members));
    for (const { key } of found) members.delete(key);
    if (found.length > 0) db.shrunk(args[1], members, `zremrangeby${by}`);
    return found.length;
  });

export const sortedSetRangeCommands: Command[] = [
  reader('zrange', {}),
  reader('zrevrange', { by: 'rank', reverse: true }),
  reader('zrangebyscore', { by: 'score', reverse: false }),
  reader('zrevrangebyscore', { by: 'score', reverse: true }),
  reader('zrangebylex', { by: 'lex', reverse: false }),
  reader('zrevrangebylex', { by: 'lex', reverse: true }),
  command('zrangestore', -5, 'write denyoom', TWO_KEYS, (session, args) =>
    range(session, args, { stores: true }),
  ),
  counter('zcount', 'score'),
  counter('zlexcount', 'lex'),
  remover('rank'),
  remover('score'),
  remover('lex'),
];
