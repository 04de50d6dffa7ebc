import type { Argument } from '../resp/types';
import { wordOf } from './words';

/** Where a command's keys are among its arguments, a subcommand included. Never past the end of a short call. */
export type KeyFinder = (args: readonly Argument[]) => readonly number[];

const NONE: readonly number[] = [];

export const noKeys: KeyFinder = () => NONE;

export function keyAt(position: number): KeyFinder {
  const found = [position];
  return (args) => (args.length > position ? found : NONE);
}

/** Every `step`th position from `from` up to, and not including, `end`. */
export function positionsIn(args: readonly Argument[], from: number, end: number, step = 1): number[] {
  const positions: number[] = [];
  for (let at = from; at < end && at < args.length; at += step) positions.push(at);
  return positions;
}

/** Keys from `first` to `last`. A negative `last` counts from the end, where -1 is the last argument. */
export function keysBetween(first: number, last = -1, step = 1): KeyFinder {
  return (args) => positionsIn(args, first, (last < 0 ? args.length + last : last) + 1, step);
}

/** As many keys as the argument at `position` says, right after it. */
export function keysCountedAt(position: number, step = 1): KeyFinder {
  return (args) =>
    positionsIn(args, position + 1, position + 1 + Number(wordOf(args[position])) * step, step);
}

export function keysOfAll(...finders: KeyFinder[]): KeyFinder {
  return (args) => finders.flatMap((find) => find(args));
}

export const firstKey = keyAt(0);
export const firstTwoKeys = keysBetween(0, 1);
export const allKeys = keysBetween(0);
