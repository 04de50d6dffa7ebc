import { readFileSync } from 'node:fs';
import { createClient } from '@pipewatch/client';
import { startEngine } from '@pipewatch/engine';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { selfSignedCertificate } from '../support/certificate';
import { encodeRequest } from '../support/raw-connection';
import { seededRandom } from '../support/seeded-random';
import { engineTarget, hasRedis, redisTarget, targets, useServer } from '../support/targets';
import { block, freshFolder, open, openEmptied, run, spawnEngine } from './support';

const refusal = (pattern) => ({ error: expect.stringMatching(pattern) });
const upTo = (count) => [...Array(count).keys()];
const infoField = async (client, name) => new RegExp(`${name}:(\\w+)`).exec(await client.call('INFO'))[1];

async function setUp(options?) {
  const engine = await startEngine(options);
  onTestFinished(() => engine.close());
  return { engine, client: await open(engine) };
}

describe.each(targets)('on $name', (target) => {
  const server = useServer(target);

  test.for([
    ['HSCAN', (i) => ['HSET', 'k', 'f'.repeat(70) + i, 1]],
    ['HSCAN', (i) => ['HSET', 'k', i, 'v'.repeat(70)]],
    ['SSCAN', (i) => ['SADD', 'k', 'm'.repeat(70) + i]],
    ['ZSCAN', (i) => ['ZADD', 'k', i, 'm'.repeat(70) + i]],
  ])('%s gives long members in pages (%#)', async ([scan, add], context) => {
    const client = await openEmptied(context, server);
    for (const i of upTo(72)) await client.call(...add(i));
    const [cursor, page] = await client.call(scan, 'k', 0, 'COUNT', 20);
    expect(cursor).not.toBe('0');
    expect(page.length).toBeLessThan(72);
  });

  test('a set of integers comes whole, and one that was once large in pages', async (context) => {
    const client = await openEmptied(context, server);
    await client.call('SADD', 'integers', ...upTo(300));
    await client.call('SADD', 'shrunk', ...upTo(200).map((i) => `m${i}`));
    await client.call('SREM', 'shrunk', ...upTo(100).map((i) => `m${i}`));
    expect((await client.call('SSCAN', 'integers', 0))[0]).toBe('0');
    expect((await client.call('SSCAN', 'shrunk', 0))[0]).not.toBe('0');
  });

  test.for([
    ['resetkeys', 'BLPOP k 0', 'RPUSH k v', 'LLEN k'],
    ['-bzpopmin', 'BZPOPMIN k 0', 'ZADD k 1 v', 'ZCARD k'],
    ['resetkeys ~k', 'BLMOVE k other LEFT LEFT 0', 'RPUSH k v', 'LLEN k'],
    ['resetkeys', 'XREAD BLOCK 0 STREAMS k $', 'XADD k * f v', 'XLEN k'],
  ])('after %s, a blocked %s gets NOPERM', async ([loss, blocking, write, size], context) => {
    const [admin, ann] = [await openEmptied(context, server), await open(server)];
    await run(admin, 'ACL SETUSER ann reset on >secret +@all ~*');
    await run(ann, 'AUTH ann secret');
    await block(ann, blocking);
    await run(admin, `ACL SETUSER ann ${loss}`, write);
    expect([await ann.read(), ...(await run(admin, size))]).toEqual([refusal(/^NOPERM/), 1]);
  });

  test('one client names, unblocks and kills another by its id', async (context) => {
    const [admin, other] = [await openEmptied(context, server), await open(server)];
    const [id] = await run(other, 'CLIENT ID', 'CLIENT SETINFO LIB-NAME lib', 'CLIENT SETINFO lib-ver 1.2');
    const address = `127.0.0.1:${other.socket.localPort}`;
    expect(await other.call('CLIENT', 'INFO')).toMatch(
      new RegExp(`^id=${id} addr=\\S+ .* cmd=client.info user=default .*lib-name=lib lib-ver=1.2\\b`),
    );
    expect(await run(admin, `CLIENT UNBLOCK ${id}`)).toEqual([0]);
    for (const [request, reason, reply] of [
      ['BLPOP k 0', '', null],
      ['XREAD BLOCK 0 STREAMS k $', ' TIMEOUT', null],
      ['WAIT 1 0', '', 0],
      ['BLMOVE k l LEFT LEFT 0', ' ERROR', refusal(/^UNBLOCKED/)],
    ]) {
      await block(other, `${request}\r\nECHO next`);
      expect(await run(admin, `CLIENT UNBLOCK ${id}${reason}`)).toEqual([1]);
      expect([await other.read(), await other.read()]).toEqual([reply, 'next']);
    }
    await block(other, 'BLPOP k 0\r\nSET late 1');
    const kills = [`CLIENT KILL ID ${id} ADDR ${address}0`, `CLIENT KILL ID ${id}`, `CLIENT KILL ID ${id}`];
    expect(await run(admin, ...kills, 'RPUSH k v', 'LLEN k', 'GET late')).toEqual([0, 1, 0, 1, 1, null]);
    await other.closed;
  });

  test('volatile-lru evicts only keys with an expiry, says so, and then refuses writes', async (context) => {
    const [client, listener] = [await openEmptied(context, server), await open(server)];
    onTestFinished(() => run(client, 'CONFIG SET maxmemory 0 maxmemory-policy noeviction'));
    await run(
      client,
      'CONFIG SET notify-keyspace-events Ee',
      'SET kept v',
      'SET cached v EX 1000',
      'CONFIG RESETSTAT',
    );
    await run(listener, 'SUBSCRIBE __keyevent@0__:evicted');
    await run(client, 'CONFIG SET maxmemory-policy volatile-lru maxmemory 1');
    expect(await run(client, 'SET more v', 'MGET kept cached')).toEqual([refusal(/^OOM/), ['v', null]]);
    expect([(await listener.read())[2], await infoField(client, 'evicted_keys')]).toEqual(['cached', '1']);
  });

  test('a script in a transaction meets maxmemory as it stood before EXEC', async (context) => {
    const client = await openEmptied(context, server);
    onTestFinished(async () => void (await client.call('CONFIG', 'SET', 'maxmemory', 0)));
    const write = "return redis.call('SET', 'k', 1)";
    const transact = async (first, script) => {
      await run(client, 'MULTI', first);
      await client.call('EVAL', script, 0);
      return client.call('EXEC');
    };
    for (const script of [write, `#!lua\n${write}`]) {
      await run(client, 'DEL big', 'CONFIG SET maxmemory 16mb maxmemory-policy noeviction');
      expect(await transact('SETRANGE big 20000000 x', script)).toEqual([20_000_001, 'OK']);
    }
    expect(await transact('DEL k', `#!lua\n${write}`)).toEqual(refusal(/^EXECABORT/));
    expect(await transact('DEL k', `#!lua flags=allow-oom\n${write}`)).toEqual([1, 'OK']);
  });

  test('a large collection is still scanned in pages after it shrinks or is copied', async (context) => {
    const client = await openEmptied(context, server);
    await client.call('SADD', 'numbers', 'text', ...upTo(300));
    await client.call('SREM', 'numbers', 'text');
    await client.call('SADD', 'set', ...upTo(600));
    await client.call('SREM', 'set', ...upTo(500));
    await client.call('HSET', 'hash', ...upTo(600).flatMap((i) => [i, i]));
    await client.call('HDEL', 'hash', ...upTo(500));
    await client.call('ZADD', 'zset', ...upTo(600).flatMap((i) => [i, i]));
    await client.call('ZREM', 'zset', ...upTo(500));
    for (const [key, scan] of Object.entries({
      numbers: 'SSCAN',
      set: 'SSCAN',
      hash: 'HSCAN',
      zset: 'ZSCAN',
    })) {
      await client.call('COPY', key, 'copy', 'REPLACE');
      for (const each of [key, 'copy']) expect((await client.call(scan, each, 0))[0], key).not.toBe('0');
    }
  });

  test('saving works without a folder', async (context) => {
    const client = await openEmptied(context, server);
    expect(await run(client, 'SET k v', 'SAVE')).toEqual(['OK', 'OK']);
    expect(await infoField(client, 'rdb_changes_since_last_save')).toBe('0');
    expect(await run(client, 'BGSAVE')).toEqual(['Background saving started']);
  });
});

