import { type Client, DurabilityError } from '@pipewatch/client';
import { afterAll, beforeAll, describe, expect } from 'vitest';
import { failureOf, freshKeys, times } from '../support/clients';
import { test } from '../support/fault-fixtures';
import { FaultProxy, stepWith } from '../support/fault-proxy';
import type { RedisProcess } from '../support/redis-process';
import { hasRedisBinary, startRedisProcess } from '../support/targets';

const REPLICATED = { durable: { replicas: 1, timeout: 30_000 } };

const knowsWaitAof = async (redis: Client): Promise<boolean> =>
  (await redis.call<unknown[]>('COMMAND', 'INFO', 'WAITAOF'))[0] !== null;

describe.runIf(hasRedisBinary)('a durable commit', () => {
  let primary: RedisProcess;
  let replica: RedisProcess;

  beforeAll(async () => {
    const persistent = ['appendonly yes', 'appendfsync always', 'repl-diskless-sync no'];
    primary = await startRedisProcess({ config: persistent });
    replica = await startRedisProcess({ config: [...persistent, `replicaof 127.0.0.1 ${primary.port}`] });
    await replica.logged(/sync: Finished with success/);
  });
  afterAll(() => Promise.all([primary?.close(), replica?.close()]));

  test('is on the replica when it resolves, having waited on its own connection', async ({
    connect,
    own,
  }) => {
    const proxy = own(await FaultProxy.start(primary));
    const [redis, reader, traffic] = [connect(proxy.url), connect(replica.url), proxy.record()];
    const [key] = freshKeys();
    expect(await redis.multi().incr(key).exec(REPLICATED)).toEqual([1]);
    expect(await reader.get(key)).toBe('1');
    await Promise.all(times(3, () => redis.watch(key, (tx) => tx.multi().incr(key), REPLICATED)));
    expect(await reader.get(key)).toBe('4');
    const waits = traffic.commands.flatMap(({ link, args }, at) =>
      args[0] === 'WAIT'
        ? [traffic.commands.findLast((each, index) => index < at && each.link === link)?.args]
        : [],
    );
    expect(waits).toEqual([
      ['ZREM', expect.stringContaining('pipewatch:durable:'), expect.any(String)],
      ...times(3, () => ['EXEC']),
    ]);
  });

  test('by multi() keeps its place among the calls on any key, and leaves no key behind', async ({
    connect,
  }) => {
    const [keyPrefix] = freshKeys();
    const redis = connect(primary.url, { keyPrefix });
    await Promise.all(
      times(20, (n) => (n % 2 ? redis.rpush('list', n) : redis.multi().rpush('list', n).exec(REPLICATED))),
    );
    expect(await redis.lrange('list', 0, -1)).toEqual(times(20, String));
    const failing = redis.multi().set('word', 'a').incr('word').exec(REPLICATED);
    await expect(failing).rejects.toMatchObject({ name: 'BatchError', results: ['OK', expect.any(Error)] });
    expect((await redis.keys('*')).sort()).toEqual(['list', 'word']);
  });

  test('by multi() is not confirmed by a server that has lost it', async ({ connect, own }) => {
    const proxy = own(await FaultProxy.start(primary));
    const held = proxy.holdAtCommand('ZREMRANGEBYSCORE');
    const commit = failureOf(connect(proxy.url).multi().incr('lost').exec(REPLICATED));
    const link = await held;
    await connect(primary.url).flushall();
    link.release();
    expect(await commit).toMatchObject({
      name: 'DurabilityError',
      message: expect.stringMatching(/not have/),
    });
  });

  test('by atomic() is on the replica when it resolves', async ({ connect }) => {
    const [keyPrefix] = freshKeys();
    const [redis, reader] = [connect(primary.url, { keyPrefix }), connect(replica.url, { keyPrefix })];
    expect(await redis.atomic().incr('n').expect(1).exec(REPLICATED)).toEqual([1]);
    expect(await reader.get('n')).toBe('1');
    expect(await redis.watch('n', (tx) => tx.atomic().incr('n'), REPLICATED)).toEqual([2]);
    expect(await reader.get('n')).toBe('2');
    const tooMany = redis
      .atomic()
      .incr('n')
      .exec({ durable: { replicas: 2, timeout: 50 } });
    await expect(tooMany).rejects.toMatchObject({ name: 'DurabilityError', result: [3] });
  });

  test('waits for the disks of the primary and the replica', async ({ connect, skip }) => {
    const redis = connect(primary.url);
    skip(!(await knowsWaitAof(redis)), 'WAITAOF came with Redis 7.2.');
    const [key] = freshKeys();
    expect(
      await redis
        .multi()
        .incr(key)
        .exec({ durable: { fsync: true } }),
    ).toEqual([1]);
    const durable = { ...REPLICATED.durable, fsync: true };
    expect(await redis.watch(key, (tx) => tx.multi().incr(key), { durable })).toEqual([2]);
    const tooMany = redis
      .multi()
      .incr(key)
      .exec({ durable: { fsync: true, replicas: 2, timeout: 50 } });
    await expect(tooMany).rejects.toMatchObject({ applied: 'yes', result: [3] });
  });

  test('that no replica confirms is reported as committed and no more, until a repeat finds it safe', async ({
    connect,
    own,
  }) => {
    const redis = connect(primary.url);
    const [key] = freshKeys();
    const commit = (timeout: number) =>
      redis
        .multi()
        .incr(key)
        .exec({ once: key, durable: { replicas: 1, timeout } });
    own({ close: () => replica.thaw() });
    replica.freeze();
    const error = await failureOf(commit(50));
    expect(error).toBeInstanceOf(DurabilityError);
    expect(error).toMatchObject({
      applied: 'yes',
      result: [1],
      message: expect.stringContaining('0 of 1 replicas'),
    });
    await expect(commit(50)).rejects.toMatchObject({ applied: 'yes', result: 'already-committed' });
    replica.thaw();
    expect(await commit(30_000)).toBe('already-committed');
    expect(await connect(replica.url).get(key)).toBe('1');
  });

  test('on a server that cannot sync to disk is reported as committed and no more', async ({ direct }) => {
    const [key] = freshKeys();
    await expect(
      direct
        .multi()
        .incr(key)
        .exec({ durable: { fsync: true } }),
    ).rejects.toMatchObject({
      name: 'DurabilityError',
      applied: 'yes',
      result: [1],
    });
  });

  test('whose wait is cut off or aborted is reported as committed', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    const shortfall = { name: 'DurabilityError', applied: 'yes' };
    void proxy.cutAtCommand('WAIT', 'before');
    await expect(redis.multi().incr(key).exec(REPLICATED)).rejects.toMatchObject({
      ...shortfall,
      result: [1],
    });
    const controller = new AbortController();
    void proxy.holdAtCommand('WAIT').then(() => controller.abort());
    const aborted = redis.with({ signal: controller.signal }).multi().incr(key).exec(REPLICATED);
    await expect(aborted).rejects.toMatchObject({ ...shortfall, result: [2] });
  });

  test('with once still waits after its reply was lost', async ({ connect, own }) => {
    const proxy = own(await FaultProxy.start(primary));
    const [redis, traffic] = [connect(proxy.url), proxy.record()];
    const [key] = freshKeys();
    void proxy.cutAtCommand(stepWith('INCR'), 'after');
    expect(
      await redis
        .multi()
        .incr(key)
        .exec({ once: true, ...REPLICATED }),
    ).toBe('already-committed');
    expect(traffic.names()).toContain('WAIT');
    expect(await connect(replica.url).get(key)).toBe('1');
  });

  test('by update, aborted during the wait, is known to stand', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    const controller = new AbortController();
    const waiting = proxy.holdAtCommand('WAIT');
    const update = failureOf(redis.with({ signal: controller.signal }).update(key, () => 'new', REPLICATED));
    await waiting;
    controller.abort();
    expect(await update).toMatchObject({ name: 'DurabilityError', applied: 'yes', result: 'new' });
  });

  test('of a group that falls short gives each writer its own result', async ({ direct }) => {
    const [key] = freshKeys();
    const add = direct.groupCommit<number, string>({
      keys: [key],
      options: { durable: { replicas: 1, timeout: 20 } },
      async decide(tx, members) {
        for (const member of members) member[member.request ? 'accept' : 'decline'](`#${member.request}`);
        return tx.multi().incr(key);
      },
    });
    expect(await Promise.allSettled([add(1), add(0)])).toMatchObject([
      { reason: { name: 'DurabilityError', result: '#1' } },
      { value: '#0' },
    ]);
  });
});
