import { getEventListeners } from 'node:events';
import { PipewatchError, ReplyError } from '@pipewatch/client';
import { expect, test } from 'vitest';
import { type Connect, failureOf, freshKeys, times } from '../../support/clients';

export function callSuite(connect: Connect): void {
  test('concurrent commands run in order, and each caller gets its own reply', async () => {
    const redis = connect();
    const [key] = freshKeys();
    expect(await Promise.all(times(5000, () => redis.incr(key)))).toEqual(times(5000, (i) => i + 1));
  });

  test('a refused command is a ReplyError with its code, and nothing is applied', async () => {
    const redis = connect();
    const [key] = freshKeys();
    await redis.set(key, 'text');
    const error = await failureOf(redis.rpush(key, 'x'));
    expect(error).toBeInstanceOf(ReplyError);
    expect(error).toBeInstanceOf(PipewatchError);
    expect(error).toMatchObject({ code: 'WRONGTYPE', command: 'RPUSH', applied: 'no' });
  });

  test('an integer past 2^53 is reported as applied, with its exact value', async () => {
    const redis = connect();
    const [key] = freshKeys();
    await redis.set(key, 2n ** 53n);
    await expect(redis.incr(key)).rejects.toMatchObject({ applied: 'yes', value: 2n ** 53n + 1n });
    expect(await redis.with({ bigint: true }).incr(key)).toBe(2n ** 53n + 2n);
  });

  test.each([
    ['MULTI', 'multi()'],
    ['exec', 'multi()'],
    ['Watch', 'watch('],
    ['SELECT', 'db option'],
    ['subscribe', 'subscribe()'],
    ['CLIENT REPLY', 'redis-cli'],
    ['QUIT', 'close()'],
    ['WAIT', 'durable'],
  ])('call(%s) is refused, naming what to use', async (command, advice) => {
    const redis = connect();
    const refusal = { name: 'UsageError', applied: 'no', message: expect.stringContaining(advice) };
    await expect(redis.call(command, '1')).rejects.toMatchObject(refusal);
    await expect(redis.pipeline().call(command, '1').exec()).rejects.toMatchObject(refusal);
  });

  test('a key prefix reaches commands, batches, watch and update exactly once', async () => {
    const [a, b, c, d, e] = freshKeys();
    const redis = connect({ keyPrefix: 'app:' });
    await redis.set(a, 1);
    await redis.pipeline().set(b, 2).exec();
    await redis.multi().set(c, 3).exec({ once: true });
    await redis.watch(a, async (tx) => tx.multi().set(d, Number(await tx.get(a)) + 3));
    await redis.update(e, () => 5);
    const fullNames = [a, b, c, d, e].map((key) => `app:${key}`);
    expect(await redis.with({ keyPrefix: '' }).mget(fullNames)).toEqual(['1', '2', '3', '4', '5']);
  });

  test('nothing is applied under a signal that has already fired', async () => {
    const redis = connect();
    const [key] = freshKeys();
    const aborted = redis.with({ signal: AbortSignal.abort('enough') });
    const calls = [
      aborted.incr(key),
      aborted.pipeline().incr(key).exec(),
      aborted.multi().incr(key).exec(),
      aborted.multi().incr(key).exec({ once: true }),
      aborted.watch(key, (tx) => tx.multi().incr(key)),
      aborted.update(key, () => 1),
      aborted.blpop(key, 0),
      aborted.subscribe(key),
    ];
    for (const error of await Promise.all(calls.map(failureOf))) {
      expect(error).toMatchObject({ name: 'AbortError', applied: 'no', cause: 'enough' });
    }
    expect(await redis.get(key)).toBeNull();
  });

  test('many calls share one listener on a signal, and leave none behind', async () => {
    const { signal } = new AbortController();
    const redis = connect().with({ signal });
    const [key] = freshKeys();
    const calls = [
      ...times(100, () => redis.incr(key)),
      ...times(20, () => redis.watch(key, (tx) => tx.get(key))),
      ...times(20, () => redis.update(key, () => 0)),
    ];
    expect(getEventListeners(signal, 'abort')).toHaveLength(1);
    await Promise.all(calls);
    expect(getEventListeners(signal, 'abort')).toHaveLength(0);
  });

  test('close lets commands, transactions and updates under way finish, and refuses new ones', async () => {
    const redis = connect();
    const [a, b, c] = freshKeys();
    const underWay = Promise.all([
      redis.incr(a),
      ...times(3, () => redis.watch(b, async (tx) => tx.multi().set(b, Number(await tx.get(b)) + 1))),
      redis.update(c, () => 'done'),
    ]);
    const closing = redis.close();
    const late = [
      redis.get(a),
      redis.multi().incr(a).exec(),
      redis.multi().incr(a).exec({ once: true }),
      redis.watch(a, () => 1),
      redis.update(a, () => 1),
      redis.subscribe(a),
    ];
    for (const error of await Promise.all(late.map(failureOf))) {
      expect(error).toMatchObject({ name: 'ClosedError', applied: 'no' });
    }
    await Promise.all([underWay, closing, redis.close()]);
    expect(await connect().mget([a, b, c])).toEqual(['1', '3', 'done']);
  });

  test('disposing of the client closes it, with one close event', async () => {
    let events = 0;
    const redis = connect().on('close', () => events++);
    await redis.connect();
    await redis[Symbol.asyncDispose]();
    await redis.close();
    expect(events).toBe(1);
    await expect(redis.ping()).rejects.toMatchObject({ name: 'ClosedError' });
  });
}