describe.skipIf(!hasRedis)('beside Redis', () => {
  const [engine, redis] = [useServer(engineTarget), useServer(redisTarget)];

  test.for([0, 0.1, 1])(
    'MAXLEN ~ keeps as many entries when names change at a rate of %d',
    async (rate, context) => {
      const clients = [await openEmptied(context, redis), await open(engine)];
      const random = seededRandom(`nodes ${rate}`);
      const below = (limit) => Math.floor(random() * limit);
      const text = () => (random() < 0.4 ? String(below(2 ** below(50)) - 99) : 'x'.repeat(below(150)));
      let fields = [text(), text()];
      let ms = 1;
      const requests = upTo(1500).flatMap(() => {
        fields =
          random() < rate ? upTo(2 + 2 * below(3)).map(text) : fields.map((old, i) => (i % 2 ? text() : old));
        ms += 1 + below(2 ** below(20));
        return [
          ['XADD', rate, 'MAXLEN', '~', 5, `${ms}-${below(300)}`, ...fields],
          ['XLEN', rate],
        ];
      });
      const [theirs, ours] = clients.map((client) =>
        Promise.all(requests.map((each) => client.call(...each))),
      );
      expect(await ours).toEqual(await theirs);
    },
  );
});

describe('eviction', () => {
  const value = 'v'.repeat(10_000);

  test.for([
    ['allkeys-lru', 'b'],
    ['allkeys-lfu', 'c'],
    ['allkeys-lrm', 'a'],
    ['volatile-lru', 'c'],
    ['volatile-lfu', 'c'],
    ['volatile-lrm', 'c'],
    ['volatile-ttl', 'd'],
  ])('%s takes %s first', async ([policy, victim]) => {
    const { client } = await setUp({ config: { maxmemory: '1gb', 'maxmemory-policy': policy } });
    await run(client, `MSET a ${value} b ${value}`, `SET c ${value} EX 900`, `SET d ${value} EX 100`);
    await run(client, 'MGET b b b b c a a a a d d d d');
    await run(client, `CONFIG SET maxmemory ${Number(await infoField(client, 'used_memory')) - 1}`);
    expect((await client.call('KEYS', '*')).sort()).toEqual([...'abcd'].filter((key) => key !== victim));
  });

  test.for(['allkeys-random', 'volatile-random', 'allkeys-lru'])(
    '%s keeps a cache within its limit, on disk too',
    async (policy) => {
      const dir = freshFolder();
      const { engine, client } = await setUp({
        dir,
        config: { maxmemory: '2mb', 'maxmemory-policy': policy },
      });
      const replies = await Promise.all(upTo(500).map((i) => client.call('SET', i, value, 'EX', 1000)));
      const size = await client.call('DBSIZE');
      expect([new Set(replies), size]).toEqual([new Set(['OK']), 104]);
      await engine.close();
      expect(await (await setUp({ dir })).client.call('DBSIZE')).toBe(size);
    },
  );
});

