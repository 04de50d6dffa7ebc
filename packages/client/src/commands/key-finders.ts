import { exists, getKeyIndexes, hasFlag } from '@ioredis/commands';
import type { Argument } from '../resp/types';
import { forEachSortOption, streamsAt, wordOf } from './words';

/** Where a command's keys are among its arguments. Never past the end, however short the call. */
export type KeyFinder = (args: readonly Argument[]) => readonly number[];

const NONE: readonly number[] = [];
const FIRST: readonly number[] = [0];

const firstOnly: KeyFinder = (args) => (args.length > 0 ? FIRST : NONE);

function addRange(
  positions: number[],
  args: readonly Argument[],
  from: number,
  end: number,
  step = 1,
): number[] {
  for (let at = from; at < end && at < args.length; at += step) positions.push(at);
  return positions;
}

function countedAt(position: number, { step = 1, afterDestination = false } = {}): KeyFinder {
  return (args) => {
    const end = position + 1 + Number(wordOf(args[position])) * step;
    return addRange(afterDestination ? [...firstOnly(args)] : [], args, position + 1, end, step);
  };
}

const streams: KeyFinder = (args) => {
  const first = streamsAt(args) + 1;
  return first === 0 ? NONE : addRange([], args, first, first + Math.floor((args.length - first) / 2));
};

const sort: KeyFinder = (args) => {
  const positions = [...firstOnly(args)];
  forEachSortOption(args, (word, at) => {
    if (word === 'STORE') positions.push(at);
  });
  return positions;
};

function radiusWithOptionsAt(from: number): KeyFinder {
  return (args) => {
    const positions = [...firstOnly(args)];
    for (let at = from; at < args.length - 1; at++) {
      const word = wordOf(args[at]);
      if (word === 'STORE' || word === 'STOREDIST') positions.push(++at);
    }
    return positions;
  };
}

const migrate: KeyFinder = (args) => {
  for (let at = 5; at < args.length; at++) {
    const word = wordOf(args[at]);
    if (word === 'KEYS') return addRange([], args, at + 1, args.length);
    if (word === 'AUTH') at += 1;
    else if (word === 'AUTH2') at += 2;
  }
  return addRange([], args, 2, 3);
};

const each = (ids: string, finder: KeyFinder): [string, KeyFinder][] =>
  ids.split(' ').map((id) => [id, finder]);

/**
 * Commands that the table lacks, and those whose keys move. For these it takes SORT's patterns for keys,
 * is misled by names that spell an option, and overflows the stack on a long list of keys.
 */
const FINDERS = new Map([
  ...each('lmpop sintercard zdiff zinter zintercard zmpop zunion', countedAt(0)),
  ...each('blmpop bzmpop eval eval_ro evalsha evalsha_ro fcall fcall_ro', countedAt(1)),
  ...each('zdiffstore zinterstore zunionstore', countedAt(1, { afterDestination: true })),
  ...each('msetex', countedAt(0, { step: 2 })),
  ...each('xread xreadgroup', streams),
  ...each('sort', sort),
  ...each('georadius', radiusWithOptionsAt(5)),
  ...each('georadiusbymember', radiusWithOptionsAt(4)),
  ...each('migrate', migrate),
  ...each('sort_ro delifeq', firstOnly),
  ...each(
    'vadd vcard vdim vemb vgetattr vinfo vismember vlinks vrandmember vrange vrem vsetattr vsim',
    firstOnly,
  ),
]);

/** Longer than the fixed part of any command. */
const PROBE = new Array<string>(8).fill('');

export function keyFinderFor(id: string): KeyFinder | undefined {
  const finder = FINDERS.get(id);
  if (finder !== undefined || !exists(id)) return finder;
  if (!hasFlag(id, 'movablekeys') && getKeyIndexes(id, PROBE).join() === '0') return firstOnly;
  return (args) => {
    const positions = getKeyIndexes(id, args as (string | Buffer)[]);
    // The table trusts the argument count; a call that is too short is the server's to refuse.
    while ((positions.at(-1) ?? -1) >= args.length) positions.pop();
    return positions;
  };
}
