import { readFileSync } from 'node:fs';
import { consume, EvictionPolicyError, flashSale, leaseLock, versionedRecord } from '@pipewatch/client';
import { describe, expect, inject, vi } from 'vitest';
import { failureOf, freshKeys, times } from '../support/clients';
import { test } from '../support/fault-fixtures';
import { startMember } from '../support/redis-cluster';
import { hasRedis, hasRedisBinary } from '../support/targets';

const increment = (old) => Number(old) + 1;
const flood = (redis) =>
  Promise.allSettled(times(3000, (n) => redis.set(`cache:${n}`, Buffer.alloc(4000), 'EX', 86_400 * 7)));

describe.runIf(hasRedisBinary)('a server with a memory limit', () => {
  test('evicts no once id and no held lock under volatile-*', async ({ launch, connect }) => {
    const redis = connect((await launch('maxmemory 5mb', 'maxmemory-policy volatile-ttl')).url);
    const credit = () => redis.multi().incr('credits').exec({ once: 'refund' });
    await credit();
    await leaseLock(redis, 'report').acquire();
    await flood(redis);
    expect(await redis.call('INFO', 'stats')).toMatch(/evicted_keys:[1-9]/);
    expect(await credit()).toBe('already-committed');
    expect(await leaseLock(redis.with({}), 'report').tryAcquire()).toBeNull();
  });

  test('under allkeys-* has named once and locks refused, unless the risk is accepted', async ({
    launch,
    connect,
  }) => {
    const { url } = await launch('maxmemory 64mb', 'maxmemory-policy allkeys-lru');
    const redis = connect(url);
    for (const call of [
      () => redis.multi().incr('n').exec({ once: 'id' }),
      () => redis.watch('n', (tx) => tx.multi().incr('n'), { once: 'id' }),
      () => redis.atomic().incr('n').exec({ eviction: 'refuse' }),
      () => leaseLock(redis, 'report').acquire(),
    ]) {
      const error = await failureOf(call());
      expect(error).toBeInstanceOf(EvictionPolicyError);
      expect(error.message).toMatch(/allkeys-lru.*eviction: 'accept'/);
    }
    expect(await redis.multi().incr('n').exec({ once: true })).toEqual([1]);
    expect(await redis.multi().incr('n').exec({ once: 'id', eviction: 'accept' })).toEqual([2]);
    expect(await leaseLock(redis, 'report', { eviction: 'accept' }).run(() => 'ran')).toBe('ran');
    await redis.call('CONFIG', 'SET', 'maxmemory', 0);
    expect(await redis.multi().incr('n').exec({ once: 'other' })).toEqual([3]);
  });

  test('when full lets a lock be renewed and released and a record be deleted, and refuses the rest whole', async ({
    launch,
    connect,
  }) => {
    const redis = connect((await launch()).url);
    const lease = await leaseLock(redis, 'report', { ttl: 2000 }).acquire();
    const record = versionedRecord(redis, 'page');
    const version = await record.write('text', null);
    await redis.call('CONFIG', 'SET', 'maxmemory', 1);
    const stored = (field) => redis.hget('pipewatch:lock:report', field);
    const until = await stored('until');
    await vi.waitFor(async () => expect(await stored('until')).not.toBe(until), 10_000);
    expect([await lease.release(), await stored('holder')]).toEqual([true, null]);
    expect((await record.read()).value).toBe('text');
    await record.delete(version);
    await expect(redis.atomic().incr('a').set('b', 1).exec({ once: true })).rejects.toMatchObject({
      applied: 'no',
      cause: { code: 'OOM' },
    });
    expect(await redis.exists('page', 'a', 'b')).toBe(0);
  });

  test('when full refuses whole a transaction that starts with a read or a message', async ({
    launch,
    connect,
  }) => {
    const redis = connect((await launch()).url);
    const heard: string[] = [];
    await redis.subscribe('news', (message) => void heard.push(message));
    await redis.call('CONFIG', 'SET', 'maxmemory', 1);
    for (const commit of [
      () => redis.atomic().exists('a').ttl('a').set('a', 1).exec(),
      () => redis.multi().publish('news', 'early').set('a', 1).set('b', 1).exec({ once: true }),
      () => redis.multi().publish('news', 'alone').exec({ once: true }),
    ]) {
      await expect(commit()).rejects.toMatchObject({ applied: 'no', message: expect.stringMatching(/OOM/) });
    }
    const freeing = redis.multi().publish('news', 'last').del('a').exec({ once: true });
    expect(await freeing).toEqual([1, 0]);
    await vi.waitFor(() => expect(heard).toEqual(['last']), 10_000);
  });
});

