import { describe, expect, test } from 'vitest';
import { MAX_STALENESS, runCacheModel } from '../support/cache-model';
import { times } from '../support/clients';
import { hasRedisBinary } from '../support/targets';
import { slotOf, useCluster } from './support';

describe.runIf(hasRedisBinary)('the cache on a cluster', () => {
  const { cluster, connect } = useCluster();

  test('does not call a key missing that was created after its slot moved', async () => {
    const cached = connect().with({ cache: true });
    expect(await cached.get('newcomer')).toBeNull();
    await cluster.moveSlot(slotOf('newcomer'));
    await connect().set('newcomer', 'here');
    expect(await cached.get('newcomer')).toBe('here');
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
    await connect().set('key', 'new');
    await expect.poll(() => cached.get('key'), { timeout: 10_000 }).toBe('new');
  });
});
