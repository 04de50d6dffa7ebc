import type { Argument } from '../resp/types';
import { streamsAt, wordOf } from './words';

type Args = readonly Argument[];

/** Zero means for ever. A time that the server will refuse does not block. */
function duration(arg: Argument | undefined, unit: number): number {
  const time = Number(wordOf(arg));
  return time === 0 ? Number.POSITIVE_INFINITY : time > 0 ? time * unit : 0;
}

function blockOption(args: Args): number {
  let time = 0;
  for (let at = 0, end = streamsAt(args); at < end; at++) {
    const word = wordOf(args[at]);
    if (word === 'BLOCK') time = duration(args[at + 1], 1);
    // A group or consumer may be named "block".
    else if (word === 'GROUP') at += 2;
  }
  return time;
}

const secondsLast = (args: Args): number => duration(args[args.length - 1], 1000);
const secondsFirst = (args: Args): number => duration(args[0], 1000);

/** How many milliseconds the server may hold a call; 0 when it will not block. */
export type BlockingTime = (args: Args) => number;

export const BLOCKING: ReadonlyMap<string, BlockingTime> = new Map([
  ['blpop', secondsLast],
  ['brpop', secondsLast],
  ['blmove', secondsLast],
  ['brpoplpush', secondsLast],
  ['bzpopmin', secondsLast],
  ['bzpopmax', secondsLast],
  ['blmpop', secondsFirst],
  ['bzmpop', secondsFirst],
  ['xread', blockOption],
  ['xreadgroup', blockOption],
]);