describe.runIf(hasRedis)('an ACL', () => {
  async function userWith({ direct, connect, server }, ...rules) {
    const username = crypto.randomUUID();
    await direct.call('ACL', 'SETUSER', username, 'on', '>secret', '~*', '&*', '+@all', rules);
    return connect(server.url, { username, password: 'secret' });
  }

  test('without scripts leaves multi, watch and update working, and the rest name the permission', async ({
    direct,
    connect,
    server,
  }) => {
    const redis = await userWith({ direct, connect, server }, '-@scripting');
    const [key, page] = freshKeys();
    await redis.multi().incr(key).exec();
    await redis.watch(key, (tx) => tx.multi().incr(key));
    expect(await redis.update(key, increment)).toBe('3');
    for (const call of [
      () => redis.atomic().incr(key).exec(),
      () => redis.multi().incr(key).exec({ once: key }),
      () => redis.watch(key, (tx) => tx.atomic().incr(key)),
      () => redis.watch(key, (tx) => tx.multi().incr(key), { once: true }),
      () => leaseLock(redis, key).acquire(),
      () => versionedRecord(redis, page).write('a', null),
    ]) {
      await expect(call()).rejects.toMatchObject({
        code: 'NOPERM',
        applied: 'no',
        message: expect.stringContaining('+eval and +evalsha'),
      });
    }
  });

  test.for(['-rpush', '-hdel', '-del'])(
    'with %s stops a transaction that needs it before any harm',
    async (rule, { direct, connect, server, skip }) => {
      skip((await direct.eval('return redis.acl_check_cmd ~= nil')) === null, 'Redis 6.2 cannot be asked.');
      const redis = await userWith({ direct, connect, server }, rule);
      const [counter, hash, set, list] = freshKeys();
      const batch = redis.atomic().incr(counter).hincrby(hash, 'n', 1).sadd(set, 'a').rpush(list, 'a');
      await expect(batch.exec()).rejects.toMatchObject({ applied: 'no', cause: { code: 'NOPERM' } });
      expect(await direct.exists(counter, hash, set, list)).toBe(0);
    },
  );
});