describe('a heap that is nearly full', () => {
  const small = async () =>
    open(await spawnEngine(['--port', '0', '--maxmemory', '64mb'], ['--max-old-space-size=64']).ready());

  test('refuses writes and scripts that add data, until some is deleted', async () => {
    const client = await small();
    let replies = [];
    for (let round = 0; !replies.at(-1)?.error; round++)
      replies = await Promise.all(upTo(2000).map((i) => client.call('HSET', `${round}:${i}`, 'f', 'v')));
    expect(replies.at(-1)).toEqual(refusal(/^OOM .*heap.*max-old-space-size/));
    expect(await run(client, 'HGET 0:0 f', 'MULTI', 'FLUSHALL', 'EXEC', 'SET k v')).toEqual([
      'v',
      'OK',
      'QUEUED',
      ['OK'],
      'OK',
    ]);
    const script = "for i = 1, 1e7 do redis.call('HSET', i, 'f', 'v') end";
    expect(await client.call('EVAL', script, 0)).toEqual(refusal(/^OOM .*heap|Script stopped/));
  });

  test.for([
    [30_000, 'XADD', '*', 'f', 'v'],
    [60_000, 'HSET', 'f', 'v'],
    [400_000, 'GET'],
  ])('refuses a transaction of %d times %s whole', async ([count, name, ...rest]) => {
    const client = await small();
    const { socket } = client;
    socket.removeAllListeners('data');
    let tail = '';
    const answered = new Promise((resolve, reject) => {
      socket.on('close', () => reject(new Error('The engine died.')));
      socket.on('data', (text) => {
        tail = (tail + text).slice(-300);
        if (/:\d+\r\n\+PONG/.test(tail)) resolve(tail);
      });
    });
    socket.write(
      `MULTI\r\n${upTo(count)
        .map((i) => encodeRequest([name, i, ...rest]))
        .join('')}EXEC\r\nDBSIZE\r\nPING\r\n`,
    );
    expect(await answered).toMatch(/-EXECABORT.*\r\n:0\r\n/);
  });

  test('answers or refuses one command that would build much', async () => {
    const client = await small();
    for (let from = 0; from < 250_000; from += 5000)
      await client.call('SADD', 's', ...upTo(5000).map((i) => `m${from + i}`));
    const builders = [
      'COPY s t',
      'DUMP s',
      'SUNION s s',
      'ZUNIONSTORE z 1 s',
      'SORT s ALPHA',
      'SRANDMEMBER s -4000000',
    ];
    expect(await run(client, ...builders)).toEqual(builders.map(() => refusal(/^OOM the result.*heap/)));
    expect(await client.call('EVAL', "return #redis.call('SMEMBERS', 's')", 0)).toBe(250_000);
    expect(new Set(await client.call('SMEMBERS', 's')).size).toBe(250_000);
    expect(await run(client, 'DBSIZE')).toEqual([1]);
  });

  test('drops the connection of a single request that would not fit', async () => {
    const client = await small();
    const other = await open({ url: `redis://127.0.0.1:${client.socket.remotePort}` });
    client.writeBytes(`*4000002\r\n$4\r\nSADD\r\n$1\r\nk\r\n${'$3\r\nabc\r\n'.repeat(4_000_000)}`);
    await client.closed;
    expect(await run(other, 'SET k v')).toEqual(['OK']);
  });
});

