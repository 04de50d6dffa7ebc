import { randomUUID } from 'node:crypto';
import { leaseLock } from '@pipewatch/client';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Contender } from '../../packages/client/src/patterns/lock/store';
import { failureOf, gate, times } from '../support/clients';
import { RawConnection } from '../support/raw-connection';
import { until } from '../support/redis-cluster';
import { hasRedisBinary } from '../support/targets';
import { leftAfterClosing, redirects, slotOf, useCluster } from './support';
import { Workload } from './workload';

describe.runIf(hasRedisBinary)('a cluster whose slots move', () => {
  const { cluster, connect, connectThroughProxies, ownerOf, has } = useCluster();

  /** Unused keys in one slot, and a client that knows where the slot is now. */
  async function scene(options?: Parameters<typeof connect>[0]) {
    const tag = `{${randomUUID()}}`;
    const redis = connect(options);
    await redis.get(tag);
    return { redis, slot: slotOf(tag), a: `${tag}a`, b: `${tag}b`, c: `${tag}c` };
  }

  /** A migration in which `a` has moved and `b` has not. */
  async function halfway(options?: Parameters<typeof connect>[0]) {
    const found = await scene(options);
    await found.redis.mset({ [found.a]: 1, [found.b]: 1 });
    const migration = await cluster.beginMigration(found.slot);
    await migration.move(found.a);
    return { ...found, migration };
  }

  describe('commands', () => {
    test.for(['MOVED', 'ASK'])(
      '%s keeps the order of pipelines, transactions and single calls',
      async (kind) => {
        const { redis, slot, a } = await scene();
        const migration = await cluster.beginMigration(slot);
        if (kind === 'MOVED') await migration.finish();
        const pending: Promise<unknown>[] = [];
        let next = 0;
        for (let round = 0; round < 40; round++) {
          for (let i = 0; i < 20; i++) pending.push(redis.rpush(a, next++));
          pending.push(redis.pipeline().rpush(a, next++).set(randomUUID(), 1).rpush(a, next++).exec());
          pending.push(redis.multi().rpush(a, next++).rpush(a, next++).exec());
          await new Promise(setImmediate);
        }
        await Promise.all(pending);
        if (kind === 'ASK') await migration.finish();
        expect(await cluster.call(migration.to, 'LRANGE', a, 0, -1)).toEqual(times(next, String));
      },
    );

    test('a pipeline that is the first to meet a redirect keeps its order', async () => {
      const { redis, slot, a } = await scene();
      const migration = await cluster.beginMigration(slot);
      const batch = redis.pipeline();
      for (let i = 0; i < 2000; i++) batch.incr(a).incr(randomUUID());
      const [replies, last] = await Promise.all([batch.exec(), redis.incr(a)]);
      expect([...replies, last]).toEqual([...times(2000, (i) => [i + 1, 1]).flat(), 2001]);
      await migration.finish();
    });

    test('a burst that meets a redirect is not held to the limits of an outage', async () => {
      const { redis, slot, a } = await scene({ maxQueuedCommands: 10 });
      await cluster.moveSlot(slot);
      expect(await Promise.all(times(500, () => redis.incr(a)))).toEqual(times(500, (i) => i + 1));
    });

    test('a command waits for those that are still on their way to the old node', async () => {
      const { slot, a } = await scene();
      const { redis, proxyOf } = await connectThroughProxies();
      const held = proxyOf(await ownerOf(a)).holdAtCommand('RPUSH');
      const first = redis.rpush(a, 'first');
      const link = await held;
      await cluster.moveSlot(slot);
      let neighbour = randomUUID();
      while (slotOf(neighbour) === slot || (await ownerOf(neighbour)) !== (await ownerOf(a)))
        neighbour = randomUUID();
      // DBSIZE fetches the map first, so the client learns of the move.
      const size = redis.dbsize();
      const second = redis.rpush(a, 'second');
      await redis.exists(neighbour);
      link.release();
      expect(await Promise.all([first, second])).toEqual([1, 2]);
      await size;
    });

    test('streams of commands lose nothing and stay in order while their slots go round', async () => {
      const redis = connect();
      const keys = times(4, () => randomUUID());
      const pending: Promise<unknown>[] = [];
      let isMoving = true;
      const writing = (async () => {
        let count = 0;
        for (; isMoving; await (count % 50 === 0 ? pending.at(-100) : new Promise(setImmediate))) {
          for (const key of keys) pending.push(redis.rpush(key, count));
          count++;
        }
        return count;
      })();
      for (const key of [...keys, ...keys, ...keys]) await cluster.moveSlot(slotOf(key));
      isMoving = false;
      const count = await writing;
      await Promise.all(pending);
      for (const key of keys) expect(await redis.lrange(key, 0, -1)).toEqual(times(count, String));
    });

    test('TRYAGAIN holds a block back until its keys are together, and what follows waits for it', async () => {
      const { redis, a, b, c, migration } = await halfway();
      const retried = redirects(2);
      const block = redis.multi().set(a, 'block').set(b, 'block').exec();
      await retried;
      const after = redis.append(b, '+after');
      expect(await redis.incr(c)).toBe(1);
      await migration.finish();
      await Promise.all([block, after]);
      expect(await redis.mget([a, b])).toEqual(['block', 'block+after']);
    });

    test('atomic() that empties a key waits for the migration, and is then all or nothing', async () => {
      const { redis, slot, a, b } = await scene({ reconnectWait: 120_000 });
      await redis.multi().rpush(a, 'job').sadd(b, 'old').exec();
      const migration = await cluster.beginMigration(slot);
      const retried = redirects(2);
      const outcomes = Promise.all([
        redis.atomic().lpop(a).expect('other').tryExec(),
        redis.atomic().del(b).sadd(b, 'new').exec(),
      ]);
      await Promise.race([retried, outcomes]);
      await migration.finish();
      expect(await outcomes).toMatchObject([{ ok: false, reply: 'job' }, [1, 1]]);
      expect([await redis.lrange(a, 0, -1), await redis.smembers(b)]).toEqual([['job'], ['new']]);
    });

    test('atomic() that was turned away many times still loads its script on the new node', async () => {
      const { redis, a, migration } = await halfway({ reconnectWait: 120_000 });
      const retried = redirects(5);
      const outcome = redis.atomic().del(a).exec();
      await Promise.race([retried, outcome]);
      await cluster.call(migration.to, 'SCRIPT', 'FLUSH');
      await migration.finish();
      expect(await outcome).toEqual([1]);
    });

    test('atomic() that can remove no key runs during the migration, and rolls back', async () => {
      const { redis, a, b, migration } = await halfway();
      for (const key of [a, b]) {
        const changes = () => redis.atomic().set(key, 2, 'EX', 600).persist(key).expire(key, 600).incr(key);
        expect(await changes().expect(0).tryExec()).toMatchObject({ ok: false, reply: 3 });
        expect([await redis.get(key), await redis.ttl(key)]).toEqual(['1', -1]);
        expect(await changes().exec()).toEqual(['OK', 1, 1, 3]);
      }
      await migration.finish();
    });

    test('a lock is renewed during the migration, before and after its key moves', async () => {
      const { redis, slot, a } = await scene();
      const key = `pipewatch:lock:${a}`;
      const contender = new Contender(redis, a, 600_000, 'refuse');
      await contender.take(false, undefined);
      const migration = await cluster.beginMigration(slot);
      expect(await contender.renew()).toBeDefined();
      await migration.move(key);
      expect(await contender.renew()).toBeDefined();
      await migration.finish();
      expect(await leaseLock(redis, a).tryAcquire()).toBeNull();
    });

    test('a once id that is remembered for ever stays bound to its slot', async () => {
      const redis = connect();
      for (const key of ['a', 'b', 'c'].map((tag) => `{${tag}}${randomUUID()}`)) {
        const credit = () => redis.atomic().incr(key).exec({ once: key, onceTtl: Number.MAX_SAFE_INTEGER });
        expect([await credit(), await credit()]).toEqual([[1], 'already-committed']);
      }
    });

    test('a read that overtakes a refused write is done again behind it', async () => {
      const { redis, a, b, migration } = await halfway();
      const retried = redirects(2);
      const replies = redis
        .pipeline()
        .mset({ [a]: 2, [b]: 2 })
        .get(b)
        .exec();
      await retried;
      await migration.finish();
      expect(await replies).toEqual(['OK', '2']);
    });

    test('a write that is overtaken by another fails, and is not applied out of turn', async () => {
      const { redis, a, b, migration } = await halfway({ reconnectWait: 120_000 });
      const error = await failureOf(
        redis
          .pipeline()
          .mset({ [a]: 2, [b]: 2 })
          .set(b, 3)
          .exec(),
      );
      expect(error).toMatchObject({ applied: 'partly', results: [{ applied: 'no' }, 'OK'] });
      await migration.finish();
      expect(await redis.mget([a, b])).toEqual(['1', '3']);
    });

    test('a migration that is stuck fails what needs both nodes after reconnectWait', async () => {
      const { redis, a, b, migration } = await halfway({ reconnectWait: 200 });
      expect(await failureOf(redis.mset({ [a]: 2, [b]: 2 }))).toMatchObject({
        code: 'TRYAGAIN',
        applied: 'no',
      });
      expect([await redis.get(a), await redis.get(b)]).toEqual(['1', '1']);
      await migration.finish();
    });

    test('a held command that times out is never sent', async () => {
      const { redis, a, b, migration } = await halfway();
      const retried = redirects(2);
      const stuck = redis.mset({ [a]: 2, [b]: 2 });
      await retried;
      const error = await failureOf(redis.with({ timeout: 50 }).set(b, 3));
      expect(error).toMatchObject({ name: 'TimeoutError', applied: 'no' });
      await migration.finish();
      await stuck;
      expect(await redis.get(b)).toBe('2');
    });

    test('a blocked call follows its slot', async () => {
      const { redis, slot, a } = await scene();
      const popping = redis.blpop(a, 0);
      const owner = await ownerOf(a);
      await until('it blocks', async () =>
        /blocked_clients:1/.test(String(await cluster.call(owner, 'INFO'))),
      );
      await cluster.moveSlot(slot);
      await redis.rpush(a, 'job');
      expect(Object.values((await popping) as object)).toEqual([a, 'job']);
    });

    test('a sharded subscription follows its slot', async ({ skip }) => {
      if (!(await has('ssubscribe'))) skip();
      const { redis, slot, a } = await scene();
      const restored = gate();
      const messages = (await redis.ssubscribe(a, { onRestored: restored.open }))[Symbol.asyncIterator]();
      expect(await redis.spublish(a, 'before')).toBe(1);
      expect((await messages.next()).value.message).toBe('before');
      await cluster.moveSlot(slot);
      await restored.opened;
      expect(await redis.spublish(a, 'after')).toBe(1);
      expect((await messages.next()).value.message).toBe('after');
    });
  });

  describe('what WATCH guards', () => {
    async function rawTo(key: string): Promise<RawConnection> {
      const raw = await RawConnection.open(await ownerOf(key));
      onTestFinished(() => raw.close());
      return raw;
    }

    async function commit(raw: RawConnection, ...command: string[]) {
      await raw.call('MULTI');
      await raw.call(...command);
      return raw.call('EXEC');
    }

    test('on its own, WATCH misses a key that is created on the importing node', async () => {
      const { redis, slot, a, b } = await scene();
      await redis.set(b, 'old');
      const raw = await rawTo(a);
      await raw.call('WATCH', a);
      const migration = await cluster.beginMigration(slot);
      await redis.set(a, 'rival');
      expect(await commit(raw, 'SET', b, 'stale')).toEqual(['OK']);
      await migration.finish();
    });

    test('on its own, WATCH misses a write on the new owner when the block names no key', async () => {
      const { redis, slot, a } = await scene();
      const raw = await rawTo(a);
      await raw.call('WATCH', a);
      await cluster.moveSlot(slot);
      await redis.set(a, 'rival');
      expect(await commit(raw, 'PING')).toEqual(['PONG']);
    });

    test('watch() runs again when a key that it read is created on the importing node', async () => {
      const { redis, slot, a, b } = await scene();
      await redis.set(b, 'old');
      let finishing: Promise<void> | undefined;
      await redis.watch(b, async (tx) => {
        const seen = await tx.get(a);
        if (finishing === undefined) {
          const migration = await cluster.beginMigration(slot);
          await redis.set(a, 'rival');
          finishing = redirects().then(() => migration.finish());
        }
        return tx.multi().set(b, `saw ${seen}`);
      });
      expect(await redis.get(b)).toBe('saw rival');
      await finishing;
    });

    /** The first run reads nothing, then the slot moves and a rival writes. */
    async function readAcross(move: (slot: number) => Promise<unknown>): Promise<void> {
      const { redis, slot, a, b } = await scene();
      let runs = 0;
      const view = await redis.watch(a, async (tx) => {
        const seen = [await tx.get(a), await tx.get(b)];
        if (runs++ === 0) await move(slot).then(() => redis.mset({ [a]: 1, [b]: 1 }));
        return seen;
      });
      expect(view).toEqual(['1', '1']);
    }

    test('watch() runs again when the slot leaves under a callback that only reads', async () => {
      await readAcross((slot) => cluster.moveSlot(slot));
    });

    test('watch() runs again when the slot leaves by atomic migration', async ({ skip }) => {
      if (!(await cluster.hasAtomicMigration())) skip();
      await readAcross((slot) => cluster.moveSlotAtomically(slot));
    });

    test('watch() runs again when its key is carried off and then changed', async () => {
      const { redis, slot, a } = await scene();
      await redis.set(a, 1);
      const migration = await cluster.beginMigration(slot);
      let runs = 0;
      await redis.watch(a, async (tx) => {
        const seen = Number(await tx.get(a));
        if (runs++ === 0) await migration.move(a).then(() => redis.incrby(a, 10));
        return tx.multi().set(a, seen + 100);
      });
      // Another test's key may share the slot.
      expect(await cluster.call(migration.from, 'CLUSTER', 'GETKEYSINSLOT', slot, 1000)).not.toContain(a);
      expect(await redis.get(a)).toBe('111');
      await migration.finish();
    });

    test('on the importing node, watch() does not take a key that has yet to move for missing', async () => {
      const { redis, a, b, migration } = await halfway();
      const retried = redirects(4);
      const reading = redis.watch(a, (tx) => tx.get(b));
      await Promise.race([retried, reading]);
      await migration.finish();
      expect(await reading).toBe('1');
    });

    test('once holds across a move of its slot', async () => {
      const { redis, slot, a } = await scene();
      const add = () => redis.multi().incr(a).exec({ once: 'first' });
      expect(await add()).toEqual([1]);
      await cluster.moveSlot(slot);
      expect(await add()).toBe('already-committed');
    });
  });

  test('a sale and transfers keep their invariants through a live reshard', async () => {
    const workload = await Workload.start([connect(), connect()], {});
    for (const key of [...workload.keys, ...workload.keys]) {
      await workload.progress(20);
      await (await cluster.beginMigration(slotOf(key))).finish(25);
    }
    for (const key of (await cluster.hasAtomicMigration()) ? workload.keys.slice(0, 2) : []) {
      await cluster.moveSlotAtomically(slotOf(key));
    }
    await workload.progress(20);
    expect(await workload.stop()).toEqual({ problems: [], unknown: 0 });
  });

  test('rival updates of a key go on while its slot is migrating', async () => {
    const { redis, slot, a } = await scene();
    await redis.set(a, 0);
    const migration = await cluster.beginMigration(slot);
    const addMany = async (client) => {
      for (let i = 0; i < 100; i++) await client.update(a, (old) => Number(old) + 1);
    };
    await Promise.all(times(3, () => addMany(connect({ reconnectWait: 120_000 }))));
    await migration.finish();
    expect(await redis.get(a)).toBe('300');
  });

  test('close() leaves nothing open, whatever the client was doing', async () => {
    const { a, b, migration } = await halfway();
    expect(await leftAfterClosing({ urls: cluster.urls, torn: [a, b] })).toEqual({});
    await migration.finish();
  });

  test('ASK to a node that has no slot connects on demand, and DBSIZE counts it once it has one', async () => {
    const { redis, slot, a } = await scene();
    const counter = connect();
    // Earlier tests leave keys that are about to expire.
    await counter.flushall();
    const migration = await cluster.beginMigration(slot, await cluster.addNode());
    expect(await redis.incr(a)).toBe(1);
    expect(await redis.multi().incr(a).exec()).toEqual([2]);
    expect(await redis.update(a, (old) => `${old}0`)).toBe('20');
    await migration.finish();
    expect(await cluster.call(migration.to, 'GET', a)).toBe('20');
    expect(await counter.dbsize()).toBe(1);
  });
});