describe.runIf(hasRedis)('commits', () => {
  test.for([
    ['hget', async (tx, key) => tx.hget(key, 'left')],
    ['hgetall', async (tx, key) => (await tx.hgetall(key)).left],
    ['hvals', async (tx, key) => (await tx.hvals(key)).find((value) => value === '5')],
    ['hscan', async (tx, key) => Object.fromEntries((await tx.hscan(key, 0)).entries).left],
  ])(
    'run again when a hash field that %s read has expired by EXEC',
    async ([, read], { redis, proxy, direct, skip }) => {
      skip(
        (await direct.call<unknown[]>('COMMAND', 'INFO', 'HPEXPIRE'))[0] === null,
        'Fields expire since Redis 7.4.',
      );
      const [key] = freshKeys();
      await direct.hset(key, { left: 5, other: 1 });
      await redis.watch(key, () => 'connected');
      // Left to itself, the server would soon delete the field, and trip the watch that way.
      await direct.call('DEBUG', 'SET-ACTIVE-EXPIRE', 0).catch(() => direct.call('CONFIG', 'SET', 'hz', 1));
      await direct.hpexpire(key, 300, 'FIELDS', ['left']);
      const [expiry] = await direct.hpexpiretime(key, 'FIELDS', ['left']);
      const held = proxy.holdAtCommand('EXEC');
      const result = redis.watch(key, async (tx) =>
        (await read(tx, key)) ? tx.multi().hincrby(key, 'left', -1) : 'gone',
      );
      void held.then((link) => setTimeout(() => link.release(), expiry + 5 - Date.now()));
      expect(await result).toBe('gone');
    },
  );

  test('by a consumer with once are tried again when a command fails, and then dead-lettered', async ({
    redis,
  }) => {
    const [stream, count, text] = freshKeys();
    await Promise.all([redis.set(text, 'text'), redis.xadd(stream, '*', { n: 1 })]);
    const handler = ({ id }) =>
      redis
        .multi()
        .incr(count)
        .incr(text)
        .exec({ once: `${stream}:${id}` });
    const consumer = consume(redis, {
      stream,
      group: 'group',
      maxDeliveries: 2,
      retryDelay: 0,
      handler,
      onError() {},
    });
    await vi.waitFor(async () => expect(await redis.xlen(await consumer.deadLetterKey())).toBe(1), 10_000);
    await consumer.stop();
    expect(await redis.get(count)).toBeNull();
  });

  test('go on in order after the scripts were flushed', async ({ redis, direct }) => {
    const [key] = freshKeys();
    const add = () => redis.atomic().incr(key).exec();
    const addWatching = () => redis.watch(key, (tx) => tx.atomic().incr(key), { retries: 0 });
    await Promise.all([add(), addWatching()]);
    await direct.scriptFlush();
    expect(await Promise.all(times(200, add))).toEqual(times(200, (n) => [n + 3]));
    await direct.scriptFlush();
    expect(await addWatching()).toEqual([203]);
  });

  test('give an expiry to the key of a lock whose holder died, when another lock is taken', async ({
    connect,
    server,
  }) => {
    const [keyPrefix] = freshKeys();
    const [dying, redis] = [connect(server.url, { keyPrefix }), connect(server.url, { keyPrefix })];
    await leaseLock(dying, 'order 1', { ttl: 100 }).acquire();
    await dying.close();
    await vi.waitFor(async () => {
      await leaseLock(redis, 'order 2').run(() => {});
      expect(await redis.ttl('pipewatch:lock:order 1')).toBeGreaterThan(0);
      expect(await redis.exists('pipewatch:lock:')).toBe(0);
    }, 10_000);
  });

  test('respect the ids, locks and records that version 0.1.0 stored', async ({ connect, server }) => {
    const redis = connect(server.url, { db: 3 });
    const fixture = JSON.parse(readFileSync(new URL('fixtures/commits-0.1.0.json', import.meta.url), 'utf8'));
    await redis.bulk(fixture.commands);
    expect(await redis.multi().incr('credits').exec({ once: 'refund-8412' })).toBe('already-committed');
    expect(await redis.watch('credits', () => 'ran', { once: 'refund-8412' })).toBe('already-committed');
    expect(await redis.multi().incr('credits').exec({ once: 'refund-8413' })).toEqual([11]);
    expect(await leaseLock(redis, 'report').run(({ token }) => token > fixture.token)).toBe(true);
    const record = versionedRecord(redis, 'page');
    expect(await record.read()).toEqual({ value: 'Hello', version: fixture.version });
    await record.write('Hi', fixture.version);
  });
});

describe.runIf(hasRedisBinary)('one address in front of several shards', () => {
  test('takes once, update, the lock, the record and the sale, in call order', async ({ own, connect }) => {
    // A lone cluster node with every slot refuses what such a service refuses.
    const { port } = own(await startMember(inject('redisSource').binary as string, ['cluster-enabled yes']));
    const url = `redis://127.0.0.1:${port}`;
    const [redis, rival] = times(2, () => connect(url, { direct: true }));
    await redis.call('CLUSTER', 'ADDSLOTS', times(16_384, Number));
    await vi.waitFor(
      async () => expect(await redis.call('CLUSTER', 'INFO')).toContain('cluster_state:ok'),
      20_000,
    );
    const [first] = await Promise.all([
      redis.multi().set('a', 'first').exec({ once: 'id' }),
      redis.set('a', 'second'),
    ]);
    expect([first, await redis.get('a')]).toEqual([['OK'], 'second']);
    expect(await redis.multi().incr('b').exec({ once: 'id' })).toBe('already-committed');
    expect(await rival.watch('c', (tx) => tx.multi().incr('c'), { once: true })).toEqual([1]);
    await Promise.all(
      [redis, rival].map(async (client) => {
        for (let count = 0; count < 50; count++) await client.update('d', increment);
      }),
    );
    expect(await redis.get('d')).toBe('100');
    expect(
      await leaseLock(redis, 'report').run(() => versionedRecord(redis, 'page').write('a', null)),
    ).toBeTypeOf('string');
    const sale = flashSale(rival, 'drop');
    await sale.open({ stock: { S: 1 }, holdFor: 600_000 });
    await sale.cancel((await sale.buy({ user: 'a', items: { S: 1 } })).orderId);
    expect(await sale.audit()).toMatchObject({ ok: true, orders: 1 });
    expect(await sale.remove({ force: true })).toBe(true);
    await expect(redis.atomic().incr('a').incr('b').exec({ once: true })).rejects.toMatchObject({
      code: 'CROSSSLOT',
      applied: 'no',
    });
  });
});

