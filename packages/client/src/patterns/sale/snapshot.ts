import type { Client } from '../../client/client';
import { CONTENTION, isOutOfMemory, LostConnectionError, recoveryFor, retry } from '../../retry';
import { HEADER_FIELDS, type Header, parseHeader, type SaleKeys } from './layout';

/** How the sale reads, whatever view it was given. */
export const PLAIN_READS = { binary: false, bigint: false, readFrom: 'primary', cache: false } as const;

const REREADS = {
  limit: 10_000,
  pace: CONTENTION,
  shouldRetry: (error: unknown) =>
    error instanceof LostConnectionError || recoveryFor(error) === 'resend-script',
};

/** The client does not resend a lost read, or a lost script, behind a later write. The sale's reads may run late. */
export const rereadIfLost = <T>(read: () => Promise<T>): Promise<T> => retry(read, REREADS);

/** What is known of a sale at one instant. */
export interface Snapshot {
  readonly header: Header;
  /** True if it comes from earlier replies, and has only the stock's counters. */
  readonly isGuess: boolean;
  /** The server's clock. */
  readonly now: number;
  /** When the oldest hold lapses. */
  readonly nextLapse: number;
  /** The ledger fields that were read, and the values of those that exist. */
  readonly fields: readonly string[];
  readonly values: ReadonlyMap<string, string>;
}

export function toMilliseconds(time: { seconds: number; microseconds: number }): number {
  return time.seconds * 1000 + Math.floor(time.microseconds / 1000);
}

export function valuesByField(
  fields: readonly string[],
  stored: readonly (string | null)[],
): Map<string, string> {
  const values = new Map<string, string>();
  for (let at = HEADER_FIELDS.length; at < fields.length; at++) {
    const value = stored[at];
    if (typeof value === 'string') values.set(fields[at] as string, value);
  }
  return values;
}

/** One round trip. `fields` starts with `HEADER_FIELDS`. */
export async function readSnapshot(redis: Client, keys: SaleKeys, fields: string[]): Promise<Snapshot> {
  const { ledger, holds } = keys;
  const [time, stored, [firstHold]] = await rereadIfLost(async () => {
    try {
      return await redis.multi().time().hmget(ledger, fields).zrangeWithScores(holds, 0, 0).exec();
    } catch (error) {
      // When full, Redis 6.2 refuses to queue even a read. A script is slower, but runs.
      if (!isOutOfMemory(error)) throw error;
      return await redis.atomic().time().hmget(ledger, fields).zrangeWithScores(holds, 0, 0).exec();
    }
  });
  return {
    header: parseHeader(keys, stored),
    isGuess: false,
    now: toMilliseconds(time),
    nextLapse: firstHold?.score ?? Number.POSITIVE_INFINITY,
    fields,
    values: valuesByField(fields, stored),
  };
}

/** The keys of the oldest orders whose holds have lapsed by `now`: few enough for one short commit. */
export const lapsedOrders = (redis: Client, keys: SaleKeys, now: number): Promise<string[]> =>
  rereadIfLost(() => redis.zrangebyscore(keys.holds, '-inf', now, 'LIMIT', 0, 512));
