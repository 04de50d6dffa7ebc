import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { type Client, type ClusterOptions, createCluster, type RetryEvent } from '@pipewatch/client';
import { afterAll, beforeAll, inject, onTestFinished } from 'vitest';
import { slotOf } from '../../packages/client/src/key-slot';
import { ClusterDouble, topology } from '../support/doubles';
import { FaultProxy } from '../support/fault-proxy';
import { type Member, RedisCluster, type ClusterOptions as Setup } from '../support/redis-cluster';
import { freePort } from '../support/redis-process';
import type { Plan } from './closing-client';

export { slotOf };

export const binary = inject('redisSource').binary ?? 'redis-server';

export function closedAfterTest(client: Client): Client {
  onTestFinished(() => client.close({ timeout: 0 }));
  return client;
}

/** Runs one cluster for the enclosing suite. */
export function useCluster(setup: Omit<Setup, 'binary'> = {}) {
  const cluster = new (topology.useDoubles ? ClusterDouble : RedisCluster)({ binary, ...setup });
  beforeAll(() => cluster.form());
  afterAll(() => cluster.close());

  const connect = (options?: ClusterOptions): Client => closedAfterTest(createCluster(cluster.urls, options));
  const ownerOf = async (key: string): Promise<Member> => (await cluster.shardOf(slotOf(key)))[0];
  return {
    cluster,
    connect,
    ownerOf,
    /** An unused key that is also a hash tag, in a slot of `node`. */
    async keyOn(node: Member): Promise<string> {
      for (;;) {
        const key = `{${randomUUID()}}`;
        if ((await ownerOf(key)) === node) return key;
      }
    },
    /** A client that has its map, and reaches each node through a proxy of its own. */
    async connectThroughProxies(options?: ClusterOptions) {
      const proxies = new Map<number, FaultProxy>();
      for (const node of cluster.nodes) proxies.set(node.port, await FaultProxy.start(node));
      onTestFinished(async () => {
        for (const proxy of proxies.values()) await proxy.close();
      });
      const proxyOf = ({ port }: { port: number }) => proxies.get(port) as FaultProxy;
      const urls = [...proxies.values()].map((proxy) => proxy.url);
      const mapAddress = (address: { host: string; port: number }) => ({
        ...address,
        port: proxyOf(address).port,
      });
      const redis = closedAfterTest(createCluster(urls, { ...options, mapAddress }));
      await redis.dbsize();
      return { redis, proxyOf };
    },
    async has(command: string): Promise<boolean> {
      const [entry] = (await cluster.call(
        cluster.nodes[0] as Member,
        'COMMAND',
        'INFO',
        command,
      )) as unknown[];
      return entry !== null;
    },
  };
}

/** Resolves once clients of this process have retried `count` times because of a redirect. */
export function redirects(count = 1): Promise<void> {
  return new Promise((resolve) => {
    let left = count;
    const listener = (event: unknown): void => {
      if ((event as RetryEvent).reason === 'redirect' && --left === 0) resolve();
    };
    subscribe('pipewatch:retry', listener);
    onTestFinished(() => void unsubscribe('pipewatch:retry', listener));
  });
}

/** What clients left open when closed in each state, by a process that then had to exit by itself. */
export async function leftAfterClosing(plan: Omit<Plan, 'deadPort'>): Promise<unknown> {
  const script = fileURLToPath(new URL('closing-client.ts', import.meta.url));
  const args = ['--import', 'tsx', script, JSON.stringify({ ...plan, deadPort: await freePort() })];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { timeout: 50_000 });
  return stderr || JSON.parse(stdout);
}
