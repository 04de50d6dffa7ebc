import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { OutcomeUnknownError } from '@pipewatch/client';
import { Cluster, MaxRetriesPerRequestError, Redis, WatchError } from '@pipewatch/client/ioredis';
import { describe, expect, vi } from 'vitest';
import { failureOf, freshKeys, times } from '../support/clients';
import { test } from '../support/fault-fixtures';
import { FaultProxy } from '../support/fault-proxy';
import { freePort } from '../support/redis-process';
import { startScriptedPeer } from '../support/scripted-peer';
import { hasRedis, hasRedisBinary } from '../support/targets';
import { next, open, owned } from './support';

describe.skipIf(!hasRedis)('when a connection breaks', () => {
  test('a write whose reply is lost is not sent again, and a read is', async ({ proxy, direct }) => {
    const [key] = freshKeys();
    const redis = open(proxy.url);
    void proxy.cutAtCommand('INCR', 'after');
    expect(await failureOf(redis.incr(key))).toBeInstanceOf(OutcomeUnknownError);
    void proxy.cutAtCommand('GET', 'after');
    expect(await redis.get(key)).toBe('1');
    expect(await direct.get(key)).toBe('1');
  });

  test('nor is a pipeline or a transaction', async ({ proxy }) => {
    const [key] = freshKeys();
    const redis = open(proxy.url);
    await redis.ping();
    void proxy.cutAtCommand('INCR', 'after');
    expect(await redis.pipeline().incr(key).exec()).toEqual([[expect.any(OutcomeUnknownError)]]);
    void proxy.cutAtCommand('EXEC', 'after');
    expect(await failureOf(redis.multi().incr(key).exec())).toBeInstanceOf(OutcomeUnknownError);
    expect(await redis.get(key)).toBe('2');
  });

  test.for(['chained', 'inline'])(
    'a %s EXEC after a lost WATCH gives null',
    async (form, { proxy, direct }) => {
      const [key] = freshKeys();
      const redis = open(proxy.url);
      const commit = async () => {
        if (form === 'chained') return redis.multi().set(key, 'mine').exec();
        void redis.multi({ pipeline: false });
        void redis.set(key, 'mine');
        return redis.exec();
      };
      await redis.watch(key);
      proxy.cutAll();
      await next(redis, 'ready');
      await direct.set(key, 'theirs');
      expect(await commit()).toBeNull();
      expect(await redis.get(key)).toBe('theirs');
      await redis.watch(key);
      expect(await commit()).toEqual([[null, 'OK']]);
    },
  );

  test('a transaction is not sent after a WATCH that was refused', async ({ server }) => {
    const [key] = freshKeys();
    const redis = open(server.url, { enableOfflineQueue: false });
    expect((await failureOf(redis.watch(key))).message).toContain('enableOfflineQueue');
    await next(redis, 'ready');
    expect(await failureOf(redis.multi().set(key, 1).exec())).toBeInstanceOf(WatchError);
    expect(await redis.get(key)).toBeNull();
  });

  test('the database and the subscriptions come back', async ({ proxy, direct }) => {
    const [key] = freshKeys();
    const redis = open(proxy.url);
    await Promise.all([redis.select(2), redis.set(key, 'two'), redis.subscribe(key)]);
    proxy.cutAll();
    await next(redis, 'ready');
    expect(await redis.get(key)).toBe('two');
    const [message] = await Promise.all([next(redis, 'message'), direct.publish(key, 'back')]);
    expect(message).toEqual([key, 'back']);
  });

  test('status and events follow retryStrategy and maxRetriesPerRequest', async () => {
    const retryStrategy = (attempt: number) => (attempt < 3 ? attempt : null);
    const redis = open(`127.0.0.1:${await freePort()}`, { retryStrategy, maxRetriesPerRequest: 1 });
    const seen = [];
    for (const name of ['connecting', 'error', 'close', 'reconnecting', 'end'])
      redis.on(name, (detail) => seen.push(detail?.code ?? detail ?? name));
    const [error] = await Promise.all([failureOf(redis.get('key')), next(redis, 'end')]);
    const attempt = ['connecting', 'ECONNREFUSED', 'close'];
    expect(seen).toEqual([...attempt, 1, ...attempt, 2, ...attempt, 'end']);
    expect(error).toBeInstanceOf(MaxRetriesPerRequestError);
    expect((await failureOf(redis.get('key'))).message).toBe('Connection is closed.');
  });

  test('reconnectOnError sends a command again to the database that it was for', async ({ server }) => {
    const [key] = freshKeys();
    const other = open(server.url, { db: 3 });
    const reconnectOnError = () => {
      void other.del(key);
      return 2 as const;
    };
    const redis = open(server.url, { reconnectOnError });
    await other.set(key, 'text');
    await Promise.all([redis.select(3), redis.sadd(key, 'a'), redis.select(0)]);
    expect([await other.type(key), await redis.type(key)]).toEqual(['set', 'none']);
  });
});

