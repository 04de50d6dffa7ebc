import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, vi } from 'vitest';
import { failureOf, freshKeys, times } from '../support/clients';
import { nextEvent, test } from '../support/fault-fixtures';
import { hasRedis } from '../support/targets';

const MIB = 1024 * 1024;

function stall(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

describe.runIf(hasRedis)('under load', () => {
  test('1,000,000 commands at once all succeed', { timeout: 180_000 }, async ({ direct }) => {
    const [key] = freshKeys();
    const counts = await Promise.all(times(1_000_000, () => direct.incr(key)));
    expect(counts.findIndex((count, index) => count !== index + 1)).toBe(-1);
  });

  test.for(['pipeline', 'multi'] as const)(
    'a %s of over 512 MB works, and is encoded only as the socket takes it',
    { timeout: 180_000 },
    async (kind, { direct }) => {
      const [key] = freshKeys();
      const value = 'x'.repeat(MIB);
      const batch = (await direct.connect())[kind]();
      for (let i = 0; i < 520; i++) batch.set(key, value);
      const before = process.memoryUsage().arrayBuffers;
      const replies = batch.strlen(key).exec();
      expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(64 * MIB);
      expect(await replies).toEqual([...times(520, () => 'OK'), MIB]);
    },
  );

  test('with the server down, 200,000 commands fill the queue and the rest fail at once', async ({
    connect,
    proxy,
  }) => {
    // On a loaded machine, making this many calls can outlast the default wait.
    const redis = await connect(proxy.url, { reconnectWait: 600_000 }).connect();
    await Promise.all([nextEvent(redis, 'disconnect'), proxy.refuse()]);
    const [key] = freshKeys();
    const calls = times(200_000, () => redis.incr(key).catch((error) => error));
    const refusals = new Set(await Promise.all(calls.slice(100_000)));
    await proxy.accept();
    expect([...refusals]).toMatchObject([
      {
        name: 'QueueFullError',
        applied: 'no',
        message: expect.stringMatching(/maxQueuedCommands.*127\.0\.0\.1/),
      },
    ]);
    expect(await calls[99_999]).toBe(100_000);
  });

  test('with the server down, the queue is capped by bytes too', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    await redis.connect();
    await Promise.all([nextEvent(redis, 'error'), proxy.refuse()]);
    const value = Buffer.alloc(MIB);
    const fitting = times(63, () => redis.set(key, value));
    expect(await failureOf(redis.set(key, value))).toMatchObject({ name: 'QueueFullError', applied: 'no' });
    await proxy.accept();
    expect(new Set(await Promise.all(fitting))).toEqual(new Set(['OK']));
  });
});

describe.runIf(hasRedis)('when the event loop stalls past a limit', () => {
  test('replies that have arrived are not timeouts', async ({ direct }) => {
    const [key] = freshKeys();
    const hasty = (await direct.connect()).with({ timeout: 100 });
    const counts = Promise.all(times(1000, () => hasty.incr(key)));
    await new Promise((resolve) => process.nextTick(resolve));
    stall(1000);
    expect((await counts).at(-1)).toBe(1000);
  });

  test('the connection is not taken for dead', async ({ connect, server }) => {
    const [key] = freshKeys();
    const redis = await connect(server.url, { silenceTimeout: 200 }).connect();
    const count = redis.incr(key);
    await new Promise((resolve) => process.nextTick(resolve));
    stall(1000);
    expect(await count).toBe(1);
  });

  test('transactions that wait for a turn or a connection do not give up', async ({ connect, server }) => {
    const [a, b] = freshKeys();
    const redis = connect(server.url, { maxTransactionConnections: 1 });
    const stalling = redis.watch(a, async (tx) => {
      // After a single read it ends without a further round trip, which the others would have to wait for.
      const value = tx.get(a);
      await new Promise((resolve) => setImmediate(resolve));
      stall(1400);
      return value;
    });
    const waiting = [a, b].map((key) => redis.watch(key, (tx) => tx.multi().incr(key), { deadline: 1000 }));
    expect(await Promise.all([stalling, ...waiting])).toEqual([null, [1], [1]]);
  });

  test('a watch nested on the same key still fails first, and names the cause', async ({ direct }) => {
    const [key] = freshKeys();
    const options = { deadline: 100 };
    // The stall passes the nested call's deadline, and ends just before the outer callback's time does.
    const nested = () => Promise.all([direct.watch(key, () => 1, options), sleep(20, 330).then(stall)]);
    await expect(direct.watch(key, nested, options)).rejects.toThrow(/nested/);
  });
});

describe.runIf(hasRedis)("with fake timers in the user's tests", () => {
  test('connecting, commands, retries, reconnecting and closing still complete', async ({
    redis,
    proxy,
    own,
  }) => {
    const [key] = freshKeys();
    own({ close: vi.useRealTimers });
    vi.useFakeTimers();
    expect(await redis.with({ timeout: 50_000 }).incr(key)).toBe(1);
    const conflictsThrice = redis.watch(key, async (tx) => {
      if (Number(await tx.get(key)) < 4) await redis.incr(key);
      return tx.multi().incr(key);
    });
    expect(await conflictsThrice).toEqual([5]);
    await Promise.all([nextEvent(redis, 'error'), proxy.refuse()]);
    await proxy.accept();
    const last = redis.get(key);
    await last;
    await Promise.all([redis.ping(), redis.close()]);
    expect(await last).toBe('5');
  });
});
