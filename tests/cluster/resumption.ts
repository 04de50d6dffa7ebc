import { randomUUID } from 'node:crypto';
import type { Client } from '@pipewatch/client';
import { gate } from '../support/clients';
import { until } from '../support/redis-cluster';

/** Call it once the primary has failed. Resolves when all have resumed, with how long after `announced` each did. */
export type Resume = (announced: Promise<unknown>) => Promise<string>;

/** Three kinds of use, each on a client of its own. `tag` is a hash tag on the primary that is about to fail. */
export async function usersOf(
  connect: () => Client,
  tag: string,
  subscribe: 'subscribe' | 'ssubscribe' | undefined,
): Promise<Resume> {
  const [writer, listener, blocker] = [connect(), connect(), connect()];
  const restored = gate();
  if (subscribe) await listener[subscribe](tag, () => {}, { onRestored: restored.open });
  const stream = `${tag}:${randomUUID()}`;
  const blocked = blocker.call('XREAD', 'BLOCK', 0, 'STREAMS', stream, '0');
  await Promise.all([writer.exists(stream), blocker.exists(stream)]);

  return async (announced) => {
    // A write that was under way when the primary failed is rejected, so it is tried again, as a user would.
    const write = until('a write succeeds', () => writer.xadd(stream, '*', 'f', 'v').catch(() => false));
    const uses = Object.entries({
      write,
      'blocked read': blocked,
      ...(subscribe && { subscription: restored.opened }),
    });
    const timeOf = (event: Promise<unknown>) => event.then(() => performance.now());
    const [start, ...ends] = await Promise.all([
      timeOf(announced),
      ...uses.map(([, resumed]) => timeOf(resumed)),
    ]);
    return uses.map(([what], i) => `${what} ${Math.round((ends[i] as number) - start)} ms`).join(', ');
  };
}
