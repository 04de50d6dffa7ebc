import type { Tx } from '@pipewatch/client';
import { describe, expect, vi } from 'vitest';
import { failureOf, freshKeys, gate, times } from '../support/clients';
import { nextEvent, test } from '../support/fault-fixtures';
import { hasRedis } from '../support/targets';

// Each test waits out a default limit of 5 s, so they all run at once.
vi.setConfig({ maxConcurrency: 20 });

describe.runIf(hasRedis).concurrent('with default limits', () => {
  test('a peer that stops answering is replaced; reads go again, writes do not', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    await redis.set(key, 1);
    proxy.hold('toServer');
    const [lost, write, read] = [nextEvent(redis, 'disconnect'), failureOf(redis.incr(key)), redis.get(key)];
    expect((await lost)[0].message).toMatch(/no answer for 5000 ms \(silenceTimeout\)/);
    expect(await write).toMatchObject({ applied: 'unknown' });
    expect(await read).toBe('1');
  });

  test('a long BLPOP is spared', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    expect(await redis.blpop(key, 6.5)).toBeNull();
    expect(proxy.accepted).toBe(1);
  });

  test('a call with a longer timeout of its own is spared', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    await redis.connect();
    proxy.hold('toClient');
    setTimeout(() => proxy.release(), 6500);
    expect(await redis.with({ timeout: 50_000 }).incr(key)).toBe(1);
  });

  test('a watch on silent connections starts again on a new one', async ({ redis, proxy }) => {
    const [a, b] = freshKeys();
    // Nested, so that two connections are open and then idle.
    await redis.watch(a, () => redis.watch(b, (tx) => tx.get(b)));
    proxy.hold('toServer');
    expect(await redis.watch(a, (tx) => tx.multi().incr(a))).toEqual([1]);
  });

  test('a silent subscriber connection is noticed and replaced', async ({ redis, proxy, direct }) => {
    const [channel] = freshKeys();
    const [restored, heard] = [gate(), gate<string>()];
    await redis.subscribe(channel, heard.open, { onRestored: restored.open });
    proxy.hold('toClient');
    await restored.opened;
    await direct.publish(channel, 'back');
    expect(await heard.opened).toBe('back');
  });

  test('a peer that accepts and never speaks fails the first call', async ({ redis, proxy }) => {
    proxy.freeze();
    const error = await failureOf(redis.incr('key'));
    expect(error).toMatchObject({ name: 'ConnectionError', applied: 'no' });
    expect(error.message).toMatch(/no answer for 5000 ms \(connectTimeout\)/);
  });

  test('every kind of call gives up on a server that stays away, and works once it is back', async ({
    redis,
    proxy,
  }) => {
    const [key] = freshKeys();
    await redis.connect();
    await Promise.all([nextEvent(redis, 'disconnect'), proxy.refuse()]);
    const calls = [
      redis.incr(key),
      redis.multi().incr(key).exec({ once: true }),
      redis.blpop(key, 0),
      redis.subscribe(key),
      ...times(50, () => redis.watch(key, (tx) => tx.multi().incr(key))),
      ...times(2000, () => redis.update(`${key}:other`, () => 1)),
    ];
    for (const error of await Promise.all(calls.map(failureOf))) {
      expect(error).toMatchObject({
        applied: 'no',
        message: expect.stringMatching(/ECONNREFUSED|server is away/),
      });
    }
    await proxy.accept();
    expect(await redis.incr(key)).toBe(1);
  });

  test('a watch nested on the same key fails clearly', async ({ redis }) => {
    const [key] = freshKeys();
    const add = (tx: Tx) => tx.multi().incr(key);
    const error = await failureOf(redis.watch(key, () => redis.watch(key, add)));
    expect(error).toMatchObject({ applied: 'no', message: expect.stringContaining('nested') });
    expect(await redis.watch(key, add)).toEqual([1]);
  });

  test('watches nested deeper than the pool fail clearly', async ({ redis }) => {
    const [key] = freshKeys();
    // The outer callbacks outlast the innermost call's wait, however long the connections take to open.
    const nest = (depth: number): Promise<unknown> =>
      depth === 1
        ? redis.watch(`${key}:1`, () => 'bottom')
        : redis.watch(`${key}:${depth}`, () => nest(depth - 1), { deadline: 600_000 });
    await expect(nest(17)).rejects.toMatchObject({
      applied: 'no',
      message: expect.stringMatching(/All 16 connections.*nest/),
    });
    expect(await nest(16)).toBe('bottom');
  });

  test('an update that awaits an update of its own key fails clearly', async ({ redis }) => {
    const [key] = freshKeys();
    await expect(redis.update(key, () => redis.update(key, () => 'inner'))).rejects.toMatchObject({
      name: 'TimeoutError',
      message: expect.stringContaining('same key'),
    });
  });
});
