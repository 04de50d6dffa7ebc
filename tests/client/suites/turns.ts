import { setTimeout as sleep } from 'node:timers/promises';
import type { Tx } from '@pipewatch/client';
import { expect, test } from 'vitest';
import { type Connect, failureOf, freshKeys, gate, times } from '../../support/clients';

export function turnSuite(connect: Connect): void {
  test('calls on one key are served first come first served, each in one run', async () => {
    const redis = connect();
    const [key] = freshKeys();
    let runs = 0;
    const take = async (tx: Tx) => {
      runs++;
      return tx.multi().rpush(key, await tx.llen(key));
    };
    const results = await Promise.all(times(300, () => redis.watch(key, take, { retries: 0 })));
    expect(results).toEqual(times(300, (i) => [i + 1]));
    expect(runs).toBe(300);
  });

  test('calls whose keys overlap in any order neither deadlock nor conflict', async () => {
    const redis = connect();
    const [a, b, c, d] = freshKeys();
    const keys = [a, b, c, d];
    const calls = times(400, (i) => {
      const pair = [keys[i % 4], keys[(i + 1 + (i % 3)) % 4]] as [string, string];
      const move = async (tx: Tx) => {
        const [from, to] = (await tx.mget(pair)).map(Number) as [number, number];
        return tx
          .multi()
          .set(pair[0], from + 1)
          .set(pair[1], to + 1);
      };
      return redis.watch(pair, move, { retries: 0 });
    });
    await Promise.all(calls);
    expect((await redis.mget(keys)).reduce((sum, count) => sum + Number(count), 0)).toBe(800);
  });

  test('a call that loses to a rival keeps its place in the line', async () => {
    const redis = connect();
    const [key, order, disturbed] = freshKeys();
    let runs = 0;
    const enter = (name: string) =>
      redis.watch(key, async (tx) => {
        await tx.get(name === 'first' ? disturbed : key);
        if (name === 'first' && ++runs === 1) await redis.incr(disturbed);
        return tx.multi().rpush(order, name);
      });
    await Promise.all(['first', 'second', 'third'].map(enter));
    expect(await redis.lrange(order, 0, -1)).toEqual(['first', 'second', 'third']);
  });

  test('a slow callback does not hold up calls on other keys', async () => {
    const redis = connect();
    const [a, b] = freshKeys();
    const slow = gate<string>();
    const first = redis.watch(a, () => slow.opened);
    expect(await redis.watch(b, (tx) => tx.multi().incr(b))).toEqual([1]);
    slow.open('done');
    expect(await first).toBe('done');
  });

  test('a long line that moves is no reason to give up, whatever the call also waited for', async () => {
    const redis = connect();
    const [quick, slow] = freshKeys();
    await redis.watch(quick, () => 'connected');
    const ahead = [
      redis.watch(quick, () => sleep(1)),
      ...times(30, () => redis.watch(slow, () => sleep(25))),
    ];
    expect(await redis.watch([quick, slow], () => 'served', { deadline: 500 })).toBe('served');
    await Promise.all(ahead);
  });

  test('a call that is aborted in the line never runs, and the line moves on', async () => {
    const redis = connect();
    const [key] = freshKeys();
    const [slow, controller] = [gate(), new AbortController()];
    const add = (tx: Tx) => tx.multi().incr(key);
    const first = redis.watch(key, (tx) => slow.opened.then(() => add(tx)));
    const second = failureOf(redis.with({ signal: controller.signal }).watch(key, add));
    const third = redis.watch(key, add);
    controller.abort();
    expect(await second).toMatchObject({ name: 'AbortError', applied: 'no' });
    slow.open();
    expect(await Promise.all([first, third])).toEqual([[1], [2]]);
  });

  test('a watch nested on another key completes', async () => {
    const redis = connect();
    const [a, b] = freshKeys();
    expect(await redis.watch(a, () => redis.watch(b, (tx) => tx.multi().incr(b)))).toEqual([1]);
  });
}
