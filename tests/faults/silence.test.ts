import { consume } from '@pipewatch/client';
import { describe, expect } from 'vitest';
import { failureOf, freshKeys } from '../support/clients';
import { nextEvent, test } from '../support/fault-fixtures';
import { until } from '../support/redis-cluster';
import { infoNumber } from '../support/server-info';
import { startSlowLink } from '../support/slow-link';
import { hasRedisBinary } from '../support/targets';

/** For a call that has to succeed: a long timeout spares it from a short `silenceTimeout`. */
const PATIENT = { timeout: 30_000 };

describe.runIf(hasRedisBinary).concurrent('silence', () => {
  test.for([undefined, 100])(
    'a consumer whose connections go silent reads again (timeout: %s)',
    async (timeout, { connect, proxy, direct }) => {
      const [stream] = freshKeys();
      const redis = connect(proxy.url, { silenceTimeout: 200, timeout });
      const handled = [];
      const reading = proxy.holdAtCommand((args) => args.includes('BLOCK'));
      const handler = ({ id }) => handled.push(id);
      consume(redis, { stream, group: 'group', claimAfter: 1000, handler, onError() {} });
      await reading;
      for (const direction of ['toServer', 'toClient'] as const) proxy.hold(direction);
      const id = await direct.xadd(stream, '*', { n: 1 });
      await until('the entry is handled', () => handled.includes(id));
    },
  );

  test('a call that blocks for ever finds out that its connection is silent', async ({
    connect,
    proxy,
    direct,
  }) => {
    const [stream, list] = freshKeys();
    const redis = connect(proxy.url, { silenceTimeout: 200 });
    const readSent = proxy.holdAtCommand('XREAD', 'toClient');
    const read = redis.xread('BLOCK', 0, 'STREAMS', { [stream]: '0' });
    await readSent;
    const popSent = proxy.holdAtCommand('BLPOP');
    const pop = failureOf(redis.blpop(list, 0));
    await popSent;
    const id = await direct.xadd(stream, '*', { n: 1 });
    expect(await read).toMatchObject([{ entries: [{ id }] }]);
    expect(await pop).toMatchObject({ applied: 'unknown' });
  });

  test('a call that blocks for ever is left alone while it is only quiet', async ({
    connect,
    proxy,
    direct,
  }) => {
    const [list] = freshKeys();
    const traffic = proxy.record();
    const pop = connect(proxy.url, { silenceTimeout: 300 }).blpop(list, 0);
    await until(
      'three checks are made',
      () => traffic.commands.filter(({ args }) => args[1] === 'LIST').length >= 3,
    );
    await direct.rpush(list, 'job');
    expect(await pop).toMatchObject({ value: 'job' });
  });

  test("a watch's second try is not spent on a dial from before the silence", async ({ connect, proxy }) => {
    const [a, b] = freshKeys();
    const redis = connect(proxy.url, { silenceTimeout: 1000, connectTimeout: 2500 });
    const add = (key: string) => redis.watch(key, (tx) => tx.multi().incr(key), { deadline: 400 });
    await add(a);
    // The second call dials, and is then served by the connection of the first.
    const dial = proxy.holdAtCommand('HELLO');
    await Promise.all([add(a), add(b), dial]);
    proxy.hold('toServer');
    expect(await add(a)).toEqual([3]);
  });

  test('a large write over a slow, steady link is not silence', async ({ own, connect, server, direct }) => {
    const [key] = freshKeys();
    const link = own(await startSlowLink(server, 250_000));
    const redis = connect(link.url, { silenceTimeout: 500 });
    expect(await redis.set(key, 'x'.repeat(400_000))).toBe('OK');
    expect(await direct.strlen(key)).toBe(400_000);
  });

  test('a write that was given up on cannot land over a later one', async ({ connect, proxy, direct }) => {
    const [key] = freshKeys();
    const redis = await connect(proxy.url, { silenceTimeout: 300 }).connect();
    const held = proxy.holdAtCommand('SET');
    expect(await failureOf(redis.set(key, 'old'))).toMatchObject({ applied: 'unknown' });
    await redis.with(PATIENT).set(key, 'new');
    const link = await held;
    link.release();
    await link.serverClosed;
    expect(await direct.get(key)).toBe('new');
  });

  test('lost writes are stopped again once the user may end connections', async ({
    connect,
    proxy,
    direct,
  }) => {
    const [key, username] = freshKeys();
    await direct.call('ACL', 'SETUSER', username, 'on', '>secret', '~*', '+@all', '-@admin');
    const redis = await connect(proxy.url, { username, password: 'secret', silenceTimeout: 300 }).connect();
    const loseWrite = async () => {
      const held = proxy.holdAtCommand('SET');
      await failureOf(redis.set(key, 'old'));
      await redis.with(PATIENT).set(key, 'new');
      return held;
    };
    for (let refusals = 0; refusals < 3; refusals++) await loseWrite();
    await direct.call('ACL', 'SETUSER', username, '+@all');
    const link = await loseWrite();
    link.release();
    await link.serverClosed;
    expect(await direct.get(key)).toBe('new');
  });

  test('a read that the server is only slow to answer is run once', async ({ launch, connect }) => {
    const server = await launch();
    const redis = await connect(server.url, { silenceTimeout: 100 }).connect();
    server.freeze();
    const read = redis.keys('*');
    const [error] = await nextEvent(redis, 'disconnect');
    server.thaw();
    expect(error.message).toContain('silenceTimeout');
    expect(await read).toEqual([]);
    await redis.with(PATIENT).ping();
    expect(await infoNumber(server, 'cmdstat_keys:calls=')).toBe(1);
  });
});

test.runIf(hasRedisBinary)(
  "a process that was frozen past the server's idle timeout writes as soon as it thaws",
  async ({ launch, connect }) => {
    const server = await launch('timeout 1', 'hz 100');
    const writes = [
      (redis) => redis.incr('count'),
      (redis) => redis.multi().incr('count').exec(),
      (redis) => redis.watch([], (tx) => tx.multi().incr('count')),
      (redis) => redis.blmove('list', 'list', 'LEFT', 'RIGHT', 1),
    ];
    const clients = writes.map(() => connect(server.url));
    const writeAll = () => Promise.all(writes.map((write, index) => write(clients[index])));
    await clients[0].rpush('list', 'job');
    await writeAll();
    // Redis counts idle time in whole seconds.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2300);
    await writeAll();
    expect(await clients[0].get('count')).toBe('6');
  },
);

test.runIf(hasRedisBinary)(
  'a process that was frozen with a reply on its way writes as soon as it thaws',
  async ({ launch, connect }) => {
    const server = await launch('timeout 1', 'hz 100');
    const [atOnce, afterReply] = await Promise.all([
      connect(server.url).connect(),
      connect(server.url).connect(),
    ]);
    const unawaited = [atOnce.incr('a'), afterReply.incr('b')];
    await new Promise((resolve) => process.nextTick(resolve));
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2300);
    const later = [atOnce.incr('a'), unawaited[1].then(() => afterReply.incr('b'))];
    expect(await Promise.all([...unawaited, ...later])).toEqual([1, 1, 2, 2]);
  },
);
