import { describe, expect, test } from 'vitest';
import { MAX_STALENESS, runCacheModel } from '../support/cache-model';
import { times } from '../support/clients';
import { hasRedisBinary } from '../support/targets';
import { slotOf, useCluster } from './support';

describe.runIf(hasRedisBinary)('the cache on a cluster', () => {
  const { cluster, connect, connectThroughProxies, ownerOf } = useCluster();

  test('does not call a key missing that was created after its slot moved', async () => {
    const cached = connect().with({ cache: true });
    expect(await cached.get('newcomer')).toBeNull();
    await cluster.moveSlot(slotOf('newcomer'));
    await connect().set('newcomer', 'here');
    expect(await cached.get('newcomer')).toBe('here');
  });

  test('gives an MGET one state of a slot whose entries came from two nodes', async () => {
    const { redis, proxyOf } = await connectThroughProxies({ silenceTimeout: 2000 });
    const [cached, rival] = [redis.with({ cache: true }), connect()];
    const proxy = proxyOf(await ownerOf('pair'));
    await rival.mset({ '{pair}a': 'old', '{pair}b': 'old' });
    const traffic = proxy.record();
    await cached.get('{pair}a');
    const tracked = traffic.commands.find(({ args }) => args[0] === 'GET')?.link;
    for (const link of proxy.links) if (link.id === tracked) link.hold('toClient');
    await cluster.moveSlot(slotOf('pair'));
    await rival.mset({ '{pair}a': 'new', '{pair}b': 'new' });
    // A command for every node fetches the slot map, so the old node need not answer with MOVED.
    redis.dbsize().catch(() => {});
    expect(await cached.get('{pair}b')).toBe('new');
    expect(await cached.mget('{pair}a', '{pair}b')).toEqual(['new', 'new']);
  });

  test('caches an MGET across slots', async () => {
    const cached = connect().with({ cache: true });
    const keys = times(12, (index) => `{tag ${index % 6}}${index}`);
    await Promise.all(keys.map((key) => cached.set(key, key)));
    await cached.get(keys[0]);
    expect(await cached.mget([...keys, 'absent'])).toEqual([...keys, null]);
    expect(await cached.mget(keys)).toEqual(keys);
    expect(cached.cacheStats).toMatchObject({ hits: 13, misses: 13, entries: 12 });
  });

  test('gives no read staler than documented while slots move', async () => {
    const admin = connect();
    const { stale, hits } = await runCacheModel({
      clients: times(3, () => connect({ silenceTimeout: MAX_STALENESS })),
      seed: Number(process.env.CACHE_SEED ?? 1),
      writes: Number(process.env.CACHE_WRITES ?? 300),
      faults: ['a', 'b', 'c', 'd'].map((tag) => () => cluster.moveSlot(slotOf(tag))),
      faultsMoveSlots: true,
      flush: () => admin.flushall(),
    });
    expect(stale).toEqual([]);
    expect(hits).toBeGreaterThan(100);
  }, 600_000);
});

describe.runIf(hasRedisBinary)('the cache in a failover', () => {
  const { cluster, connect } = useCluster({ replicas: 1 });

  test('stops serving from a demoted primary that gets no more writes', async () => {
    const cached = connect({ silenceTimeout: MAX_STALENESS }).with({ cache: true });
    const [primary, replica] = await cluster.shardOf(slotOf('key'));
    await connect().set('key', 'old');
    await cached.get('key');
    await cluster.call(primary, 'CONFIG', 'SET', 'masterauth', 'wrong');
    await cluster.call(primary, 'CONFIG', 'SET', 'masteruser', 'nobody');
    await cluster.call(replica, 'CLUSTER', 'FAILOVER');
    await cluster.promotionOf(replica);
    await cluster.call(replica, 'SET', 'key', 'new');
    await expect.poll(() => cached.get('key'), { timeout: 10_000 }).toBe('new');
  });
});
