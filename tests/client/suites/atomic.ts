import { defineScript, RolledBackError } from '@pipewatch/client';
import { expect, test } from 'vitest';
import { type Connect, failureOf, freshKeys, times } from '../../support/clients';

export function atomicSuite(connect: Connect): void {
  test('a run of like commands gives each its own arguments and reply, or is undone whole', async () => {
    const redis = connect();
    const [list, hash, same] = freshKeys();
    const build = () => {
      const batch = redis.atomic().hincrby(hash, 'n', 5);
      for (let at = 0; at < 1100; at++) batch.rpush(list, at % 2, 'x', Buffer.from(`${at}`));
      for (let at = 0; at < 3; at++) batch.sadd(same, 'a');
      return batch;
    };
    expect(await build().llen(list).expect(0).tryExec()).toMatchObject({ ok: false, reply: 3300 });
    expect(await build().hget(hash, 'n').expect(0).tryExec()).toMatchObject({ ok: false, index: 1104 });
    expect(await redis.exists(list, hash, same)).toBe(0);
    expect(await build().exec()).toEqual([5, ...times(1100, (at) => 3 * at + 3), 1, 0, 0]);
    expect(await redis.lrange(list, 0, -1)).toEqual(times(1100, (at) => [`${at % 2}`, 'x', `${at}`]).flat());
  });

  test('sells exactly the stock to a crowd, and one each', async () => {
    const redis = connect();
    const [stock, buyers, orders] = freshKeys();
    await redis.set(stock, 10);
    const buy = (user: number) =>
      redis
        .atomic()
        .decr(stock)
        .expect({ min: 0 })
        .sadd(buyers, user)
        .expect(1)
        .xadd(orders, '*', { user })
        .tryExec();
    const results = await Promise.all(times(60, (index) => buy(index >> 1)));
    expect(results.slice(0, 2)).toEqual([
      { ok: true, replies: [9, 1, expect.stringMatching(/^\d+-\d+$/)] },
      { ok: false, index: 1, reply: 0, earlier: [8] },
    ]);
    expect(results.at(-1)).toEqual({ ok: false, index: 0, reply: -1, earlier: [] });
    expect(await redis.multi().get(stock).scard(buyers).xlen(orders).exec()).toEqual(['0', 10, 10]);
  });

  test('says which command failed or was not as expected', async () => {
    const redis = connect();
    const [a, text] = freshKeys();
    await redis.set(text, 'text');
    const failed = await failureOf(redis.atomic().incr(a).lpush(text, 'x').exec());
    expect(failed).toBeInstanceOf(RolledBackError);
    expect(failed).toMatchObject({ applied: 'no', index: 1, cause: { code: 'WRONGTYPE', command: 'LPUSH' } });
    await expect(redis.atomic().incr(a).incr(text).tryExec()).rejects.toBeInstanceOf(RolledBackError);
    const unmet = await failureOf(redis.atomic().incr(a).get(text).expect('other').exec());
    expect(unmet).toMatchObject({
      applied: 'no',
      index: 1,
      reply: 'text',
      message: expect.stringContaining('GET'),
    });
    expect(await redis.exists(a)).toBe(0);
  });

  test.each([
    ['5', 5, true],
    ['5', '5', true],
    ['5.0', 5, true],
    ['5.0', '5', false],
    ['', 0, false],
    ['0x10', 16, false],
    [null, null, true],
    ['', null, false],
    [null, { max: 5 }, false],
    ['text', { min: 0 }, false],
    ['5', { min: 5, max: 5 }, true],
    ['5', { min: 5.5 }, false],
    ['-1', { max: -2 }, false],
    ['5', { max: Number.POSITIVE_INFINITY }, true],
    ['5', { not: 5 }, false],
    [null, { not: 5 }, true],
    ['a', { not: 'a' }, false],
    [null, { not: null }, false],
    ['é', Buffer.from('é'), true],
    ['9007199254740993', 9007199254740992n, false],
    ['9007199254740993', 9007199254740993n, true],
    ['-9007199254740993', { min: -9007199254740992n }, false],
    ['9999999999999999', { max: 10n ** 16n }, true],
    ['9999999999999999', { min: 10n ** 16n }, false],
  ])('the value %o against the expectation %o is %o', async (value, expected, ok) => {
    const redis = connect();
    const [key] = freshKeys();
    if (value !== null) await redis.set(key, value);
    expect(await redis.atomic().get(key).expect(expected).tryExec()).toMatchObject({ ok });
  });

  test('checks a list item by item, an empty pop as null, and TIME in milliseconds', async () => {
    const redis = connect();
    const [hash, missing] = freshKeys();
    await redis.hset(hash, { a: 'x', n: 3 });
    const fields = () => redis.atomic().hmget(hash, ['a', 'b', 'n']);
    const { seconds } = await redis.time();
    const results = await Promise.all([
      fields()
        .expect(['x', null, { min: 3 }])
        .tryExec(),
      fields().expect([undefined, undefined, 3]).tryExec(),
      redis
        .atomic()
        .time()
        .expect({ min: seconds * 1000 - 60_000, max: seconds * 1000 + 60_000 })
        .tryExec(),
      fields().expect(['x', 'y', 3]).tryExec(),
      fields().expect(['x', null]).tryExec(),
      fields().expect([null, null, null]).tryExec(),
      redis.atomic().hmget(hash, 'y', 'z').expect([null, null]).tryExec(),
      redis.atomic().zpopmin(missing).expect({ not: null }).tryExec(),
      redis
        .atomic()
        .time()
        .expect({ max: seconds * 1000 - 60_000 })
        .tryExec(),
    ]);
    expect(results.map(({ ok }) => ok)).toEqual([true, true, true, false, false, false, true, false, false]);
  });

  test('keeps integers exact, and bytes as they are', async () => {
    const redis = connect().with({ bigint: true, binary: true });
    const [counter, hash, blob] = freshKeys();
    const [big, bytes] = [2n ** 62n + 1n, Buffer.from([0, 255, 128])];
    const batch = redis
      .atomic()
      .incrby(counter, big)
      .expect(big)
      .hincrby(hash, 'n', -big)
      .call('INCR', counter);
    expect(await batch.set(blob, bytes).get(blob).expect(bytes).exec()).toEqual([
      big,
      -big,
      big + 1n,
      'OK',
      bytes,
    ]);
    await expect(connect().atomic().incr(counter).exec()).rejects.toMatchObject({
      applied: 'yes',
      cause: { name: 'UnsafeIntegerError', value: big + 2n },
    });
    const wide = redis.atomic().bitfield(blob, 'SET', 'i64', 0, big, 'GET', 'i64', 0);
    await expect(wide.exec()).rejects.toMatchObject({ applied: 'no', index: 0 });
    expect(await redis.get(blob)).toEqual(bytes);
  });

  test('knows a key given as text and as bytes for the same key', async () => {
    const redis = connect();
    const [key] = freshKeys();
    expect(await redis.atomic().set(Buffer.from(key), 1).incr(key).expect(2).exec()).toEqual(['OK', 2]);
  });

  test('gives a long stream its last id back, without copying it', async () => {
    const redis = connect();
    const [stream] = freshKeys();
    await Promise.all(times(150, (index) => redis.xadd(stream, `${index + 1}-0`, { index })));
    const facts = async () => {
      const { length, lastGeneratedId, entriesAdded, lastEntry } = await redis.xinfoStream(stream);
      return { length, lastGeneratedId, entriesAdded, lastEntry };
    };
    const before = await facts();
    const adding = redis.atomic().xadd(stream, '200-0', { a: 1 }).xadd(stream, '*', { a: 1 }).xlen(stream);
    expect(await adding.expect({ max: 151 }).tryExec()).toMatchObject({ ok: false, reply: 152 });
    expect(await facts()).toEqual(before);
    expect(await redis.xadd(stream, '150-1', { a: 1 })).toBe('150-1');
  });

  test('restores a stream that deleting and trimming have emptied', async () => {
    const redis = connect();
    const [stream] = freshKeys();
    await redis
      .multi()
      .xadd(stream, '5-1', { a: 1 })
      .xadd(stream, '5-2', { a: 1 })
      .xdel(stream, '5-2')
      .xtrim(stream, 'MINID', '5-2')
      .exec();
    expect(await redis.atomic().del(stream).exists(stream).expect(1).tryExec()).toMatchObject({ ok: false });
    expect(await redis.xinfoStream(stream)).toMatchObject({ length: 0, lastGeneratedId: '5-2' });
  });

  test('checks the reply of a deletion before it deletes, so that there is nothing to undo', async () => {
    const redis = connect();
    const [stream, set, missing] = freshKeys();
    await redis.multi().xadd(stream, '5-0', { a: 1 }).xadd(stream, '5-1', { a: 1 }).sadd(set, 'a').exec();
    const deleting = (entries, keys) =>
      redis
        .atomic()
        .xdel(stream, '5', '05-0', '6-0')
        .expect(entries)
        .unlink(set, set, missing)
        .expect(keys)
        .tryExec();
    // An undone write would trip this WATCH.
    const watching = async (tx) => {
      expect(await deleting(2, 1)).toMatchObject({ ok: false, index: 0, reply: 1 });
      expect(await deleting(1, 2)).toMatchObject({ ok: false, index: 1, reply: 1 });
      return tx.multi().exists(set);
    };
    expect(await redis.watch([stream, set], watching, { retries: 0 })).toEqual([1]);
    expect(await deleting(1, 1)).toEqual({ ok: true, replies: [1, 1] });
    expect(await redis.multi().xlen(stream).exists(set).exec()).toEqual([1, 0]);
  });

  test('applies nothing when a stream has run out of ids', async () => {
    const redis = connect();
    const [stream, key] = freshKeys();
    await redis.xadd(stream, '18446744073709551615-18446744073709551615', { a: 1 });
    for (const batch of [redis.atomic().set(key, 1), redis.atomic().incr(key)]) {
      await expect(batch.xadd(stream, '*', { a: 1 }).del(key).exec()).rejects.toMatchObject({
        applied: 'no',
        index: 1,
      });
    }
    expect(await redis.exists(key)).toBe(0);
  });

  test('refuses before sending what it cannot undo, a bad expectation and a batch past its limits', async () => {
    const redis = connect();
    const [key, other] = freshKeys();
    const start = () => redis.atomic().incr(key);
    const tooLong = start();
    for (let count = 0; count < 10_000; count++) tooLong.incr(key);
    for (const [batch, why] of [
      [start().publish('news', 'x'), 'PUBLISH cannot be undone'],
      [start().call('FLUSHALL'), 'FLUSHALL cannot be undone'],
      [start().run(defineScript('return 1')), 'EVAL cannot be undone'],
      [start().copy(key, other, 'DB', 1), 'another database'],
      [start().expect(undefined), 'but got undefined'],
      [start().expect(true), '1 and 0'],
      [start().expect({ min: undefined, max: 1 }), 'may be undefined'],
      [start().expect({ least: 1 }), 'no option "least"'],
      [start().expect(1, 2), 'one argument'],
      [redis.atomic().expect(1).incr(key), 'goes after the command'],
      [start().sadd(other, times(7000, String)), 'up to 7000'],
      [tooLong, 'up to 10000 commands'],
    ]) {
      await expect(batch.exec()).rejects.toMatchObject({
        name: 'UsageError',
        message: expect.stringContaining(why),
      });
    }
    expect(await redis.exists(key)).toBe(0);
  });

  test('undoes a command of the greatest size', async () => {
    const redis = connect();
    const [hash] = freshKeys();
    const fields = times(6999, String);
    await redis.hset(
      hash,
      fields.map((field): [string, string] => [field, 'x']),
    );
    expect(await redis.atomic().hdel(hash, fields).expect(0).tryExec()).toMatchObject({ reply: 6999 });
    expect(await redis.hlen(hash)).toBe(6999);
  });

  test('with once commits once, and a rollback leaves the id free', async () => {
    const redis = connect();
    const [stock, once] = freshKeys();
    const take = () => redis.atomic().decr(stock).expect({ min: 0 }).tryExec({ once });
    expect(await take()).toMatchObject({ ok: false });
    await redis.set(stock, 5);
    expect(await Promise.all([take(), take()])).toEqual([
      { ok: true, replies: [4] },
      { ok: true, replies: 'already-committed' },
    ]);
  });
}
