import { defineScript } from '@pipewatch/client';
import { expect, test } from 'vitest';
import { type Connect, freshKeys, times } from '../../support/clients';

const add = defineScript<[key: string], [amount: number], number>(
  "return redis.call('INCRBY', KEYS[1], ARGV[1])",
);

export function scriptSuite(connect: Connect): void {
  test('a script runs directly, in order with the commands around it', async () => {
    const redis = connect();
    const [key] = freshKeys();
    const calls = times(100, (i) => (i % 2 ? redis.incr(key) : redis.run(add, [key], [1])));
    expect(await Promise.all(calls)).toEqual(times(100, (i) => i + 1));
  });

  test('a script runs once after SCRIPT FLUSH', async () => {
    const redis = connect();
    const [key] = freshKeys();
    await redis.run(add, [key], [1]);
    await redis.scriptFlush();
    expect(await Promise.all(times(3, () => redis.run(add, [key], [1])))).toEqual([2, 3, 4]);
  });

  test.each(['pipeline', 'multi'] as const)(
    'a script in a %s runs once, in its place, after SCRIPT FLUSH',
    async (kind) => {
      const redis = connect();
      const [key] = freshKeys();
      await redis.run(add, [key], [1]);
      await redis.scriptFlush();
      expect(await redis[kind]().incr(key).run(add, [key], [10]).incr(key).exec()).toEqual([2, 12, 13]);
    },
  );

  test('a script is committed by watch, under the key prefix', async () => {
    const redis = connect({ keyPrefix: 'app:' });
    const [key] = freshKeys();
    expect(await redis.watch(key, (tx) => tx.multi().run(add, [key], [4]))).toEqual([4]);
    expect(await connect().get(`app:${key}`)).toBe('4');
  });

  test('a script that fails midway may have applied something; one that does not compile has not', async () => {
    const redis = connect();
    const [key] = freshKeys();
    const midway = defineScript("redis.call('INCR', KEYS[1]) return redis.call('LPOP', KEYS[1])");
    await expect(redis.run(midway, [key])).rejects.toMatchObject({ name: 'ReplyError', applied: 'unknown' });
    await expect(redis.run(defineScript('retur 1'), [key])).rejects.toMatchObject({ applied: 'no' });
    expect(await redis.get(key)).toBe('1');
  });
}
