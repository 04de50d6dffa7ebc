import { MAX_ARGUMENTS } from '../../atomic-limits';
import type { Command } from '../../commands/command';
import { toArgument } from '../../commands/prepare';
import { UsageError } from '../../errors';
import { checkOptions, type Rules } from '../../options-check';
import type { Argument } from '../../resp/types';
import { encode, OP } from './instructions';

type Exact = string | number | bigint | Uint8Array | null;

/** What a reply must be, where one value will not do. A reply that is null or no number is outside any range. */
export interface Bounds {
  /** The lowest number allowed. */
  min?: number | bigint;
  /** The highest number allowed. */
  max?: number | bigint;
  /** A value that the reply must not be. */
  not?: Exact;
}

/** What `expect` takes after a command that gives `Reply`. In a list, `undefined` accepts any item. */
export type Expectation<Reply = unknown> = unknown extends Reply
  ? Exact | Bounds | readonly (Exact | Bounds | undefined)[]
  : [Reply] extends [Exact]
    ? Exact | Bounds
    : [Reply] extends [readonly Exact[]]
      ? readonly (Exact | Bounds | undefined)[] | { not: null }
      : [Reply] extends [{ seconds: number; microseconds: number }]
        ? Omit<Bounds, 'not'>
        : null | { not: null };

/** Instructions for the commit script, with their arguments. */
export interface Instructions {
  codes: string;
  readonly args: Argument[];
}

const isNumber = (value: unknown): value is number | bigint =>
  typeof value === 'bigint' || (typeof value === 'number' && !Number.isNaN(value));

const RULES: Rules<Bounds> = {
  min: [isNumber, 'a number or a bigint'],
  max: [isNumber, 'a number or a bigint'],
  not: [(value) => value === null || toArgument(value) !== undefined, 'a string, number, Buffer or null'],
};

function add(checks: Instructions, op: number, position: number, value?: unknown): void {
  checks.codes += encode(op, position);
  if (value !== undefined) checks.args.push(toArgument(value) as Argument);
}

function addBounds(checks: Instructions, position: number, bounds: Bounds): void {
  checkOptions('expect()', bounds, RULES);
  const { min, max, not } = bounds;
  const given = (min === undefined ? 0 : 1) + (max === undefined ? 0 : 1) + (not === undefined ? 0 : 1);
  // A bound that is undefined by mistake would be a guard that is silently off.
  if (given === 0 || given < Object.keys(bounds).length) {
    throw new UsageError('expect() needs min, max or not, and none of them may be undefined.');
  }
  if (min !== undefined) add(checks, OP.min, position, min);
  if (max !== undefined) add(checks, OP.max, position, max);
  if (not === null) add(checks, OP.notNull, position);
  else if (not !== undefined) add(checks, isNumber(not) ? OP.otherNumber : OP.differs, position, not);
}

function addCheck(checks: Instructions, position: number, expected: unknown): void {
  if (expected === null) {
    add(checks, OP.isNull, position);
  } else if (isNumber(expected)) {
    add(checks, OP.min, position, expected);
    add(checks, OP.max, position, expected);
  } else if (typeof expected === 'string' || ArrayBuffer.isView(expected)) {
    add(checks, OP.equals, position, expected);
  } else if (typeof expected === 'object' && !Array.isArray(expected)) {
    addBounds(checks, position, expected);
  } else {
    const hint = typeof expected === 'boolean' ? ' Redis answers yes and no with 1 and 0.' : '';
    throw new UsageError(
      `expect() takes a string, number, Buffer, null or { min, max, not }, but got ${expected}.${hint}`,
    );
  }
}

/** Adds the checks that hold when the reply of `command` is as `expected`. */
export function addExpectation(checks: Instructions, command: Command, expected: unknown): void {
  if (!Array.isArray(expected)) {
    if (command.id === 'time' && checks.codes === '') add(checks, OP.milliseconds, 0);
    addCheck(checks, 0, expected);
    return;
  }
  if (expected.length > MAX_ARGUMENTS) throw new UsageError(`expect() takes up to ${MAX_ARGUMENTS} items.`);
  add(checks, OP.length, expected.length);
  if (expected.findIndex((item) => item !== null) < 0) {
    add(checks, OP.allNull, 0);
    return;
  }
  for (let at = 0; at < expected.length; at++) {
    if (expected[at] !== undefined) addCheck(checks, at + 1, expected[at]);
  }
}
