import type { Tx } from '@pipewatch/client';
import { expect, test } from 'vitest';
import { type Connect, freshKeys, times } from '../../support/clients';

export function onceSuite(connect: Connect): void {
  test('a later call with the same id learns that it committed, and its callback does not run', async () => {
    const [key, once] = freshKeys();
    let runs = 0;
    const add = (tx: Tx) => {
      runs++;
      return tx.multi().incr(key);
    };
    expect(await connect().watch(key, add, { once })).toEqual([1]);
    expect(await connect().watch(key, add, { once })).toBe('already-committed');
    expect(runs).toBe(1);
  });

  test('of many simultaneous transactions with one id, exactly one commits', async () => {
    const [key, once] = freshKeys();
    const results = await Promise.all(
      times(4, () => connect()).flatMap((redis) => times(5, () => redis.multi().incr(key).exec({ once }))),
    );
    expect(results.filter((result) => result !== 'already-committed')).toEqual([[1]]);
    expect(await connect().get(key)).toBe('1');
  });

  test.each(['multi', 'watch'])(
    'a %s with a command that fails is undone, and leaves its id free',
    async (kind) => {
      const redis = connect();
      const [key, other, once] = freshKeys();
      const addTwo = () =>
        kind === 'multi'
          ? redis.multi().incr(other).incr(key).exec({ once })
          : redis.watch(key, (tx) => tx.multi().incr(other).incr(key), { once });
      await redis.set(key, 'text');
      const failure = { name: 'RolledBackError', applied: 'no', index: 1 };
      expect(await Promise.allSettled([addTwo(), addTwo()])).toMatchObject([
        { reason: failure },
        { reason: failure },
      ]);
      await redis.del(key);
      expect([await addTwo(), await addTwo()]).toEqual([[1, 1], 'already-committed']);
    },
  );

  test('a command that cannot be undone is refused, but a PUBLISH waits until the rest has succeeded', async () => {
    const redis = connect();
    const [key, text, channel] = freshKeys();
    const script = redis.multi().incr(key).eval('return 1', [key]).exec({ once: true });
    await expect(script).rejects.toMatchObject({
      name: 'UsageError',
      message: expect.stringContaining('EVAL at index 1'),
    });
    const messages = await redis.subscribe(channel);
    await redis.set(text, 'text');
    await expect(redis.multi().publish(channel, 'undone').incr(text).exec({ once: true })).rejects.toThrow(
      /INCR/,
    );
    expect(await redis.multi().publish(channel, 'kept').incr(key).exec({ once: true })).toEqual([
      expect.any(Number),
      1,
    ]);
    for await (const message of messages) {
      expect(Object.values(message)).toContain('kept');
      break;
    }
  });

  test.each([true, 'an id'])(
    'with once: %s, a commit keeps its place among the calls around it',
    async (form) => {
      const redis = connect();
      const [key] = freshKeys();
      await Promise.all(
        times(100, (n) => [
          redis
            .multi()
            .rpush(key, 2 * n)
            .exec({ once: form === true || `${key}:${n}` }),
          redis.rpush(key, 2 * n + 1),
        ]).flat(),
      );
      expect(await redis.lrange(key, 0, -1)).toEqual(times(200, String));
    },
  );

  test('an id holds when it is repeated with other keys, wherever they are', async () => {
    const redis = connect();
    const [[today, once], [tomorrow], [later]] = [freshKeys(), freshKeys(), freshKeys()];
    expect(await redis.multi().incr(today).exec({ once })).toEqual([1]);
    expect(await redis.multi().incr(tomorrow).exec({ once })).toBe('already-committed');
    expect(await redis.watch(later, (tx) => tx.multi().incr(later), { once })).toBe('already-committed');
    expect([await redis.get(tomorrow), await redis.get(later)]).toEqual([null, null]);
  });

  test('of simultaneous calls with one id and keys all over, one commits', async () => {
    const [once] = freshKeys();
    const keys = times(12, () => freshKeys().next().value);
    await Promise.allSettled(keys.map((key) => connect().multi().incr(key).exec({ once })));
    expect((await connect().mget(keys)).filter((value) => value !== null)).toEqual(['1']);
  });

  test('settle() refuses the options that it would ignore', async () => {
    const [key, once] = freshKeys();
    await expect(connect().multi().incr(key).settle({ once })).rejects.toThrow(/use exec/);
  });

  test('a call that commits nothing does not use its id up', async () => {
    const redis = connect();
    const [key, once] = freshKeys();
    expect(await redis.watch(key, () => 'declined', { once })).toBe('declined');
    await expect(redis.multi().incr(key).call('HSET', key).exec({ once })).rejects.toThrow(/HSET at index 1/);
    expect(await redis.multi().incr(key).exec({ once })).toEqual([1]);
  });

  test('a duplicate that commits meanwhile is reported, not mistaken for a reason to decline', async () => {
    const [redis, twin] = [connect(), connect()];
    const [balance, once] = freshKeys();
    await redis.set(balance, 5);
    const pay = async (tx: Tx) =>
      Number(await tx.get(balance)) < 5 ? 'insufficient' : tx.multi().decrby(balance, 5);
    const overtaken = async (tx: Tx) => {
      await twin.watch(balance, pay, { once });
      return pay(tx);
    };
    expect(await redis.watch(balance, overtaken, { once })).toBe('already-committed');
  });

  test('once: true covers one call only', async () => {
    const redis = connect();
    const [key] = freshKeys();
    const commit = () => redis.multi().incr(key).exec({ once: true });
    expect([await commit(), await commit()]).toEqual([[1], [2]]);
  });

  test.each([
    { once: '' },
    { once: 7 },
    { onceTtl: 5 },
    { onceTtl: 5000 },
    { durable: {} },
    { durable: true },
  ])('the options %o are refused before anything is sent', async (options) => {
    const [key] = freshKeys();
    const batch = connect().multi().incr(key);
    await expect(batch.exec(options as never)).rejects.toMatchObject({ name: 'UsageError' });
  });
}
