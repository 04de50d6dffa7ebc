import { setTimeout as delay } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { abandon, type Connect, eventually, fill, gate, open, startConsumer, unique, upTo } from './support';

export function consumerRecoverySuite(connect: Connect): void {
  const setUp = async () => ({ redis: await open(connect), stream: unique() });

  it("takes over a dead consumer's entries", async () => {
    const { redis, stream } = await setUp();
    await fill(redis, stream, 30);
    await abandon(redis, stream, 30);
    const counts = new Set<number>();
    const { consumer, seen } = startConsumer(redis, stream, {
      claimAfter: 100,
      handler: ({ deliveries }) => counts.add(deliveries),
    });
    await eventually(async () => expect(await consumer.lag()).toEqual({ waiting: 0, pending: 0 }));
    expect(seen).toEqual(upTo(30));
    expect([...counts]).toEqual([2]);
  });

  it('renews its claim on the running entry and on the one behind it, without counting deliveries', async () => {
    const { redis, stream } = await setUp();
    await fill(redis, stream, 2);
    const slow = gate();
    const { consumer } = startConsumer(redis, stream, { claimAfter: 1600, handler: () => slow.opened });
    await eventually(async () => expect((await consumer.lag()).pending).toBe(2));
    const rival = startConsumer(redis, stream, { claimAfter: 1600 });
    await delay(2100);
    const mine = { consumer: consumer.name, deliveries: 1 };
    expect(await redis.xpendingRange(stream, 'g', '-', '+', 10)).toMatchObject([mine, mine]);
    expect(rival.seen).toEqual([]);
  });

  it('neither takes back, starts nor retries an entry that another consumer took over', async () => {
    const { redis, stream } = await setUp();
    const ids = await fill(redis, stream, 3);
    const slow = gate();
    const { consumer, seen } = startConsumer(redis, stream, {
      claimAfter: 2000,
      handler: ({ fields }) => fields.n === '0' && slow.opened.then(() => Promise.reject(new Error('late'))),
    });
    await eventually(async () => expect((await consumer.lag()).pending).toBe(2));
    await redis.xclaimJustId(stream, 'g', 'rival', 0, ids.slice(0, 2));
    // It reads the third entry once it has noticed the loss of the second.
    await eventually(async () => expect((await consumer.lag()).pending).toBe(3));
    slow.open();
    await eventually(async () => expect((await consumer.lag()).pending).toBe(2));
    expect(seen).toEqual([0, 2]);
    expect((await redis.xpending(stream, 'g')).consumers).toEqual([{ name: 'rival', count: 2 }]);
  });

  it('buries an entry whose consumers keep dying, and spares those that only waited behind it', async () => {
    const { redis, stream } = await setUp();
    const ids = await fill(redis, stream, 3);
    await abandon(redis, stream, 3);
    const letClaimsLapse = () => redis.xclaimJustId(stream, 'g', 'gone', 0, ids, 'IDLE', 60_000);
    const never = gate();
    for (const _ of upTo(2)) {
      await letClaimsLapse();
      const doomed = await open(connect);
      const { seen } = startConsumer(doomed, stream, { handler: () => never.opened });
      await eventually(() => expect(seen).toEqual([0]));
      await doomed.close();
    }
    await letClaimsLapse();
    const { consumer, seen } = startConsumer(redis, stream, { maxDeliveries: 3 });
    await eventually(async () => expect(await consumer.lag()).toEqual({ waiting: 0, pending: 0 }));
    expect(seen.sort()).toEqual([1, 2]);
    expect(await redis.xrange(await consumer.deadLetterKey(), '-', '+')).toMatchObject([
      { fields: { n: '0', 'dead:deliveries': '3', 'dead:error': expect.stringMatching(/died/) } },
    ]);
  });

  it('runs entries that outlived two consumers one at a time', async () => {
    const { redis, stream } = await setUp();
    const ids = await fill(redis, stream, 4);
    await abandon(redis, stream, 4);
    await redis.xclaimJustId(stream, 'g', 'gone', 0, ids, 'RETRYCOUNT', 2);
    const pendingAtStart: number[] = [];
    startConsumer(redis, stream, {
      claimAfter: 100,
      concurrency: 4,
      handler: async () => pendingAtStart.push((await redis.xpending(stream, 'g')).count),
    });
    await eventually(() => expect(pendingAtStart).toEqual([4, 3, 2, 1]));
  });

  it('reports a pending entry that was trimmed, clears it and goes on', async () => {
    const { redis, stream } = await setUp();
    const ids = await fill(redis, stream, 3);
    await abandon(redis, stream, 3);
    await redis.xtrim(stream, 'MAXLEN', 2);
    const { consumer, seen, errors } = startConsumer(redis, stream, { claimAfter: 100 });
    await eventually(async () => expect(await consumer.lag()).toEqual({ waiting: 0, pending: 0 }));
    expect(seen).toEqual([1, 2]);
    expect(errors.map(({ message }) => message)).toEqual([
      expect.stringContaining(`acknowledged them: ${ids[0]}.`),
    ]);
  });

  it('still handles, retries and buries entries that were trimmed after it read them', async () => {
    const { redis, stream } = await setUp();
    await fill(redis, stream, 2);
    const slow = gate();
    const { consumer, seen } = startConsumer(redis, stream, {
      claimAfter: 100,
      maxDeliveries: 2,
      handler: ({ fields }) =>
        fields.n === '0' && slow.opened.then(() => Promise.reject(new Error('no good'))),
    });
    await eventually(async () => expect((await consumer.lag()).pending).toBe(2));
    await redis.xtrim(stream, 'MAXLEN', 0);
    await delay(150);
    slow.open();
    await eventually(() => expect(seen).toEqual([0, 0, 1]));
    expect(await redis.xrange(await consumer.deadLetterKey(), '-', '+')).toMatchObject([
      { fields: { n: '0' } },
    ]);
  });

  it('makes its group again when that is deleted', async () => {
    const { redis, stream } = await setUp();
    await fill(redis, stream, 2);
    const { consumer, seen, errors } = startConsumer(redis, stream, { from: 'end', claimAfter: 400 });
    await consumer.ready();
    await redis.multi().xgroupDestroy(stream, 'g').xadd(stream, '*', { n: 2 }).exec();
    await eventually(() => expect(seen).toEqual([2]));
    expect(errors.map(({ message }) => message)).toEqual([expect.stringMatching(/made again/)]);
  });

  it('does not bring a deleted stream back, and goes on when a producer does', async () => {
    const { redis, stream } = await setUp();
    const { consumer, seen } = startConsumer(redis, stream, { claimAfter: 100, trim: true });
    await consumer.ready();
    await redis.del(stream);
    await delay(200);
    expect(await redis.exists(stream)).toBe(0);
    expect(await consumer.lag()).toEqual({ waiting: 0, pending: 0 });
    await fill(redis, stream, 2);
    await eventually(() => expect(seen).toEqual([0, 1]));
  });

  it("removes dead consumers' names, but not an idle one's or another program's", async () => {
    const { redis, stream } = await setUp();
    await fill(redis, stream, 1);
    await abandon(redis, stream, 1, 'pipewatch:host:1:dead');
    await redis.xgroupCreateConsumer(stream, 'g', 'foreign');
    const living = upTo(2).map(() => startConsumer(redis, stream, { claimAfter: 100 }));
    await eventually(async () => {
      const names = (await redis.xinfoConsumers(stream, 'g')).map(({ name }) => name);
      expect(names.sort()).toEqual(['foreign', ...living.map(({ consumer }) => consumer.name)].sort());
    });
    await eventually(() => expect(living.flatMap(({ seen }) => seen)).toContain(0));
  });

  it('has an effect exactly once with once, though the entry is delivered twice', async () => {
    const { redis, stream } = await setUp();
    await fill(redis, stream, 20);
    const total = `${stream}:total`;
    const { consumer, seen } = startConsumer(redis, stream, {
      concurrency: 4,
      async handler({ id, deliveries }) {
        await redis
          .multi()
          .incr(total)
          .exec({ once: `${stream}:${id}` });
        if (deliveries === 1) throw new Error('fails after its effect');
      },
    });
    await eventually(async () => expect(await consumer.lag()).toEqual({ waiting: 0, pending: 0 }));
    expect(seen).toHaveLength(40);
    expect(await redis.get(total)).toBe('20');
  });
}
