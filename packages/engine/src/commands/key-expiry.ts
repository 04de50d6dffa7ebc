import type { Command } from '../execution/session';
import { cited } from '../protocol/reply';
import { add, type Int64, narrow, subtract } from '../values/int64';
import { type ExpiryUnit, fail, toExpiryTime, toInt64 } from './arguments';
import { command, KEY } from './define';
import { inspect } from './keys';
import { expireKey, persistKey } from './string-options';

/** Whether NX, XX, GT or LT lets an expiry time change. No expiry counts as an infinite one. */
export function permitsExpiry(condition: string, current: Int64 | undefined, next: Int64): boolean {
  if (condition === 'nx') return current === undefined;
  if (condition === 'xx') return current !== undefined;
  return condition === 'gt' ? next > (current ?? Infinity) : next < (current ?? Infinity);
}

export const EXPIRY_CONDITIONS: readonly string[] = ['nx', 'xx', 'gt', 'lt'];

const expire = (name: string, unit: ExpiryUnit): Command =>
  command(name, -3, 'write fast', KEY, (session, args) => {
    const conditions = args.slice(3).map((word) => {
      return EXPIRY_CONDITIONS.includes(word.toLowerCase())
        ? word.toLowerCase()
        : fail(`Unsupported option ${cited(word)}`);
    });
    if (conditions.includes('nx') && conditions.some((word) => word !== 'nx')) {
      fail('NX and XX, GT or LT options at the same time are not compatible');
    }
    if (conditions.includes('gt') && conditions.includes('lt')) {
      fail('GT and LT options at the same time are not compatible');
    }
    const time = toExpiryTime(session, args, unit, toInt64(args[2]));
    const entry = session.db.find(args[1]);
    if (!entry || !conditions.every((word) => permitsExpiry(word, entry.expiresAt, time))) return 0;
    expireKey(session, entry, time);
    return 1;
  });

const timeToLive = (name: string, unit: ExpiryUnit): Command =>
  command(name, 2, 'readonly fast', KEY, (session, args) => {
    const entry = inspect(session, args[1]);
    if (entry?.expiresAt === undefined) return entry ? -1 : -2;
    const ms = unit.endsWith('at') ? entry.expiresAt : subtract(entry.expiresAt, session.now);
    return unit.startsWith('p') ? ms : narrow(BigInt(add(ms, 500)) / 1000n);
  });

export const keyExpiryCommands: Command[] = [
  expire('expire', 'ex'),
  expire('pexpire', 'px'),
  expire('expireat', 'exat'),
  expire('pexpireat', 'pxat'),
  timeToLive('ttl', 'ex'),
  timeToLive('pttl', 'px'),
  timeToLive('expiretime', 'exat'),
  timeToLive('pexpiretime', 'pxat'),
  command('persist', 2, 'write fast', KEY, (session, args) =>
    Number(persistKey(session, session.db.find(args[1]))),
  ),
];
