import type { Client } from '@pipewatch/client';

const CACHE_VALUE = 'x'.repeat(50_000);

/** Fills the server under `volatile-lru`. Each call of the result writes more cache keys, and so evicts others. */
export async function fillWithCache(redis: Client, headroom: number): Promise<() => Promise<unknown>> {
  const used = Number(/used_memory:(\d+)/.exec(await redis.call<string>('INFO', 'memory'))?.[1]);
  await redis.call('CONFIG', 'SET', 'maxmemory-policy', 'volatile-lru');
  await redis.call('CONFIG', 'SET', 'maxmemory', used + headroom);
  let next = 0;
  const write = (): Promise<unknown> => redis.set(`cache:${next++}`, CACHE_VALUE, 'EX', 3600);
  while (next * CACHE_VALUE.length < headroom) await write();
  return write;
}

export async function evictedKeys(redis: Client): Promise<number> {
  return Number(/evicted_keys:(\d+)/.exec(await redis.call<string>('INFO', 'stats'))?.[1]);
}

/**
 * Takes the client's own keys as they are now, as a replica would have them that then fell behind. The result puts
 * them on a server in place of what that has.
 */
export async function lagBehind(redis: Client): Promise<(server: Client) => Promise<unknown>> {
  const keys = await redis.keys('pipewatch:*');
  const reading = redis.with({ binary: true }).multi();
  for (const key of keys) reading.dump(key);
  const dumps = (await reading.exec()) as (Buffer | null)[];
  return async (server) => {
    const writing = server.multi().del('none', ...(await server.keys('pipewatch:*')));
    keys.forEach((key, at) => void (dumps[at] && writing.restore(key, 0, dumps[at])));
    return writing.exec();
  };
}
