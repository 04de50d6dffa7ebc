import type { Session } from '../execution/session';
import type { Database } from '../keyspace/database';
import { cited, error, type ReplyError, SYNTAX_ERROR } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { LongDouble, parseDouble } from '../values/float';
import { add, fitsInt64, INT64_MAX, INT64_MIN, type Int64, narrow, parseInt64 } from '../values/int64';

const NOT_AN_INTEGER = 'value is not an integer or out of range';
const NOT_A_FLOAT = 'value is not a valid float';

export const INT32_MAX = 2 ** 31 - 1;
export const NO_SUCH_KEY = error('no such key');

/** Throws an ERR reply from within an expression. */
export function fail(message: string): never {
  throw error(message);
}

export const toInt64 = (text: string, message = NOT_AN_INTEGER): Int64 => parseInt64(text) ?? fail(message);

/** For indexes and counts, where rounding beyond 2^53 changes nothing. */
export const toInteger = (text: string, message?: string): number => Number(toInt64(text, message));

export function toRange(text: string, min: Int64, max: Int64 = INT64_MAX, message?: string): number {
  const value = toInt64(text, message);
  if (value < min || value > max)
    fail(message ?? `value is out of range, value must between ${min} and ${max}`);
  return Number(value);
}

export const toAtLeast = (text: string, min: number, message: string): number =>
  toRange(text, min, INT64_MAX, message);
export const toCount = (text: string): number =>
  toAtLeast(text, 0, 'value is out of range, must be positive');
export const toNegatable = (text: string): number => toRange(text, INT64_MIN + 1n);
export const toInt32 = (text: string, message?: string): number =>
  toRange(text, -INT32_MAX - 1, INT32_MAX, message);
export const toDouble = (text: string, message = NOT_A_FLOAT): number => parseDouble(text) ?? fail(message);
export const toLongDouble = (text: string, message = NOT_A_FLOAT): LongDouble =>
  LongDouble.parse(text) ?? fail(message);

export const databaseAt = (session: Session, index: number): Database =>
  session.server.keyspace.databases[index] ?? fail('DB index is out of range');

export function addInt64(value: Int64, increment: Int64): Int64 {
  const sum = add(value, increment);
  return fitsInt64(sum) ? sum : fail('increment or decrement would overflow');
}

export function addFloats(value: LongDouble, increment: LongDouble): string {
  const sum = value.plus(increment);
  if (!value.isFinite || !increment.isFinite || !sum.isFinite)
    fail('increment would produce NaN or Infinity');
  return sum.toString();
}

/** Turns an inclusive range, whose negative indexes count from the end, into the bounds of a slice. */
export function clampRange(start: number, stop: number, size: number): [start: number, end: number] {
  const from = Math.max(start < 0 ? size + start : start, 0);
  const to = Math.min((stop < 0 ? size + stop : stop) + 1, size);
  return from < to ? [from, to] : [0, 0];
}

export function toKeyword<T extends string>(text: string, ...choices: T[]): T {
  const word = text.toLowerCase() as T;
  if (!choices.includes(word)) throw SYNTAX_ERROR;
  return word;
}

export type ExpiryUnit = 'ex' | 'px' | 'exat' | 'pxat';

export const isExpiryUnit = (word: string): word is ExpiryUnit =>
  word === 'ex' || word === 'px' || word === 'exat' || word === 'pxat';

export const invalidExpiry = (args: Args): ReplyError =>
  error(`invalid expire time in '${args[0].toLowerCase()}' command`);

/** The absolute time in milliseconds that an amount in some unit stands for. */
export function toExpiryTime(session: Session, args: Args, unit: ExpiryUnit, amount: Int64): Int64 {
  let ms = amount;
  if (unit === 'ex' || unit === 'exat') {
    ms =
      typeof amount === 'number' && Math.abs(amount) < 9e12 ? amount * 1000 : narrow(BigInt(amount) * 1000n);
  }
  const time = unit === 'ex' || unit === 'px' ? add(ms, session.now) : ms;
  if (!fitsInt64(ms) || !fitsInt64(time)) throw invalidExpiry(args);
  return time;
}

function checkTimeout(session: Session, ms: Int64): number {
  if (ms < 0) fail('timeout is negative');
  if (!fitsInt64(add(ms, session.now))) fail('timeout is out of range');
  return Number(ms);
}

export const toTimeoutInMs = (session: Session, text: string): number =>
  checkTimeout(session, toInt64(text, 'timeout is not an integer or out of range'));

/** Reads a timeout given in seconds, and returns milliseconds. */
export function toTimeout(session: Session, text: string): number {
  const seconds =
    parseDouble(text) ?? Number(toLongDouble(text, 'timeout is not a float or out of range').toString());
  const ms = Math.ceil(seconds * 1000);
  return checkTimeout(
    session,
    Number.isSafeInteger(ms) ? ms : BigInt(Math.max(Math.min(ms, 2 ** 64), -(2 ** 64))),
  );
}

/** Walks the optional part of a request. */
export class Options {
  constructor(
    private readonly args: Args,
    public position: number,
  ) {}

  get remaining(): number {
    return this.args.length - this.position;
  }

  /** The argument last read, for quoting in an error. */
  get last(): string {
    return cited(this.args[this.position - 1] as string);
  }

  /** The next argument in lower case. Upper-casing would turn the byte 0xDF into "SS". */
  word(): string {
    return this.value().toLowerCase();
  }

  /** The next `count` arguments. */
  values(count: number): string[] {
    return Array.from({ length: count }, () => this.value());
  }

  value(): string {
    if (this.remaining <= 0) throw SYNTAX_ERROR;
    return this.args[this.position++] as string;
  }
}

export const subcommandError = (args: Args): ReplyError =>
  error(
    `unknown subcommand or wrong number of arguments for '${cited(args[1])}'. Try ${args[0].toUpperCase()} HELP.`,
  );
