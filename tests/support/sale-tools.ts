import { randomUUID } from 'node:crypto';
import type { BuyResult, Client, Purchase } from '@pipewatch/client';
import { onTestFinished, vi } from 'vitest';
import { commands } from '../../packages/client/src/commands/table';
import { AtomicBatch } from '../../packages/client/src/transactions/atomic';

export const newName = (): string => `test-${randomUUID()}`;

/** Closes the client when the running test ends. */
export function closing(redis: Client): Client {
  onTestFinished(() => redis.close());
  return redis;
}

export function keysOf({
  ordersKey,
}: {
  ordersKey: string;
}): Record<'ledger' | 'holds' | 'orders' | 'events', string> {
  const base = ordersKey.replace(/orders$/, '');
  return { ledger: `${base}ledger`, holds: `${base}holds`, orders: ordersKey, events: `${base}events` };
}

/** The ledger field of an order. */
export const fieldOf = (orderId: string): string => `o:${orderId.slice(8)}`;

export async function entriesOf(redis: Client, stream: string): Promise<Record<string, string>[]> {
  return (await redis.xrange(stream, '-', '+')).map(({ fields }) => fields);
}

export async function bought(buying: Promise<BuyResult>): Promise<Purchase> {
  const result = await buying;
  if (result.status !== 'ok') throw new Error(`Expected a purchase, but got ${result.status}.`);
  return result;
}

export function tally(results: { status: string }[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const { status } of results) counts[status] = (counts[status] ?? 0) + 1;
  return counts;
}

export { times } from './clients';

/**
 * Real Redis's clock cannot be set. So for the running test every reply to TIME reads as `now`, and a commit's
 * bounds on the time are compared with `now` as it is sent. A commit that was decided for another time fails:
 * the slack that it is allowed grows with real round trips, and would else bridge a step of this clock by chance.
 */
export function setServerClock(now = 2_000_000_000_000): { now: number } {
  const clock = { now };
  const spy = vi.spyOn(commands.time, 'read').mockImplementation(() => ({
    seconds: Math.floor(clock.now / 1000),
    microseconds: (clock.now % 1000) * 1000,
  }));
  const expect = AtomicBatch.prototype.expect;
  AtomicBatch.prototype.expect = function (expected) {
    const { min = 0, max = 0 } = (expected ?? {}) as { min?: number; max?: number };
    if (min < 1e12) return expect.call(this, expected);
    return expect.call(this, min === clock.now && clock.now <= max ? { min: 0 } : { max: 0 });
  };
  onTestFinished(() => {
    spy.mockRestore();
    AtomicBatch.prototype.expect = expect;
  });
  return clock;
}
