import { randomUUID } from 'node:crypto';
import type { BuyResult, Client, Purchase } from '@pipewatch/client';
import { onTestFinished, vi } from 'vitest';
import { commands } from '../../packages/client/src/commands/table';

export const newName = (): string => `test-${randomUUID()}`;

/** Closes the client when the running test ends. */
export function closing(redis: Client): Client {
  onTestFinished(() => redis.close());
  return redis;
}

export function keysOf({ ordersKey }: { ordersKey: string }): Record<'ledger' | 'holds' | 'orders', string> {
  const base = ordersKey.replace(/orders$/, '');
  return { ledger: `${base}ledger`, holds: `${base}holds`, orders: ordersKey };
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

/** Real Redis's clock cannot be set, so for the running test every reply to TIME reads as `now`. */
export function setServerClock(now = 2_000_000_000_000): { now: number } {
  const clock = { now };
  const spy = vi.spyOn(commands.time, 'read').mockImplementation(() => ({
    seconds: Math.floor(clock.now / 1000),
    microseconds: (clock.now % 1000) * 1000,
  }));
  onTestFinished(() => spy.mockRestore());
  return clock;
}
