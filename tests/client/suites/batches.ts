import { BatchError, ExecAbortError } from '@pipewatch/client';
import { describe, expect, test } from 'vitest';
import { type Connect, failureOf, freshKeys, times } from '../../support/clients';

export function batchSuite(connect: Connect): void {
  describe.each(['pipeline', 'multi'] as const)('%s', (kind) => {
    test('gives the replies in order, each in its natural shape', async () => {
      const [counter, hash] = freshKeys();
      const batch = connect()[kind]().incr(counter).hset(hash, 'a', 1).hgetall(hash).get(counter);
      expect(await batch.exec()).toEqual([1, 1, { a: '1' }, '1']);
    });

    test('WRONGTYPE rejects with every result, and nothing is run again', async () => {
      const redis = connect();
      const [key] = freshKeys();
      const error = await failureOf(redis[kind]().incr(key).rpush(key, 'x').incr(key).exec());
      expect(error).toBeInstanceOf(BatchError);
      expect(error).toMatchObject({ applied: 'partly', results: [1, { code: 'WRONGTYPE' }, 2] });
      expect(error.message).toMatch(/RPUSH at index 1/);
      expect(await redis.get(key)).toBe('2');
    });

    test('a batch in which every command failed applied nothing', async () => {
      const redis = connect();
      const [key] = freshKeys();
      await redis.set(key, 'text');
      await expect(redis[kind]().incr(key).lpop(key).exec()).rejects.toMatchObject({ applied: 'no' });
    });

    test('settle gives one outcome for each command', async () => {
      const [key] = freshKeys();
      expect(await connect()[kind]().incr(key).lpop(key).settle()).toMatchObject([
        { status: 'fulfilled', value: 1 },
        { status: 'rejected', reason: { code: 'WRONGTYPE', applied: 'no' } },
      ]);
    });

    test('undefined in the second of three commands sends nothing', async () => {
      const redis = connect();
      const [a, b, c] = freshKeys();
      const batch = redis[kind]()
        .set(a, 1)
        .set(b, undefined as never)
        .set(c, 3);
      const error = await failureOf(batch.exec());
      expect(error).toMatchObject({ name: 'UsageError', applied: 'no' });
      expect(error.message).toMatch(/index 1.*SET.*undefined/);
      expect(await redis.exists([a, b, c])).toBe(0);
    });

    test('a batch runs only once', async () => {
      const redis = connect();
      const [key] = freshKeys();
      const batch = redis[kind]().incr(key);
      await batch.exec();
      await expect(batch.exec()).rejects.toThrow(/already executed/);
      await expect(batch.settle()).rejects.toThrow(/already executed/);
      expect(() => batch.incr(key)).toThrow(/already executed/);
      expect(await redis.get(key)).toBe('1');
    });

    test('an empty batch gives an empty array', async () => {
      expect(await connect()[kind]().exec()).toEqual([]);
    });

    test('a batch can be filled in a loop, far past one write', async () => {
      const [key] = freshKeys();
      const batch = connect()[kind]();
      for (let i = 0; i < 5000; i++) batch.incr(key);
      expect(await batch.exec()).toEqual(times(5000, (i) => i + 1));
    });

    test('a list of commands, as other clients take, is refused rather than ignored', () => {
      expect(() => connect()[kind](...([[['set', 'a', '1']]] as never as []))).toThrow(/takes no arguments/);
    });
  });

  test('wrong arity inside MULTI applies nothing, and the error names the command and its index', async () => {
    const redis = connect();
    const [key] = freshKeys();
    const error = await failureOf(redis.multi().incr(key).call('HSET', key).incr(key).exec());
    expect(error).toBeInstanceOf(ExecAbortError);
    expect(error).toMatchObject({ code: 'EXECABORT', applied: 'no', command: 'HSET', index: 1 });
    expect(error.message).toMatch(/HSET at index 1.*wrong number of arguments/);
    expect(await redis.get(key)).toBeNull();
  });

  test('nothing runs between the commands of a transaction', async () => {
    const [key] = freshKeys();
    const clients = [connect(), connect()];
    const pairs = await Promise.all(
      clients.flatMap((redis) => times(500, () => redis.multi().incr(key).decr(key).exec())),
    );
    expect(new Set(pairs.map(String))).toEqual(new Set(['1,0']));
  });

  test('one command takes 300,000 arguments', async () => {
    const [key] = freshKeys();
    const redis = connect();
    expect(await redis.rpush(key, times(300_000, String))).toBe(300_000);
    expect(await redis.multi().lindex(key, -1).del(key).exec()).toEqual(['299999', 1]);
  });
}