test('a sorted set stays whole under a mock of Math.random', async () => {
  const { client } = await setUp();
  using _ = vi.spyOn(Math, 'random').mockReturnValue(0.5);
  expect(await client.call('ZADD', 'z', ...upTo(20_000).flatMap((i) => [i, i]))).toBe(20_000);
});

describe('an outage', () => {
  test('stop and start keep the data and the port, but no connection or script', async () => {
    const { engine, client } = await setUp({ clock: 'manual' });
    const [sha] = await run(client, 'SCRIPT LOAD return', 'SET kept v', 'SET brief v EX 5');
    const runId = await infoField(client, 'run_id');
    await engine.stop();
    await client.closed;
    await expect(open(engine)).rejects.toThrow('ECONNREFUSED');
    engine.clock.advance(6000);
    await Promise.all([engine.start(), engine.stop(), engine.start(), engine.start()]);
    const again = await open(engine);
    expect(await run(again, 'MGET kept brief', `SCRIPT EXISTS ${sha}`)).toEqual([['v', null], [0]]);
    expect(await infoField(again, 'run_id')).not.toBe(runId);
    await engine.stop();
    await engine.reset();
    expect(engine.isUp).toBe(true);
    await engine.stop();
    await engine.close();
    await expect(engine.start()).rejects.toThrow('closed');
  });

  test('a frozen engine runs nothing until it thaws', async () => {
    const { engine, client } = await setUp({ clock: 'manual' });
    await run(client, 'SET k v PX 10');
    engine.freeze();
    const replies = Promise.all([client.call('GET', 'k'), (await open(engine)).call('GET', 'k')]);
    await run((await setUp()).client, 'PING', 'PING');
    engine.clock.advance(11);
    engine.thaw();
    expect(await replies).toEqual([null, null]);
  });

  test('the timeout setting closes idle clients, but not blocked or subscribed ones', async () => {
    const { engine, client } = await setUp({ clock: 'manual' });
    const [idle, blocked, subscriber] = [await open(engine), await open(engine), await open(engine)];
    await block(blocked, 'BLPOP k 0');
    await run(subscriber, 'SUBSCRIBE news');
    await run(client, 'CONFIG SET timeout 10');
    engine.clock.advance(9000);
    await run(client, 'PING');
    engine.clock.advance(9000);
    await idle.closed;
    expect(await run(client, 'RPUSH k v', 'PUBLISH news hi')).toEqual([1, 1]);
    engine.clock.advance(9000);
    expect([await blocked.read(), await blocked.call('PING')]).toEqual([['k', 'v'], 'PONG']);
    engine.clock.advance(10_001);
    await blocked.closed;
  });
});

