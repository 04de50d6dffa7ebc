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

  test('a transaction whose commands all fail does not use its id up, and one that half applied does', async () => {
    const redis = connect();
    const [key, other, once, half] = freshKeys();
    const add = () => redis.multi().incr(key).exec({ once });
    const addTwo = () => redis.multi().incr(other).incr(key).exec({ once: half });
    await redis.set(key, 'text');
    await expect(add()).rejects.toMatchObject({ applied: 'no' });
    await expect(addTwo()).rejects.toMatchObject({ applied: 'partly' });
    await redis.del(key);
    expect([await add(), await addTwo()]).toEqual([[1], 'already-committed']);
  });

  test('settle() refuses the options that it would ignore', async () => {
    const [key, once] = freshKeys();
    await expect(connect().multi().incr(key).settle({ once })).rejects.toThrow(/use exec/);
  });

  test('a call that commits nothing does not use its id up', async () => {
    const redis = connect();
    const [key, once] = freshKeys();
    expect(await redis.watch(key, () => 'declined', { once })).toBe('declined');
    await expect(redis.multi().incr(key).call('HSET', key).exec({ once })).rejects.toThrow(/EXECABORT/);
    expect(await redis.multi().incr(key).exec({ once })).toEqual([1]);
  });

  test('a transaction that partly failed uses its id up, and reports only its own commands', async () => {
    const redis = connect();
    const [key, once] = freshKeys();
    const commit = () => redis.multi().incr(key).lpop(key).exec({ once });
    await expect(commit()).rejects.toMatchObject({ applied: 'partly', results: [1, { code: 'WRONGTYPE' }] });
    expect(await commit()).toBe('already-committed');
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

  test.each([{ once: '' }, { once: 7 }, { onceTtl: 5 }, { durable: {} }, { durable: true }])(
    'the options %o are refused before anything is sent',
    async (options) => {
      const [key] = freshKeys();
      const batch = connect().multi().incr(key);
      await expect(batch.exec(options as never)).rejects.toMatchObject({ name: 'UsageError' });
    },
  );
}
