import type { Argument } from '../resp/types';
import { keysBetween } from './key-finders';
import { streamsAt, wordOf } from './words';

/** How many milliseconds the server may hold a call; 0 when it will not block. */
export type BlockingTime = (args: readonly Argument[]) => number;

/** Zero means for ever. A time that the server will refuse does not block. */
function duration(arg: Argument | undefined, unit: number): number {
  const time = Number(wordOf(arg));
  return time === 0 ? Number.POSITIVE_INFINITY : time > 0 ? time * unit : 0;
}

export const secondsLast: BlockingTime = (args) => duration(args[args.length - 1], 1000);
export const secondsFirst: BlockingTime = (args) => duration(args[0], 1000);
/** For a blocking command whose timeout argument is not known. */
export const anyTime: BlockingTime = () => Number.POSITIVE_INFINITY;

export const blockOption: BlockingTime = (args) => {
  let time = 0;
  for (let at = 0, end = streamsAt(args); at < end; at++) {
    const word = wordOf(args[at]);
    if (word === 'BLOCK') time = duration(args[at + 1], 1);
    // A group or consumer may be named "block".
    else if (word === 'GROUP') at += 2;
  }
  return time;
};

/** The traits of a command that takes keys and then a timeout in seconds. */
export const waitsOnKeys = { keys: keysBetween(0, -2), blockingTime: secondsLast };
