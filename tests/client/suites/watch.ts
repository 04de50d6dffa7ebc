import { ConflictError, type Tx } from '@pipewatch/client';
import { expect, test } from 'vitest';
import { type Connect, failureOf, freshKeys, gate, never, times } from '../../support/clients';

export function watchSuite(connect: Connect): void {
  test('a returned batch is committed, and any other value is passed on', async () => {
    const redis = connect();
    const [tom, bob] = freshKeys();
    await redis.set(tom, 7);
    const pay = () =>
      redis.watch([tom], async (tx) =>
        Number(await tx.get(tom)) < 5 ? 'insufficient' : tx.multi().decrby(tom, 5).incrby(bob, 5),
      );
    expect(await pay()).toEqual([2, 5]);
    expect(await pay()).toBe('insufficient');
  });

  test('200 buyers on one client buy exactly the stock of 10, and abort no unrelated MULTI', async () => {
    const redis = connect();
    const [stock, visits] = freshKeys();
    await redis.set(stock, 10);
    const buy = async (tx: Tx) => (Number(await tx.get(stock)) > 0 ? tx.multi().decr(stock) : 'sold-out');
    const results = await Promise.all(
      times(200, () => Promise.all([redis.watch(stock, buy), redis.multi().incr(visits).exec()])),
    );
    expect(results.filter(([purchase]) => purchase !== 'sold-out')).toHaveLength(10);
    expect(await redis.mget([stock, visits])).toEqual(['0', '200']);
  });

  test('rival clients lose no update', async () => {
    const [key] = freshKeys();
    const add = async (tx: Tx) => tx.multi().set(key, Number(await tx.get(key)) + 1);
    const clients = times(4, () => connect());
    await Promise.all(clients.flatMap((redis) => times(100, () => redis.watch(key, add))));
    expect(await connect().get(key)).toBe('400');
  });

  test.each(['declared and not read', 'read and not declared'])(
    'a write to a key that is %s runs the callback again',
    async (which) => {
      const redis = connect();
      const [declared, read, copy] = freshKeys();
      let runs = 0;
      await redis.watch(declared, async (tx) => {
        await tx.get(read);
        if (++runs === 1) await redis.set(which.startsWith('read') ? read : declared, 'changed');
        return tx.multi().rpush(copy, runs);
      });
      expect(await redis.lrange(copy, 0, -1)).toEqual(['2']);
    },
  );

  test.each(['returned', 'thrown'])('a value %s after two reads never rests on a torn view', async (how) => {
    const redis = connect();
    const [a, b] = freshKeys();
    await redis.multi().set(a, 50).set(b, 50).exec();
    let runs = 0;
    const total = redis.watch(a, async (tx) => {
      const first = Number(await tx.get(a));
      if (++runs === 1) await redis.multi().decrby(a, 10).incrby(b, 10).exec();
      const sum = first + Number(await tx.get(b));
      if (how === 'thrown') throw sum;
      return sum;
    });
    expect(await (how === 'thrown' ? failureOf(total) : total)).toBe(100);
    expect(runs).toBe(2);
  });

  test('a value returned after one read needs no second run', async () => {
    const redis = connect();
    const [key] = freshKeys();
    const seen = await redis.watch(key, async (tx) => {
      const value = await tx.get(key);
      await redis.incr(key);
      return value;
    });
    expect([seen, await redis.get(key)]).toEqual([null, '1']);
  });

  test.each([
    [{ retries: 2 }, /retries: 2/],
    [{ deadline: 400 }, /deadline: 400 ms/],
  ])('endless conflicts end in a ConflictError with %o', async (options, limit) => {
    const redis = connect();
    const [key, result] = freshKeys();
    // The deadline also limits each run of the callback, so the first run must not have to connect.
    await redis.exists(key);
    const selfDefeating = async (tx: Tx) => {
      await tx.get(key);
      await redis.incr(key);
      return tx.multi().set(result, 1);
    };
    const error = await failureOf(redis.watch(key, selfDefeating, options));
    expect(error).toBeInstanceOf(ConflictError);
    expect(error).toMatchObject({ applied: 'no', attempts: Number(await redis.get(key)) });
    expect(error.message).toMatch(limit);
    if ('retries' in options) expect(error.attempts).toBe(3);
    expect(await redis.get(result)).toBeNull();
  });

  const endings: Record<string, (tx: Tx, key: string, abort: () => void) => unknown> = {
    throws: () => Promise.reject(new Error('mine')),
    'returns early': () => 'early',
    'drops its batch': (tx, key) => void tx.multi().incr(key),
    'is aborted': (_tx, _key, abort) => abort() ?? never(),
  };
  test.each(Object.keys(endings))('after a callback %s, its connection commits at once', async (ending) => {
    const redis = connect({ maxTransactionConnections: 1 });
    const [first, second] = freshKeys();
    const controller = new AbortController();
    await redis
      .with({ signal: controller.signal })
      .watch(first, async (tx) => {
        await tx.get(first);
        return endings[ending]?.(tx, first, () => controller.abort());
      })
      .catch(() => {});
    const commit = async (tx: Tx) => {
      await tx.get(second);
      await redis.set(first, 'changed');
      return tx.multi().incr(second);
    };
    expect(await redis.watch(second, commit, { retries: 0 })).toEqual([1]);
  });

  test('an abort at any moment around the commit is truthful, and leaves nothing watched', async () => {
    const redis = connect({ maxTransactionConnections: 1 });
    for (let microtasks = 0; microtasks < 20; microtasks++) {
      const [first, second] = freshKeys();
      const controller = new AbortController();
      const abortSoon = async () => {
        for (let i = 0; i < microtasks; i++) await undefined;
        controller.abort();
      };
      const error = await failureOf(
        redis.with({ signal: controller.signal }).watch(first, async (tx) => {
          await tx.get(first);
          void abortSoon();
          return tx.multi().incr(first);
        }),
      );
      const commit = async (tx: Tx) => {
        await tx.get(second);
        if (error.applied === 'no') expect(await redis.get(first)).toBeNull();
        await redis.set(first, 5);
        return tx.multi().incr(second);
      };
      expect(await redis.watch(second, commit, { retries: 0 })).toEqual([1]);
    }
  });

  test("the callback's own error reaches the caller as it is", async () => {
    const [key] = freshKeys();
    const mine = new RangeError('mine');
    await expect(connect().watch(key, () => Promise.reject(mine))).rejects.toBe(mine);
  });

  test('tx cannot be used after its callback ended', async () => {
    const [key] = freshKeys();
    const { tx } = await connect().watch(key, (tx) => ({ tx }));
    await expect(tx.get(key)).rejects.toThrow(/after its callback ended/);
    expect(() => tx.multi()).toThrow(/after its callback ended/);
  });

  const misuses: [string, (tx: Tx, key: string) => unknown, RegExp][] = [
    ['a batch that is built and not returned', (tx, key) => void tx.multi().incr(key), /did not return it/],
    [
      'a second batch beside the returned one',
      (tx, key) => [tx.multi().incr(key), tx.multi().incr(key)][1],
      /did not return it/,
    ],
    [
      'exec() on the batch',
      (tx, key) => void (tx.multi().incr(key) as never as { exec(): unknown }).exec(),
      /return the batch/,
    ],
    ['a write through tx', (tx, key) => tx.call('INCR', key), /reads only/],
    ['a read that WATCH cannot guard', (tx) => tx.call('KEYS', '*'), /cannot guard/],
    [
      'a bad value in the batch',
      (tx, key) =>
        tx
          .multi()
          .incr(key)
          .set(key, null as never),
      /index 1/,
    ],
  ];
  test.each(misuses)('%s is a clear error, and nothing is committed', async (_name, callback, message) => {
    const redis = connect();
    const [key] = freshKeys();
    const error = await failureOf(redis.watch(key, (tx) => callback(tx, key)));
    expect(error).toMatchObject({
      name: 'UsageError',
      applied: 'no',
      message: expect.stringMatching(message),
    });
    expect(await redis.get(key)).toBeNull();
  });

  test("the client's own batch is not accepted in place of tx.multi()", async () => {
    const redis = connect();
    const [key] = freshKeys();
    await expect(redis.watch(key, () => redis.pipeline().incr(key))).rejects.toThrow(/tx\.multi\(\)/);
  });

  test('a discarded batch lets the callback return something else', async () => {
    const [key] = freshKeys();
    expect(await connect().watch(key, (tx) => tx.multi().incr(key).discard() ?? 'never mind')).toBe(
      'never mind',
    );
  });

  test('a command that fails inside the commit is reported, and the callback is not run again', async () => {
    const redis = connect();
    const [key] = freshKeys();
    await expect(redis.watch(key, (tx) => tx.multi().incr(key).lpop(key))).rejects.toMatchObject({
      name: 'BatchError',
      applied: 'partly',
    });
    expect(await redis.get(key)).toBe('1');
  });

  test('a timeout ends a slow callback, and what it returns later is not committed', async () => {
    const redis = connect();
    const [key] = freshKeys();
    const slow = gate();
    const call = redis.with({ timeout: 100 }).watch(key, async (tx) => {
      const batch = tx.multi().incr(key);
      await slow.opened;
      return batch;
    });
    await expect(call).rejects.toMatchObject({ name: 'TimeoutError', applied: 'no' });
    slow.open();
    expect(await redis.watch(key, (tx) => tx.get(key))).toBeNull();
  });

  test('tx.atomic() commits under the watch, and a failure or an unmet expectation undoes it', async () => {
    const redis = connect();
    const [key, stock] = freshKeys();
    let runs = 0;
    const take = async (tx: Tx) => {
      await tx.get(key);
      if (++runs === 1) await redis.mset(key, 10, stock, 1);
      return tx.atomic().incr(key).decr(stock).expect({ min: 0 });
    };
    expect(await redis.watch(key, take)).toEqual([11, 0]);
    await expect(redis.watch(key, take)).rejects.toMatchObject({
      name: 'RolledBackError',
      index: 1,
      reply: -1,
    });
    await expect(redis.watch(key, (tx) => tx.atomic().incr(key).lpop(key))).rejects.toMatchObject({
      applied: 'no',
    });
    expect(await redis.mget([key, stock])).toEqual(['11', '0']);
  });

  test('tx.pfcount does not trip its own watch', async () => {
    const redis = connect();
    const [visitors, copy] = freshKeys();
    await redis.pfadd(visitors, 'a', 'b');
    await redis.watch(visitors, async (tx) => tx.multi().set(copy, await tx.pfcount(visitors)), {
      retries: 0,
    });
    expect(await redis.get(copy)).toBe('2');
  });

  test('a callback that hangs is ended by the deadline, and its connection serves the next call', async () => {
    const redis = connect({ maxTransactionConnections: 1 });
    const [key, other] = freshKeys();
    const hung = failureOf(redis.watch(key, (tx) => tx.get(key).then(never), { deadline: 50 }));
    expect(await redis.watch(other, (tx) => tx.multi().incr(other))).toEqual([1]);
    expect(await hung).toMatchObject({
      name: 'TimeoutError',
      applied: 'no',
      message: expect.stringContaining('deadline'),
    });
  });

  test('a misspelt option or a missing callback is refused', async () => {
    const redis = connect();
    const [key] = freshKeys();
    await expect(redis.watch(key, () => 1, { retry: 3 } as never)).rejects.toThrow(/no option "retry"/);
    await expect(redis.watch(key, undefined as never)).rejects.toThrow(/takes a callback/);
  });
}
