import { UnsafeIntegerError } from '../errors';
import type { Reply } from '../resp/types';
import type { Reader } from './command';
import type { Integer, Text } from './types';

const unchanged = (reply: Reply): unknown => reply;

/** A reply that needs no work, stated to be a `T`. */
export function asIs<T>(): Reader<T> {
  return unchanged as Reader<T>;
}

export const ok = asIs<'OK'>();
export const text = asIs<Text>();
export const textOrNull = asIs<Text | null>();
export const texts = asIs<Text[]>();

export const integer = ((reply, call): unknown => {
  if (call.settings.bigint) return BigInt(reply as number | bigint);
  if (typeof reply === 'bigint') throw new UnsafeIntegerError(call.command.name, reply);
  return reply;
}) as Reader<Integer>;

function withBigints(reply: Reply): Reply {
  if (typeof reply === 'number') return BigInt(reply);
  return Array.isArray(reply) ? reply.map(withBigints) : reply;
}

/** A reply of no known shape. */
export const raw: Reader<unknown> = (reply, call) => (call.settings.bigint ? withBigints(reply) : reply);
