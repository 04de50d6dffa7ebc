import { Redis, type RedisOptions } from '@pipewatch/client/ioredis';
import { onTestFinished } from 'vitest';

/** Disconnects the instance when the test ends. The faults that tests cause are expected as `error` events. */
export function owned<T extends { disconnect(): unknown; on(event: 'error', listener: () => void): unknown }>(
  instance: T,
): T {
  instance.on('error', () => {});
  onTestFinished(() => void instance.disconnect());
  return instance;
}

export const open = (url: string, options: RedisOptions = {}): Redis =>
  owned(new Redis(url, { retryStrategy: () => 5, ...options }));

/** Unlike `events.once`, this does not reject on an `error` event. */
export const next = (emitter, event: string): Promise<unknown[]> =>
  new Promise((resolve) => emitter.once(event, (...args) => resolve(args)));
