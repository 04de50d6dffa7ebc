import { type Client, type ClientOptions, createClient, type LifecycleEvents } from '@pipewatch/client';
import { test as base } from 'vitest';
import { FaultProxy } from './fault-proxy';
import type { RedisProcess, RedisProcessOptions } from './redis-process';
import { redisTarget, startRedisProcess, type TestServer } from './targets';

interface Fixtures {
  /** Real Redis, shared by the tests of a file. Guard its use, and that of the next three, with `hasRedis`. */
  server: TestServer;
  /** In front of `server`, for this test alone. */
  proxy: FaultProxy;
  /** A client with default options, through `proxy`. */
  redis: Client;
  /** A client that no fault reaches. */
  direct: Client;
  /** Closes something when the test ends, the last first. */
  own<T extends { close(): unknown }>(resource: T): T;
  connect(url: string, options?: ClientOptions): Client;
  /** A Redis for this test alone. Guard its use with `hasRedisBinary`. */
  launch(...config: NonNullable<RedisProcessOptions['config']>): Promise<RedisProcess>;
}

/** Vitest's `test` with those fixtures. They work in concurrent tests too. */
export const test = base.extend<Fixtures>({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's dependencies from this pattern.
    async ({}, use) => {
      const server = await redisTarget.start();
      await use(server);
      await server.close();
    },
    { scope: 'file' },
  ],
  own: async ({ task: _task }, use) => {
    const resources: { close(): unknown }[] = [];
    await use((resource) => {
      resources.push(resource);
      return resource;
    });
    for (const resource of resources.reverse()) await resource.close();
  },
  connect: ({ own }, use) =>
    use((url, options) => {
      const client = createClient(url, options);
      own({ close: () => client.close({ timeout: 0 }) });
      return client;
    }),
  launch: ({ own }, use) => use(async (...config) => own(await startRedisProcess({ config }))),
  proxy: async ({ own, server }, use) => use(own(await FaultProxy.start(server))),
  redis: ({ connect, proxy }, use) => use(connect(proxy.url)),
  direct: ({ connect, server }, use) => use(connect(server.url)),
});

export function nextEvent<Name extends keyof LifecycleEvents>(
  client: Client,
  name: Name,
): Promise<LifecycleEvents[Name]> {
  return new Promise((resolve) => client.once(name, (...args) => resolve(args)));
}