describe.skipIf(!hasRedis)('an instance', () => {
  test('keeps call order across WATCH, SELECT, subscriptions and the native client', async ({ server }) => {
    const [list, watched] = freshKeys();
    const redis = open(server.url);
    const message = next(redis, 'message');
    await Promise.all([
      redis.rpush(list, 1),
      redis.native.rpush(list, 2),
      redis.set(watched, 'x'.repeat(4_000_000)),
      redis.watch(watched),
      redis.rpush(list, 3),
      redis.multi().rpush(list, 4).exec(),
      redis.pipeline().rpush(list, 5).select(1).rpush(list, 'elsewhere').select(0).exec(),
      redis.subscribe(list),
      redis.publish(list, 'heard'),
      redis.rpush(list, 6),
    ]);
    expect(await redis.lrange(list, 0, -1)).toEqual(times(6, (index) => `${index + 1}`));
    expect(await message).toEqual([list, 'heard']);
  });

  test('loses no update among rival instances that watch', async ({ server }) => {
    const [key] = freshKeys();
    const addTen = async (redis: Redis) => {
      for (let done = 0; done < 10; ) {
        const [, value] = await Promise.all([redis.watch(key), redis.get(key)]);
        if (
          await redis
            .multi()
            .set(key, Number(value) + 1)
            .exec()
        )
          done++;
      }
    };
    await Promise.all(times(4, () => addTen(open(server.url))));
    expect(await open(server.url).get(key)).toBe('40');
  });

  test('refuses a second caller that watches a key at the same time', async ({ server }) => {
    const [key, other] = freshKeys();
    const redis = open(server.url);
    const addOne = async () => {
      await redis.watch(key);
      const count = Number(await redis.get(key));
      return redis
        .multi()
        .set(key, count + 1)
        .exec();
    };
    const [first, second] = await Promise.all([addOne(), failureOf(addOne())]);
    expect(first).toEqual([[null, 'OK']]);
    expect(second.message).toContain('native.watch');
    expect(await addOne()).toEqual([[null, 'OK']]);
    expect(await redis.get(key)).toBe('2');

    // One caller may watch in several calls, watch again after giving up, or not wait between transactions.
    await Promise.all([redis.watch(key, key), redis.watch(other)]);
    const commit = () => [redis.watch(key), redis.multi().incr(key).exec()];
    const outcomes = await Promise.all([
      ...commit(),
      ...commit(),
      redis.watch(key),
      redis.unwatch(),
      ...commit(),
    ]);
    expect(outcomes.at(-1)).toEqual([[null, 5]]);
  });

  test('waits for a watched transaction without the connection that it came by', async ({
    proxy,
    direct,
  }) => {
    const [key] = freshKeys();
    const redis = open(proxy.url, { pipewatch: { maxTransactionConnections: 1 } });
    await redis.watch(key);
    await redis.multi().incr(key).exec();
    const traffic = proxy.record();
    await redis.native.watch(key, async () => expect(await redis.wait(0, 0)).toBe(0));
    await redis.wait(0, 0);
    const onLinksThatWait = traffic.commands.filter(({ link }) =>
      traffic.commands.some((each) => each.link === link && each.args[0] === 'WAIT'),
    );
    expect(onLinksThatWait.map(({ args }) => args[0])).toEqual(['SET', 'DEL', 'WAIT', 'WAIT']);
    expect(await direct.keys(`*${key}*`)).toEqual([key]);
  });

  test.skipIf(!hasRedisBinary)(
    'counts no replica that lacks a watched transaction, whose connection has since closed',
    async ({ launch, own, connect }) => {
      const primary = await launch('repl-diskless-sync no');
      const link = own(await FaultProxy.start(primary));
      await launch(`replicaof 127.0.0.1 ${new URL(link.url).port}`);
      const [redis, admin] = [open(primary.url), connect(primary.url)];
      await redis.set('key', 1);
      await expect.poll(() => redis.wait(1, 50), { timeout: 30_000 }).toBe(1);
      link.hold('toClient');
      await redis.watch('key');
      const [[, id]] = await redis.multi().client('ID').incr('key').exec();
      await admin.call('CLIENT', 'KILL', 'ID', id as number);
      await redis.ping();
      expect(await redis.wait(1, 20)).toBe(0);
      link.release();
      expect(await redis.wait(1, 0)).toBe(1);
    },
  );

  test("refuses what would end the reports to the native client's cache", async ({ server, direct }) => {
    const [key] = freshKeys();
    const redis = open(server.url);
    const cached = redis.native.with({ cache: true });
    expect((await failureOf(redis.hello(2))).message).toContain('protocol option');
    await cached.get(key);
    expect((await failureOf(redis.client('TRACKING', 'OFF'))).message).toContain('cache');
    await redis.reset();
    await direct.set(key, 'new');
    await redis.hello(3);
    expect(await cached.get(key)).toBe('new');
  });

  test('finishes calls that wait to learn of their command when the client closes', async ({ server }) => {
    const redis = open(server.url);
    await redis.ping();
    const calls = [failureOf(redis.call('no.such')), redis.pipeline().call('no.other').exec()];
    await redis.native.close();
    expect(await Promise.all(calls)).toMatchObject([{ code: 'ERR' }, [[{ code: 'ERR' }]]]);
  });

  test('writes every digit of a large integer, as ioredis does', async ({ server }) => {
    const redis = open(server.url);
    expect(await redis.echo(1e21)).toBe('1000000000000000000000');
    expect(await redis.echo(2 ** 62)).toBe('4611686018427387904');
  });

  test("shows its writes to the native client's cache at once", async ({ server }) => {
    const [key] = freshKeys();
    const redis = open(server.url, { keyPrefix: 'app:' });
    const cached = redis.native.with({ cache: true });
    const writes = [
      () => redis.incr(key),
      () => redis.pipeline().incr(key).exec(),
      () => redis.multi().incr(key).exec(),
      () => redis.eval("redis.call('INCR', KEYS[1])", 1, key),
      () => redis.watch(key).then(() => redis.multi().incr(key).exec()),
    ];
    await cached.get(key);
    for (const [done, write] of writes.entries()) {
      await write();
      expect(await cached.get(key)).toBe(`${done + 1}`);
    }
  });

  test("keeps its WATCH through a transaction of the native client's", async ({ server, direct }) => {
    const [key, other] = freshKeys();
    const redis = open(server.url);
    await redis.watch(key);
    await direct.set(key, 'theirs');
    expect(await redis.native.multi().set(other, 1).exec()).toEqual(['OK']);
    expect(await redis.multi().set(key, 'mine').exec()).toBeNull();
  });

  test('blocks on its own connection, and pops nothing after disconnect()', async ({ server, direct }) => {
    const [key] = freshKeys();
    const redis = open(server.url, { connectionName: 'popper' });
    const popping = failureOf(redis.blpop(key, 0));
    const own = async () => (await direct.clientList()).filter(({ name }) => name === 'popper');
    await vi.waitFor(async () => expect(await own()).toMatchObject([{ cmd: 'blpop' }]), 10_000);
    redis.disconnect();
    await next(redis, 'end');
    expect((await popping).message).toBe('Connection is closed.');
    await direct.rpush(key, 'job');
    await redis.connect();
    expect(await redis.llen(key)).toBe(1);
  });

  test('gives null after blockingTimeout, and leaves no pop behind on the server', async ({
    server,
    direct,
  }) => {
    const [key] = freshKeys();
    const redis = open(server.url, { blockingTimeout: 50 });
    await redis.ping();
    expect(await redis.blpop(key, 0)).toBeNull();
    await direct.rpush(key, 'job');
    expect(await redis.llen(key)).toBe(1);
  });

  test('is traced on the channels of ioredis, with keys and without values', async ({ server }) => {
    const redis = open(server.url, { db: 1 });
    const started = [];
    const channels = ['command', 'batch'].map((name) => `tracing:ioredis:${name}:start`);
    const note = (context) => started.push({ ...context });
    for (const name of channels) subscribe(name, note);
    await Promise.all([redis.set('key', 'secret'), redis.multi().get('key').exec()]);
    for (const name of channels) unsubscribe(name, note);
    expect(started).toMatchObject([
      { command: 'set', args: ['key', '?'], database: 1, serverPort: server.port },
      { batchMode: 'MULTI', batchSize: 1 },
      { command: 'get' },
    ]);
  });

  test.for(['quit', 'disconnect'])('finishes the commands made before %s()', async (end, { server }) => {
    const [key] = freshKeys();
    const redis = open(server.url);
    await redis.ping();
    const counting = Promise.all(times(100, () => redis.incr(key)));
    void redis[end]();
    const late = failureOf(redis.incr(key));
    expect((await counting).at(-1)).toBe(100);
    expect((await late).message).toBe('Connection is closed.');
  });

  test('reports commands by monitor(), and times out by commandTimeout', async ({ proxy }) => {
    const redis = open(proxy.url, { commandTimeout: 1000 });
    await redis.ping();
    const monitor = await redis.monitor();
    const [seen] = await Promise.all([next(monitor, 'monitor'), redis.get('watched')]);
    expect(seen).toEqual([
      expect.stringMatching(/^\d+\.\d{6}$/),
      ['GET', 'watched'],
      expect.any(String),
      '0',
    ]);
    monitor.disconnect();
    proxy.hold('toClient');
    expect((await failureOf(redis.get('slow'))).message).toBe('Command timed out');
  });

  test.skipIf(!hasRedisBinary)('logs in by auth(), and shows no password in an error', async ({ launch }) => {
    const server = await launch('requirepass sesame');
    const redis = open(server.url);
    expect(await redis.auth('sesame')).toBe('OK');
    const error = await failureOf(redis.auth('hunter2'));
    expect(JSON.stringify([error, error.stack])).not.toContain('hunter2');
    redis.disconnect(true);
    expect(await redis.ping()).toBe('PONG');
    const wrong = open(server.url, { password: 'wrong' });
    expect((await failureOf(wrong.ping())).message).toMatch(/^WRONGPASS/);
  });
});

