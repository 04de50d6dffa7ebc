import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { failureOf, gate, times } from '../support/clients';
import { type Member, until } from '../support/redis-cluster';
import { hasRedisBinary } from '../support/targets';
import { usersOf } from './resumption';
import { redirects, slotOf, useCluster } from './support';
import { Workload } from './workload';

/** In force only while a test waits for a failover, so that a loaded machine causes none. */
const SHORT_NODE_TIMEOUT = 1500;
const PAUSES_TOO_LONG = 'Redis 6.2 leaves writes unanswered for seconds after a planned failover.';

describe.runIf(hasRedisBinary)('a cluster that loses a primary', () => {
  const { cluster, connect, connectThroughProxies, keyOn, has } = useCluster({ config: ['appendonly yes'] });
  const shardOf = async (key: string) => (await cluster.shardOf(slotOf(key))) as [Member, Member];

  test.for(['killed', 'frozen'])(
    'when it is %s, clients resume, and durable commits survive',
    async (fault, { annotate }) => {
      const durable = { replicas: 1, timeout: 1000 };
      const workload = await Workload.start([connect(), connect()], { durable });
      const [primary, replica] = await shardOf(workload.keys[0] as string);
      const patient = () => connect({ reconnectWait: 30_000 });
      const [reader, tag] = [patient(), await keyOn(primary)];
      await reader
        .multi()
        .set(tag, 'kept')
        .exec({ durable: { replicas: 1 } });
      const resume = await usersOf(patient, tag, (await has('ssubscribe')) ? 'ssubscribe' : undefined);
      await workload.progress(30);

      await cluster.setNodeTimeout(SHORT_NODE_TIMEOUT);
      const promoted = cluster.promotionOf(replica);
      if (fault === 'killed') await primary.kill();
      else primary.freeze();
      const reads = reader.pipeline().get(tag).get(randomUUID()).exec();
      await annotate(`After the promotion: ${await resume(promoted)}`);

      expect(await reads).toEqual(['kept', null]);

      if (fault === 'killed') await primary.launch();
      else primary.thaw();
      await cluster.setNodeTimeout(15_000);
      await cluster.healthy();
      await workload.progress(30);
      expect((await workload.stop()).problems).toEqual([]);
      expect((await shardOf(workload.keys[0] as string))[0]).toBe(replica);
    },
  );

  describe('while nothing takes its place', () => {
    test('its queue is bounded, in count and in time, and the other nodes go on', async () => {
      const { redis, proxyOf } = await connectThroughProxies({ maxQueuedCommands: 100, reconnectWait: 1000 });
      const [away, well] = (await cluster.primaries()) as [Member, Member];
      const [lost, other] = [await keyOn(away), await keyOn(well)];
      const noticed = gate<Error>();
      redis.on('error', noticed.open);
      await proxyOf(away).refuse();
      await noticed.opened;
      const failures = times(5000, () => failureOf(redis.incr(lost)));
      expect(await redis.incr(other)).toBe(1);
      const names = (await Promise.all(failures)).map((error) => `${error.name} ${error.applied}`);
      expect(names).toEqual(times(5000, (i) => (i < 100 ? 'ConnectionError no' : 'QueueFullError no')));
      await proxyOf(away).accept();
      expect(await redis.incr(lost)).toBe(1);
    });

    test('a command for every primary says that it reached only some', async () => {
      const { redis, proxyOf } = await connectThroughProxies({ reconnectWait: 0 });
      const noticed = gate<Error>();
      redis.on('error', noticed.open);
      await proxyOf((await cluster.primaries())[1] as Member).refuse();
      await noticed.opened;
      expect(await failureOf(redis.scriptFlush())).toMatchObject({ name: 'BatchError', applied: 'partly' });
      expect(await failureOf(redis.dbsize())).toMatchObject({ name: 'ConnectionError', applied: 'no' });
    });

    /** Takes one slot away from every node, which then refuses all keys. Gives how to put it back. */
    async function takeDown(): Promise<() => Promise<void>> {
      const [owner] = await cluster.shardOf(0);
      // The owner is down first: from a claim that it has yet to send, the others would learn the slot again.
      for (const node of new Set([owner, ...cluster.nodes])) {
        await cluster.call(node, 'CLUSTER', 'DELSLOTS', 0);
        await until('it is down', async () =>
          /state:fail/.test(String(await cluster.call(node, 'CLUSTER', 'INFO'))),
        );
      }
      return async () => {
        await cluster.call(owner, 'CLUSTER', 'ADDSLOTS', 0);
        await cluster.healthy();
      };
    }

    test('while the whole cluster is down, commands wait within bounds, then run in order', async () => {
      const [patient, hasty, closing] = [
        connect({ reconnectWait: 60_000 }),
        connect({ reconnectWait: 500, maxQueuedCommands: 100 }),
        connect({ reconnectWait: 60_000 }),
      ];
      await Promise.all([patient, hasty, closing].map((redis) => redis.dbsize()));
      const restore = await takeDown();
      const keys = times(1000, () => randomUUID());
      const retried = redirects();
      const first = keys.map((key) => patient.rpush(key, 1));
      await retried;
      const second = keys.map((key) => patient.multi().rpush(key, 2).exec());
      const transaction = patient.update(randomUUID(), () => 'done', { deadline: 60_000 });

      const errors = await Promise.all(times(2000, () => failureOf(hasty.incr(randomUUID()))));
      const kinds = errors.map((error) => `${error.code ?? error.name} ${error.applied}`);
      expect(new Set(kinds)).toEqual(new Set(['CLUSTERDOWN no', 'QueueFullError no']));
      expect(kinds.filter((kind) => kind === 'QueueFullError no').length).toBeGreaterThan(1500);

      const abandoned = failureOf(closing.incr(randomUUID()));
      await closing.close({ timeout: 60_000 });
      expect(await abandoned).toMatchObject({ code: 'CLUSTERDOWN', applied: 'no' });

      await restore();
      expect(await Promise.all([...first, ...second])).toEqual([
        ...keys.map(() => 1),
        ...keys.map(() => [2]),
      ]);
      expect(await transaction).toBe('done');
    });
  });
});

