import type { Client } from '../../client/client';
import { BatchError, ReplyError } from '../../errors';
import { damaged, parseState, type SaleKeys, type SaleState, STATE_FIELDS, type Stored } from './layout';

export function toMilliseconds(time: { seconds: number; microseconds: number }): number {
  return time.seconds * 1000 + Math.floor(time.microseconds / 1000);
}

/** Redis's WRONGTYPE does not say which key it means. Any other error comes back as it is. */
export function explainWrongType(keys: SaleKeys, error: unknown): unknown {
  const refusal = error instanceof BatchError ? error.cause : error;
  if (!(refusal instanceof ReplyError) || refusal.code !== 'WRONGTYPE') return error;
  const family = refusal.command?.[0];
  const [key, type] =
    family === 'H'
      ? [keys.ledger, 'hash']
      : family === 'Z'
        ? [keys.holds, 'sorted set']
        : [keys.orders, 'stream'];
  return damaged(keys, `the key ${key} holds something other than a ${type}.`, refusal);
}

export interface Snapshot {
  state: SaleState;
  now: number;
  /** How many orders are held, and whether the first of them is past its time. */
  holds: number;
  hasLapsedHolds: boolean;
  /** The values of the extra fields. */
  values: Stored[];
}

/** The sale at one instant. A transaction always goes to the primary, where a single read might not. */
export async function snapshot(redis: Client, keys: SaleKeys, ...extraFields: string[]): Promise<Snapshot> {
  const [time, values, holds, [first]] = await redis
    .multi()
    .time()
    .hmget(keys.ledger, [...STATE_FIELDS, ...extraFields])
    .zcard(keys.holds)
    .zrangeWithScores(keys.holds, 0, 0)
    .exec()
    .catch((error: unknown) => Promise.reject(explainWrongType(keys, error)));
  const now = toMilliseconds(time);
  return {
    state: parseState(keys, values),
    now,
    holds,
    hasLapsedHolds: first !== undefined && first.score <= now,
    values: values.slice(STATE_FIELDS.length),
  };
}
