import { AsyncLocalStorage } from 'node:async_hooks';
import { getEventListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { consume, leaseLock, UsageError, versionedRecord } from '@pipewatch/client';
import { describe, expect, vi } from 'vitest';
import { failureOf, freshKeys, gate, times } from '../support/clients';
import { test } from '../support/fault-fixtures';
import { hasRedis } from '../support/targets';

const storage = new AsyncLocalStorage<string>();
const NAMES = ['ann', 'bob', 'cy'];

describe.runIf(hasRedis)('the callbacks of transactions', () => {
  test.for([
    ['update', (redis, key, see) => redis.update(key, see)],
    ['an async update', (redis, key, see) => redis.update(key, () => sleep(1).then(see))],
    [
      'watch',
      (redis, key, see) =>
        redis.watch(key, async (tx) => tx.multi().append(key, (await tx.type(key)) && see())),
    ],
    ['a lock', (redis, key, see) => leaseLock(redis, key).run(see)],
  ])("run in their own caller's async context: %s", async ([, call], { direct }) => {
    const [key] = freshKeys();
    const seen = [];
    const see = () => String(seen.push(storage.getStore()));
    await Promise.all(NAMES.map((name) => storage.run(name, () => call(direct, key, see))));
    expect(seen).toEqual(NAMES);
  });

  test("run in no caller's context where they serve many: groupCommit", async ({ direct }) => {
    const ask = direct.groupCommit<void, unknown>({
      keys: [freshKeys().next().value],
      decide: async (_tx, members) => void members.map((member) => member.decline(storage.getStore())),
    });
    expect(await Promise.all(NAMES.map((name) => storage.run(name, () => ask())))).toEqual(
      NAMES.map(() => undefined),
    );
  });

  test('that hold every connection do not stop a lock, a record or dead letters', async ({
    connect,
    server,
  }) => {
    const redis = connect(server.url, { maxTransactionConnections: 1 });
    const [key, name, page, stream] = freshKeys();
    const [started, done] = [gate(), gate()];
    const blocker = redis.watch(key, () => started.open() ?? done.opened, { deadline: 600_000 });
    await started.opened;

    const lease = await leaseLock(redis, name, { ttl: 2000 }).acquire();
    const until = () => redis.hget(`pipewatch:lock:${name}`, 'until');
    const granted = await until();
    await versionedRecord(redis, page).write('text', null);
    await redis.xadd(stream, '*', { n: 1 });
    const handler = () => Promise.reject(new Error('no good'));
    const consumer = consume(redis, { stream, group: 'group', maxDeliveries: 1, handler, onError() {} });
    await vi.waitFor(async () => expect(await redis.xlen(await consumer.deadLetterKey())).toBe(1), 10_000);
    await vi.waitFor(async () => expect(await until()).not.toBe(granted), 10_000);
    expect(await lease.release()).toBe(true);
    done.open();
    await Promise.all([blocker, consumer.stop()]);
  });

  test.for([
    [
      'update',
      (redis, key, options) => () => redis.update(key, (old) => sleep(20, Number(old) + 1), options),
    ],
    [
      'groupCommit',
      (redis, key, options) =>
        redis.groupCommit({
          keys: [key],
          options,
          async decide(tx, members) {
            await tx.get(key);
            for (const member of members) member.accept(await sleep(20));
            return tx.multi().incrby(key, members.length);
          },
        }),
    ],
  ])(
    'that are slow commit in groups short enough to fit between the writes of a rival: %s',
    async ([, make], { redis, direct }) => {
      const [key] = freshKeys();
      const add = make(redis, key, { deadline: 1000 });
      const rival = setInterval(() => direct.incrby(key, 0), 400);
      await Promise.all(times(40, () => add())).finally(() => clearInterval(rival));
      expect(await direct.get(key)).toBe('40');
    },
  );
});

describe.runIf(hasRedis)('transactions, locks and records', () => {
  test('many lock waiters share one listener on a signal', async ({ direct, redis }) => {
    const names = times(12, () => freshKeys().next().value);
    await Promise.all(names.map((name) => leaseLock(direct, name).acquire()));
    const controller = new AbortController();
    const { signal } = controller;
    const waiters = [...names, ...names].map((name) => failureOf(leaseLock(redis, name).acquire({ signal })));
    await Promise.all([redis.ping(), direct.ping()]);
    expect(getEventListeners(signal, 'abort').length).toBeLessThan(2);
    controller.abort();
    expect(new Set((await Promise.all(waiters)).map(({ name }) => name))).toEqual(new Set(['AbortError']));
  });

  test.for([
    ['atomic', (redis, key) => redis.atomic().get(key).exec()],
    ['atomic with once', (redis, key) => redis.atomic().incr(key).tryExec({ once: true })],
    ['an unmet expectation', (redis, key) => redis.atomic().llen(key).expect(0).exec()],
    ['multi with once', (redis, key) => redis.multi().incr(key).exec({ once: key })],
    ['a read in watch', (redis, key) => redis.watch(key, (tx) => tx.get(key))],
    ['the commit of watch', (redis, key) => redis.watch(key, (tx) => tx.multi().incr(key))],
    ['tx.atomic', (redis, key) => redis.watch(key, (tx) => tx.atomic().incr(key))],
    [
      'a conflict',
      (redis, key) =>
        redis.watch(
          key,
          async (tx) => tx.multi().rpush(key, (await tx.llen(key)) + (await redis.rpush(key, 1))),
          { retries: 0 },
        ),
    ],
    ['update', (redis, key) => redis.update(key, () => 1)],
    ["an update's bad value", (redis, key) => redis.update(`${key}:2`, () => undefined)],
  ])('name the awaiting caller in the stack of an error: %s', async ([, call], { direct }) => {
    const [key] = freshKeys();
    await direct.rpush(key, 'x');
    async function checkOutBasket() {
      await call(direct, key);
    }
    expect((await failureOf(checkOutBasket())).stack).toContain('checkOutBasket');
  });

  const bogus = { bogus: 60 };
  test.for([
    ['atomic', (redis) => redis.atomic(bogus)],
    ['atomic().exec', (redis, key) => redis.atomic().incr(key).exec(bogus)],
    ['atomic().tryExec', (redis, key) => redis.atomic().incr(key).tryExec({}, bogus)],
    ['multi().exec', (redis, key) => redis.multi().incr(key).exec({}, bogus)],
    ['watch', (redis, key) => redis.watch(key, () => 1, {}, bogus)],
    ['tx.multi', (redis, key) => redis.watch(key, (tx) => tx.multi(bogus))],
    ['update', (redis, key) => redis.update(key, () => 1, bogus)],
    ['update with an id', (redis, key) => redis.update(key, () => 1, { once: 'id' })],
    ['update with a number', (redis, key) => redis.update(key, () => 1, 60)],
    ['groupCommit', (redis, key) => redis.groupCommit({ keys: [key], decide() {} }, bogus)],
    [
      "groupCommit's function",
      (redis, key) => redis.groupCommit({ keys: [key], decide: (_, [member]) => member.decline() })(1, bogus),
    ],
    ['versionedRecord', (redis, key) => versionedRecord(redis, key, bogus)],
    ['record.write', (redis, key) => versionedRecord(redis, key).write('a', null, bogus)],
    ['leaseLock', (redis, key) => leaseLock(redis, key, {}, bogus)],
    ['lock.tryAcquire', (redis, key) => leaseLock(redis, key).tryAcquire(bogus)],
    ['lock.run', (redis, key) => leaseLock(redis, key).run(() => 1, {}, bogus)],
  ])('refuse an option or an argument that they would ignore: %s', async ([, call], { direct }) => {
    await expect(async () => call(direct, freshKeys().next().value)).rejects.toBeInstanceOf(UsageError);
  });
});