describe.skipIf(!hasRedis)('a silent server', () => {
  test('is given up by slotsRefreshTimeout', async ({ proxy }) => {
    proxy.freeze();
    const options = { slotsRefreshTimeout: 50, redisOptions: { connectTimeout: 0 } };
    const redis = owned(new Cluster([proxy.url], { ...options, clusterRetryStrategy: () => null }));
    expect((await failureOf(redis.get('key'))).message).toContain('slotsRefreshTimeout');
  });

  test('is given up by sentinelCommandTimeout', async ({ proxy }) => {
    proxy.freeze();
    const sentinels = [{ host: '127.0.0.1', port: Number(new URL(proxy.url).port) }];
    const options = { sentinelCommandTimeout: 50, connectTimeout: 0, sentinelRetryStrategy: () => null };
    const redis = owned(new Redis({ sentinels, name: 'main', ...options }));
    expect((await failureOf(redis.get('key'))).message).toMatch(/^All sentinels are unreachable.* 50 ms/);
  });
});

test('himportFieldsets are prepared on each connection, and a refusal is an error event', async ({ own }) => {
  const peer = own(await startScriptedPeer((args) => (args[2] === 'bad' ? '-ERR no fields\r\n' : undefined)));
  const himportFieldsets = [
    { name: 'bad', fields: [] },
    { name: 'user', fields: ['name', 'age'] },
  ];
  const redis = open(peer.url, { himportFieldsets });
  const [[error]] = await Promise.all([next(redis, 'error'), next(redis, 'ready')]);
  expect(error).toMatchObject({ message: 'ERR no fields' });
  redis.disconnect(true);
  await next(redis, 'ready');
  expect(peer.commands.filter((args) => args[2] === 'user')).toEqual(
    times(2, () => ['HIMPORT', 'PREPARE', 'user', 'name', 'age']),
  );
});

describe('the constructor', () => {
  const lazy = { lazyConnect: true };

  test.for([
    [[7000, 'db.example', lazy], { host: 'db.example', port: 7000 }],
    [['7000', lazy], { host: 'localhost', port: 7000 }],
    [['/run/redis.sock', lazy], { path: '/run/redis.sock' }],
    [[{ ...lazy, port: '7000', db: '2' }], { port: 7000, db: 2 }],
    [
      ['redis://u:p%40@db.example:1/3?lazyConnect=true&keyPrefix=7'],
      { username: 'u', password: 'p@', db: 3, keyPrefix: '7' },
    ],
    [['rediss://db.example', { ...lazy, tls: { servername: 'x' } }], { tls: { servername: 'x' } }],
  ])('reads %j', ([args, expected]) => {
    expect(new Redis(...(args as [])).options).toMatchObject(expected);
  });

  test.for([{ Connector: class {} }, { noDelay: false }, { preferredSlaves: [] }, { tls: { profile: 'x' } }])(
    'refuses %o by name',
    (option) => {
      expect(() => new Redis({ ...lazy, ...option } as object)).toThrow(`"${Object.keys(option)}"`);
    },
  );
});