test('after a reset a function can still be called, or be loaded afresh', async () => {
  const dir = freshFolder();
  const { engine, client } = await setUp({ dir });
  const load = (n) =>
    client.call(
      'FUNCTION',
      'LOAD',
      `#!lua name=lib\nredis.register_function('f', function() return ${n} end)`,
    );
  await load(1);
  await run(client, 'WATCH missing');
  await engine.reset();
  expect(await run(client, 'FCALL f 0', 'MULTI', 'EXEC')).toEqual([1, 'OK', null]);
  expect([await load(2), await load(3)]).toEqual(['lib', refusal(/already exists/)]);
  await engine.close();
  expect(await run((await setUp({ dir })).client, 'FCALL f 0')).toEqual([2]);
});

test('with a certificate it speaks TLS', async () => {
  const { keyFile, ca, remove } = selfSignedCertificate();
  onTestFinished(remove);
  await using engine = await startEngine({ tls: { key: readFileSync(keyFile), cert: ca } });
  await using redis = createClient(engine.url, { tls: { ca } });
  expect([engine.url.split(':')[0], await redis.incr('n')]).toEqual(['rediss', 1]);
});

test('a tuning setting that CONFIG SET cannot change is taken at the start', async () => {
  await using engine = await startEngine({ config: { 'io-threads': 4 } });
  expect(await run(await open(engine), 'CONFIG GET io-threads', 'CONFIG SET io-threads 2')).toEqual([
    ['io-threads', '4'],
    refusal(/immutable/),
  ]);
});

test.for([
  [{ config: { 'tcp-backlog': -1 } }, /tcp-backlog cannot be "-1"/],
  [{ config: { 'replica-read-only': 'no' } }, /no setting "replica-read-only"/],
  [{ clok: 'manual' }, /no option "clok".*clock/],
  [{ maxmemory: '1mb' }, /goes in config/],
  [6379, /takes an object/],
  [{ config: { maxmemroy: 1 } }, /no setting "maxmemroy"/],
  [{ config: { maxmemory: 'lots' } }, /maxmemory cannot be "lots"/],
  [{ config: { requirepass: 'secret' } }, /^Use the password option/],
  [{ config: 'redis.conf' }, /no file/],
  [{ tls: { key: 'k' } }, /key and cert/],
  [{ redisVersion: '5' }, /one of 6.2, 7.0/],
])('the options %j are refused', async ([options, message]) => {
  await expect(startEngine(options)).rejects.toThrow(message);
});

test('a misspelt option of a fault is refused', async () => {
  const { engine } = await setUp();
  expect(() => engine.faults.cut('GET', { time: 2 })).toThrow(/no option "time"/);
});