describe.runIf(hasRedisBinary)('a server that has lost its scripts', () => {
  test('is sent the source next, even if a later write kept the first call from being resent', async ({
    launch,
    connect,
  }) => {
    const redis = connect((await launch()).url);
    const round = () => Promise.allSettled([redis.atomic().incr('a').exec(), redis.incr('b')]);
    await round();
    await redis.call('SCRIPT', 'FLUSH');
    await round();
    expect(await round()).toMatchObject([{ status: 'fulfilled' }, { value: 3 }]);
  });
});

describe.runIf(hasRedisBinary)('a rollback', () => {
  test('restores the latest expiry that there is', async ({ direct }) => {
    const [key] = freshKeys();
    await direct
      .pipeline()
      .set(key, 1)
      .pexpireat(key, 2n ** 63n - 1n)
      .exec();
    expect(await direct.atomic().del(key).exists(key).expect(1).tryExec()).toMatchObject({ ok: false });
    expect(await direct.with({ bigint: true }).pttl(key)).toBeGreaterThan(2n ** 62n);
    expect(await direct.get(key)).toBe('1');
  });

  test('copies a key once at most, and only the bytes of a bit field', async ({ launch, connect }) => {
    const redis = connect((await launch()).url);
    await Promise.all([
      ...times(5, (at) => redis.xadd('log', `1-${at}`, { at })),
      redis.setbit('bits', 99, 1),
    ]);
    await redis.call('CONFIG', 'RESETSTAT');
    const batch = redis.atomic();
    for (let at = 0; at < 4; at++)
      batch.xdel('log', `1-${at}`).expect(1).bitfield('bits', 'SET', 'u8', `#${at}`, 1);
    expect(await batch.xlen('log').expect(0).tryExec()).toMatchObject({ ok: false, reply: 1 });
    const stats = await redis.call('INFO', 'commandstats');
    expect(stats).toMatch(/cmdstat_dump:calls=1,/);
    expect(stats).not.toMatch(/cmdstat_get:/);
    expect([await redis.xlen('log'), await redis.bitcount('bits')]).toEqual([5, 1]);
  });

  test('that needs RESTORE is refused in time for a user without @dangerous', async ({ launch, connect }) => {
    const { url } = await launch();
    await connect(url).call('ACL', 'SETUSER', 'app', 'on', '>secret', '~*', '+@all', '-@dangerous');
    const redis = connect(url, { username: 'app', password: 'secret' });
    await redis.hset('cart', 'tea', 1);
    await expect(redis.atomic().del('cart').exists('cart').expect(1).exec()).rejects.toMatchObject({
      applied: 'no',
      message: expect.stringContaining('may not run RESTORE'),
    });
    expect(await redis.hget('cart', 'tea')).toBe('1');
  });

  test('holds under an ACL that allows a command on some keys only', async ({ launch, connect, skip }) => {
    const { url } = await launch();
    const rules = ['on', '>secret', '~*', '+@all', '-set', '(+set ~a*)'];
    await connect(url)
      .call('ACL', 'SETUSER', 'narrow', ...rules)
      .catch(() => skip('Selectors came with Redis 7.0.'));
    const redis = connect(url, { username: 'narrow', password: 'secret' });
    await expect(redis.atomic().set('a', 1).set('b', 1).exec()).rejects.toMatchObject({
      applied: 'no',
      index: 1,
    });
    expect(await redis.get('a')).toBeNull();
  });
});

describe.runIf(hasRedis)('a watch with a once id', () => {
  test('asks again about its id when a cut takes the question and an aborted commit', async ({
    proxy,
    redis,
  }) => {
    const id = crypto.randomUUID();
    await redis
      .multi()
      .incr(`${id}:first`)
      .exec({ once: `${id}:first` });
    const asking = proxy.holdAtCommand((args) => args.includes(`id:${id}`));
    const watching = redis.watch(id, (tx) => tx.multi().incr(id), { once: id });
    await asking;
    const abort = new AbortController();
    const sending = proxy.holdAtCommand((args) => args.includes(`${id}:later`));
    const later = redis.with({ signal: abort.signal }).multi().incr(`${id}:later`).exec({ once: true });
    await sending;
    abort.abort();
    await failureOf(later);
    proxy.cutAll();
    expect(await watching).toEqual([1]);
  });
});
