import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises';
import { consume, UsageError } from '@pipewatch/client';
import { expect, it } from 'vitest';
import {
  AWKWARD_KEYS,
  type Connect,
  eventually,
  fill,
  gate,
  open,
  startConsumer,
  unique,
  upTo,
} from './support';

const fail = () => Promise.reject(new Error('no good'));

export function consumerSuite(connect: Connect): void {
  const setUp = async () => ({ redis: await open(connect), stream: unique() });

  it('creates its group, handles old and new entries in order, and leaves nothing behind', async () => {
    const { redis, stream } = await setUp();
    await fill(redis, stream, 3000);
    const { consumer, seen, errors } = startConsumer(redis, stream);
    await eventually(() => expect(seen).toHaveLength(3000));
    await fill(redis, stream, 5, 3000);
    await eventually(() => expect(seen).toHaveLength(3005));
    await consumer.stop();
    expect(seen).toEqual(upTo(3005));
    expect(await consumer.lag()).toEqual({ waiting: 0, pending: 0 });
    expect(await redis.xinfoConsumers(stream, 'g')).toEqual([]);
    expect(await redis.xlen(stream)).toBe(3005);
    expect(errors).toEqual([]);
  });

  it("skips the past with from: 'end'", async () => {
    const { redis, stream } = await setUp();
    await fill(redis, stream, 2);
    const { consumer, seen } = startConsumer(redis, stream, { from: 'end' });
    await consumer.ready();
    await fill(redis, stream, 1, 2);
    await eventually(() => expect(seen).toEqual([2]));
  });

  it('runs as many handlers at once as it may, and no more', async () => {
    const { redis, stream } = await setUp();
    await fill(redis, stream, 200);
    let running = 0;
    let most = 0;
    const { seen } = startConsumer(redis, stream, {
      concurrency: 7,
      async handler() {
        most = Math.max(most, ++running);
        await delay(1);
        running--;
      },
    });
    await eventually(() => expect(seen).toHaveLength(200));
    expect(most).toBe(7);
  });

  it('shares a stream between consumers, each entry to one of them', async () => {
    const { redis, stream } = await setUp();
    await fill(redis, stream, 400);
    const allAtWork = gate();
    const handler = () => allAtWork.opened.then(nextTurn);
    const all = upTo(3).map(() => startConsumer(redis, stream, { handler, batchSize: 10 }));
    await eventually(() => expect(all.map(({ seen }) => seen.length)).toEqual([1, 1, 1]));
    allAtWork.open();
    await eventually(() => expect(all.flatMap(({ seen }) => seen).sort((a, b) => a - b)).toEqual(upTo(400)));
  });

  it('acknowledges only after success, holds little while its handler is slow, and reports the lag', async () => {
    const { redis, stream } = await setUp();
    const ids = await fill(redis, stream, 1500);
    const slow = gate();
    const { consumer } = startConsumer(redis, stream, { handler: () => slow.opened });
    await eventually(async () => expect(await consumer.lag()).toEqual({ waiting: 1498, pending: 2 }));
    await redis.xdel(stream, ids[700] as string);
    expect(await consumer.lag()).toEqual({ waiting: 1497, pending: 2 });
    slow.open();
    await eventually(async () => expect(await consumer.lag()).toEqual({ waiting: 0, pending: 0 }));
  });

  it('keeps the order through retries, and stores each delivery before it is made', async () => {
    const { redis, stream } = await setUp();
    await fill(redis, stream, 4);
    const counts: [given: number, stored: number | undefined][] = [];
    const { seen, errors } = startConsumer(redis, stream, {
      async handler({ id, fields, deliveries }) {
        if (fields.n !== '1') return;
        counts.push([deliveries, (await redis.xpendingRange(stream, 'g', id, id, 1))[0]?.deliveries]);
        if (deliveries < 3) throw new Error('not yet');
      },
    });
    await eventually(() => expect(seen).toEqual([0, 1, 1, 1, 2, 3]));
    expect(counts).toEqual(upTo(3).map((n) => [n + 1, n + 1]));
    expect(errors.map(({ message }) => message)).toEqual(['not yet', 'not yet']);
  });

  it('waits longer before each retry', async () => {
    const { redis, stream } = await setUp();
    await fill(redis, stream, 1);
    const times: number[] = [];
    startConsumer(redis, stream, {
      retryDelay: 16,
      handler: () => times.push(performance.now()) < 6 && fail(),
    });
    await eventually(() => expect(times).toHaveLength(6));
    // The fifth delay is 256 ms, of which jitter leaves at least a quarter.
    expect((times[5] as number) - (times[4] as number)).toBeGreaterThan(60);
  });

  it('moves an entry that keeps failing to the dead-letter stream, byte for byte, and goes on', async () => {
    const { redis, stream } = await setUp();
    const bytes = Buffer.from(upTo(256));
    const id = await redis.xadd(stream, '*', 'n', 0, 'blob', bytes, 'blob', 'again');
    await fill(redis, stream, 1, 1);
    const { consumer, seen } = startConsumer(redis, stream, {
      maxDeliveries: 3,
      handler: ({ fields }) => fields.n === '0' && fail(),
    });
    await eventually(() => expect(seen).toEqual([0, 0, 0, 1]));
    await consumer.stop();
    const dead = await redis.with({ binary: true }).call('XRANGE', await consumer.deadLetterKey(), '-', '+');
    const notes = ['dead:id', id, 'dead:group', 'g', 'dead:deliveries', '3', 'dead:error', 'Error: no good'];
    const fields = ['n', '0', 'blob', bytes, 'blob', 'again', ...notes].map((part) =>
      Buffer.from(part as string),
    );
    expect(dead).toEqual([[expect.anything(), fields]]);
    expect(await consumer.lag()).toEqual({ waiting: 0, pending: 0 });
  });

  it('dead-letters an entry with more fields than a script can pass on', async () => {
    const { redis, stream } = await setUp();
    const fields = Object.fromEntries(upTo(4000).map((n) => [`f${n}`, `${n}`]));
    const id = await redis.xadd(stream, '*', fields);
    await fill(redis, stream, 1, 1);
    const { consumer, seen } = startConsumer(redis, stream, {
      maxDeliveries: 1,
      handler: (entry) => entry.id === id && fail(),
    });
    await eventually(() => expect(seen).toContain(1));
    await consumer.stop();
    const dead = await redis.xrange(await consumer.deadLetterKey(), '-', '+');
    expect(dead).toMatchObject([{ fields: { ...fields, 'dead:id': id } }]);
    expect(await consumer.lag()).toEqual({ waiting: 0, pending: 0 });
  });

  it.each(AWKWARD_KEYS)(
    'has a dead-letter stream under the prefix %j for a stream like %j',
    async (keyPrefix, name) => {
      const redis = (await open(connect)).with({ keyPrefix });
      const stream = name + unique();
      await fill(redis, stream, 1);
      const { consumer, errors } = startConsumer(redis, stream, { maxDeliveries: 1, handler: fail });
      const dead = await consumer.deadLetterKey();
      await eventually(async () => expect(await redis.xlen(dead)).toBe(1));
      expect(await redis.with({ keyPrefix: '' }).xlen(keyPrefix + dead)).toBe(1);
      expect(errors).toHaveLength(1);
    },
  );

  it('keeps an entry pending while the dead-letter key holds something else', async () => {
    const { redis } = await setUp();
    const [stream, deadLetter] = ['in', 'out'].map((name) => `{held}${name}${unique()}`) as [string, string];
    const { consumer, errors } = startConsumer(redis, stream, {
      deadLetter,
      maxDeliveries: 1,
      handler: fail,
    });
    await consumer.ready();
    await redis.set(deadLetter, 'text');
    await fill(redis, stream, 1);
    await eventually(() => expect(errors[1]?.message).toMatch(/holds a string/));
    expect(await consumer.lag()).toEqual({ waiting: 0, pending: 1 });
    await redis.del(deadLetter);
    await eventually(async () => expect(await redis.xlen(deadLetter)).toBe(1));
  });

  it('trims only what every group has acknowledged', async () => {
    const { redis, stream } = await setUp();
    const ids = await fill(redis, stream, 300);
    await redis.xgroupCreate(stream, 'slow', '0');
    await redis.xreadgroup('GROUP', 'slow', 'c', 'COUNT', 250, 'STREAMS', stream, '>');
    await redis.xack(stream, 'slow', ids.slice(0, 250).toSpliced(120, 1));
    const { seen, errors } = startConsumer(redis, stream, { trim: true, claimAfter: 200 });
    await eventually(() => expect(seen).toHaveLength(300));
    await eventually(async () => expect(await redis.xlen(stream)).toBe(180));
    await redis.xack(stream, 'slow', ids[120] as string);
    await eventually(async () => expect(await redis.xlen(stream)).toBe(50));
    await redis.xgroupDestroy(stream, 'slow');
    await eventually(async () => expect(await redis.xlen(stream)).toBe(0));
    expect(errors).toEqual([]);
  });

  it('finishes and acknowledges all it has read when it is stopped', async () => {
    const { redis, stream } = await setUp();
    await fill(redis, stream, 50);
    const slow = gate();
    const { consumer, seen } = startConsumer(redis, stream, { concurrency: 2, handler: () => slow.opened });
    await eventually(async () => expect((await consumer.lag()).pending).toBe(4));
    const stopped = consumer[Symbol.asyncDispose]();
    slow.open();
    await stopped;
    expect(seen).toEqual(upTo(4));
    expect(await consumer.lag()).toEqual({ waiting: 46, pending: 0 });
  });

  it('hands an entry that awaits a retry, and those behind it, straight to the next consumer', async () => {
    const { redis, stream } = await setUp();
    await fill(redis, stream, 5);
    const first = startConsumer(redis, stream, { retryDelay: 60_000, handler: fail });
    await eventually(async () => expect((await first.consumer.lag()).pending).toBeGreaterThan(1));
    await first.consumer.stop();
    expect(first.seen).toEqual([0]);
    const { seen } = startConsumer(redis, stream);
    await eventually(() => expect(seen).toEqual(upTo(5)));
  });

  it('gives up on a handler that hangs when the time to stop is over', async () => {
    const { redis, stream } = await setUp();
    await fill(redis, stream, 1);
    const never = gate();
    const { consumer, seen, errors } = startConsumer(redis, stream, { handler: () => never.opened });
    await eventually(() => expect(seen).toEqual([0]));
    await consumer.stop({ timeout: 50 });
    expect(errors[0]?.message).toMatch(/did not drain within 50 ms/);
    expect(await consumer.lag()).toEqual({ waiting: 0, pending: 1 });
  });

  it('ends quietly when its client is closed, and starts no more handlers', async () => {
    const { redis, stream } = await setUp();
    await fill(redis, stream, 5);
    const slow = gate();
    const busy = startConsumer(redis, stream, { handler: () => slow.opened });
    const idle = startConsumer(redis, unique());
    await idle.consumer.ready();
    await eventually(async () => expect((await busy.consumer.lag()).pending).toBe(2));
    await redis.close();
    slow.open();
    await Promise.all([busy.consumer.stop(), idle.consumer.stop()]);
    expect(busy.seen).toEqual([0]);
    expect([...busy.errors, ...idle.errors]).toEqual([]);
  });

  it('gives Buffers on a binary client, and works on one with bigints and a timeout', async () => {
    const { redis, stream } = await setUp();
    await fill(redis, stream, 1);
    const got: unknown[] = [];
    const consumer = consume(redis.with({ binary: true, bigint: true, timeout: 5000 }), {
      stream,
      group: 'g',
      retryDelay: 1,
      onError() {},
      handler: ({ fields, deliveries }) => got.push([fields.n, deliveries]) === 1 && fail(),
    });
    await eventually(() => expect(got).toEqual([1, 2].map((count) => [Buffer.from('0'), count])));
    await consumer.stop();
    expect(await consumer.lag()).toEqual({ waiting: 0, pending: 0 });
  });

  it('rejects ready() while the key is not a stream, and starts once it is', async () => {
    const { redis, stream } = await setUp();
    await redis.set(stream, 'text');
    const { consumer, seen } = startConsumer(redis, stream);
    await expect(consumer.ready()).rejects.toMatchObject({ code: 'WRONGTYPE', applied: 'no' });
    await redis.del(stream);
    await fill(redis, stream, 1);
    await eventually(() => expect(seen).toEqual([0]));
  });

  it.each([
    [{ handler: undefined }, /needs the option "handler"/],
    [{ concurrency: 0 }, /"concurrency"/],
    [{ concurency: 2 }, /no option "concurency"/],
    [{ deadLetter: 's' }, /must not be the stream itself/],
  ])('refuses the options %j', async (bad, message) => {
    const { redis } = await setUp();
    const start = () => consume(redis, { stream: 's', group: 'g', handler() {}, ...bad } as never);
    expect(start).toThrow(UsageError);
    expect(start).toThrow(message);
  });
}
