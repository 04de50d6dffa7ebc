import type { Argument } from '../resp/types';

type Args = readonly Argument[];

const textOf = (arg: Argument | undefined): string =>
  arg === undefined || typeof arg === 'string' ? (arg ?? '') : Buffer.from(arg).toString();

/** Zero means for ever. A time that the server will refuse does not block. */
function duration(arg: Argument | undefined, unit: number): number {
  const time = Number(textOf(arg));
  return time === 0 ? Number.POSITIVE_INFINITY : time > 0 ? time * unit : 0;
}

function blockOption(args: Args): number {
  for (let at = 0; at < args.length; at++) {
    const word = textOf(args[at]).toUpperCase();
    if (word === 'STREAMS') break;
    if (word === 'BLOCK') return duration(args[at + 1], 1);
    // A group or consumer may be named "block".
    if (word === 'GROUP') at += 2;
  }
  return 0;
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