// Each in a shard that has not failed over yet: Redis 8.8 can undo a failover that closely follows another.
describe.runIf(hasRedisBinary)('a cluster that replaces a primary on request', () => {
  const { cluster, connect, keyOn } = useCluster();
  const isRedis6 = async () =>
    /redis_version:6/.test(String(await cluster.call(cluster.nodes[0] as Member, 'INFO')));

  test('a planned failover loses no command and keeps their order', async ({ skip }) => {
    skip(await isRedis6(), PAUSES_TOO_LONG);
    const [redis, key] = [connect({ readFrom: 'replica' }), await keyOn(cluster.nodes[0])];
    const [, replica] = await cluster.shardOf(slotOf(key));
    const pending: Promise<unknown>[] = [redis.rpush(key, 0)];
    await pending[0];
    let isPromoted = false;
    void cluster.promotionOf(replica).then(() => {
      isPromoted = true;
    });
    await cluster.call(replica, 'CLUSTER', 'FAILOVER');
    for (let extra = 0; extra < 200; extra += Number(isPromoted)) {
      pending.push(redis.rpush(key, pending.length));
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
    await Promise.all(pending);
    expect(await cluster.call(replica, 'LRANGE', key, 0, -1)).toEqual(times(pending.length, String));
    await cluster.healthy();
  });

  test('a transaction that is open on the old primary runs again on the new one', async ({ skip }) => {
    skip(await isRedis6(), PAUSES_TOO_LONG);
    const [redis, key] = [connect(), await keyOn(cluster.nodes[1])];
    const [, replica] = await cluster.shardOf(slotOf(key));
    await redis.set(key, 1);
    let runs = 0;
    await redis.watch(key, async (tx) => {
      const seen = Number(await tx.get(key));
      if (runs++ === 0) {
        await cluster.call(replica, 'CLUSTER', 'FAILOVER');
        await until('the replica takes a write', () =>
          cluster.call(replica, 'INCRBY', key, 10).catch(() => 0),
        );
      }
      return tx.multi().set(key, seen + 100);
    });
    expect(await redis.get(key)).toBe('111');
    await cluster.healthy();
  });
});
