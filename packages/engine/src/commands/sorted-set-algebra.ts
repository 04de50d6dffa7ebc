import type { Command, Session } from '../execution/session';
import { type Reply, SYNTAX_ERROR, WRONG_TYPE } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { MemberSet } from '../values/member-set';
import { type Scored, SortedSet } from '../values/sorted-set';
import { fail, Options, toAtLeast, toDouble, toInteger, toKeyword } from './arguments';
import { pairs, requireRoom, storeResult } from './collections';
import { command, countedKeys, KEY } from './define';
import { difference, intersection, largestResult, type Operation } from './sets';
import { storable, withScore } from './sorted-sets';

type Aggregate = 'sum' | 'min' | 'max' | 'count';

interface Input {
  members: MemberSet | SortedSet;
  weight: number;
}

const scoreIn = ({ members }: Input, key: string): number =>
  members instanceof SortedSet ? (members.get(key)?.score as number) : 1;

/** Infinity times zero, and infinities of both signs added, count as zero. */
const orZero = (score: number): number => (Number.isNaN(score) ? 0 : score);

function combine(operation: Operation, inputs: Input[], aggregate: Aggregate): Scored[] {
  const tables = inputs.map((input) => input.members);
  if (operation === 'diff') {
    return difference(tables).map((key) => ({ key, score: scoreIn(inputs[0] as Input, key) }));
  }
  const common = operation === 'inter' ? intersection(tables) : undefined;
  const scores = new Map<string, number>();
  // Smallest first, as in Redis: the order of the additions decides how they round.
  for (const input of inputs.toSorted((a, b) => a.members.size - b.members.size)) {
    for (const key of common ?? input.members.keys()) {
      const weighted = input.weight * (aggregate === 'count' ? 1 : scoreIn(input, key));
      const score = common ? weighted : orZero(weighted);
      const total = scores.get(key);
      if (total === undefined) scores.set(key, orZero(score));
      else if (aggregate === 'sum' || aggregate === 'count') scores.set(key, orZero(total + score));
      else if (aggregate === 'min' ? score < total : score > total) scores.set(key, score);
    }
  }
  return Array.from(scores, ([key, score]) => ({ key, score }));
}

function run(session: Session, args: Args, operation: Operation, output: 'reply' | 'store' | 'count'): Reply {
  const start = output === 'store' ? 3 : 2;
  const count = toInteger(args[start - 1] as string);
  if (count < 1) fail(`at least 1 input key is needed for '${args[0].toLowerCase()}' command`);
  if (start + count > args.length) throw SYNTAX_ERROR;
  const inputs = args.slice(start, start + count).map((key): Input => {
    const members = session.db.find(key)?.value ?? new MemberSet();
    if (members instanceof MemberSet || members instanceof SortedSet) return { members, weight: 1 };
    throw WRONG_TYPE;
  });

  const isWeighted = operation !== 'diff' && output !== 'count';
  let aggregate: Aggregate = 'sum';
  let withScores = false;
  let limit = 0;
  for (const options = new Options(args, start + count); options.remaining > 0; ) {
    const word = options.word();
    if (word === 'weights' && isWeighted && options.remaining >= count) {
      for (const input of inputs) input.weight = toDouble(options.value(), 'weight value is not a float');
    } else if (word === 'aggregate' && isWeighted)
      aggregate = toKeyword(options.value(), 'sum', 'min', 'max', 'count');
    else if (word === 'withscores' && output === 'reply') withScores = true;
    else if (word === 'limit' && output === 'count')
      limit = toAtLeast(options.value(), 0, "LIMIT can't be negative");
    else throw SYNTAX_ERROR;
  }

  const tables = inputs.map((input) => input.members);
  if (output === 'count') return intersection(tables, limit).length;
  requireRoom(session, largestResult(operation, tables), 'built');
  const found = combine(operation, inputs, aggregate);
  const result = SortedSet.of(
    output === 'store' ? found.map(({ key, score }) => ({ key, score: storable(score) })) : found,
  );
  if (output === 'store') return storeResult(session, args[1], result, `z${operation}store`);
  return withScores ? pairs(session, result.slice(), withScore) : result.slice().map((member) => member.key);
}

export const sortedSetAlgebraCommands: Command[] = [
  ...(['union', 'inter', 'diff'] as const).flatMap((operation) => [
    command(`z${operation}`, -3, 'readonly', countedKeys(1), (session, args) =>
      run(session, args, operation, 'reply'),
    ),
    command(`z${operation}store`, -4, 'write denyoom', countedKeys(2, KEY), (session, args) =>
      run(session, args, operation, 'store'),
    ),
  ]),
  command('zintercard', -3, 'readonly', countedKeys(1), (session, args) =>
    run(session, args, 'inter', 'count'),
  ),
];
