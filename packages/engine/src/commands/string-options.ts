import type { Session } from '../execution/session';
import type { Entry } from '../keyspace/contents';
import { SYNTAX_ERROR } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { digest } from '../values/digest';
import type { Int64 } from '../values/int64';
import {
  type ExpiryUnit,
  fail,
  invalidExpiry,
  isExpiryUnit,
  Options,
  toExpiryTime,
  toInt64,
} from './arguments';

export const COMPARISONS: readonly string[] = ['ifeq', 'ifne', 'ifdeq', 'ifdne'];

export interface StringOptions {
  /** `nx` or `xx`. */
  condition?: string;
  comparison?: string;
  /** What the comparison compares with. */
  operand?: string;
  get?: boolean;
  /** A unit, `keepttl` or `persist`. */
  expiry?: string;
  amount?: string;
}

/** The options of SET, GETEX and MSETEX. Repeating an option is allowed, but not NX with XX or the like. */
export function parseStringOptions(args: Args, position: number, allowed: readonly string[]): StringOptions {
  const parsed: StringOptions = {};
  for (const options = new Options(args, position); options.remaining > 0; ) {
    const word = options.word();
    if (!isExpiryUnit(word) && !allowed.includes(word)) throw SYNTAX_ERROR;
    if (word === 'get') {
      parsed.get = true;
      continue;
    }
    let group: 'expiry' | 'condition' | 'comparison' =
      word === 'nx' || word === 'xx' ? 'condition' : 'expiry';
    if (COMPARISONS.includes(word)) group = 'comparison';
    // Redis takes NX or XX after a comparison, but not before it.
    if (group === 'comparison' && parsed.condition) throw SYNTAX_ERROR;
    if ((parsed[group] ?? word) !== word) throw SYNTAX_ERROR;
    parsed[group] = word;
    if (isExpiryUnit(word)) parsed.amount = options.value();
    else if (COMPARISONS.includes(word)) parsed.operand = options.value();
  }
  return parsed;
}

export function expiryTimeOf(
  session: Session,
  args: Args,
  { expiry, amount }: StringOptions,
): Int64 | undefined {
  if (amount === undefined) return undefined;
  const value = toInt64(amount);
  if (value <= 0) throw invalidExpiry(args);
  return toExpiryTime(session, args, expiry as ExpiryUnit, value);
}

export function satisfies(value: string, comparison: string, operand: string): boolean {
  const wantsEqual = comparison.endsWith('eq');
  if (!comparison.startsWith('ifd')) return (value === operand) === wantsEqual;
  if (operand.length !== 16) fail('must be exactly 16 hexadecimal characters');
  return (digest(value) === operand.toLowerCase()) === wantsEqual;
}

/** Gives a key an expiry time, or deletes it if that has passed. */
export function expireKey({ db, server, journal }: Session, entry: Entry, time: Int64): void {
  if (server.keyspace.hasPassed(time)) {
    db.delete(entry.key);
    journal?.state(db, ['DEL', entry.key]);
    return;
  }
  db.setExpiry(entry, time);
  db.changed(entry.key, 'generic', 'expire');
  journal?.state(db, ['PEXPIREAT', entry.key, String(time)]);
}

export function persistKey({ db, journal }: Session, entry: Entry | undefined): boolean {
  if (entry?.expiresAt === undefined) return false;
  db.setExpiry(entry, undefined);
  db.changed(entry.key, 'generic', 'persist');
  journal?.state(db, ['PERSIST', entry.key]);
  return true;
}
