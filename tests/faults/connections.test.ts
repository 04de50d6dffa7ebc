import { once } from 'node:events';
import type { Client } from '@pipewatch/client';
import { describe, expect, vi } from 'vitest';
import { failureOf, freshKeys, gate, times } from '../support/clients';
import { nextEvent, test } from '../support/fault-fixtures';
import { FaultProxy } from '../support/fault-proxy';
import { admin } from '../support/redis-cluster';
import { hasRedis, hasRedisBinary } from '../support/targets';

describe.runIf(hasRedis)('a lost reply', () => {
  test('to INCR leaves it applied once, and the outcome unknown', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    void proxy.cutAtCommand('INCR', 'after');
    await expect(redis.incr(key)).rejects.toMatchObject({ name: 'OutcomeUnknownError', applied: 'unknown' });
    expect(await redis.get(key)).toBe('1');
  });

  test('to a command that is not known to be a read is not sent again', async ({ redis, proxy }) => {
    void proxy.cutAtCommand('MODULE.COMMAND', 'after');
    await expect(redis.call('MODULE.COMMAND')).rejects.toMatchObject({ applied: 'unknown' });
  });

  test('to a read, cut at any byte, is asked for again', async ({ connect, proxy, direct }) => {
    const [key] = freshKeys();
    await direct.rpush(key, ['é', 'b']);
    for (let offset = 0; offset < '*2\r\n$2\r\n..\r\n$1\r\nb\r\n'.length; offset++) {
      const redis = await connect(proxy.url).connect();
      const cut = proxy.cutAfterBytes('toClient', offset);
      expect(await redis.lrange(key, 0, -1)).toEqual(['é', 'b']);
      await Promise.all([cut, redis.close()]);
    }
  });

  test('in the middle of a pipeline gives what is known of each command', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    await redis.connect();
    void proxy.cutAfterBytes('toClient', ':1\r\n'.length);
    await expect(redis.pipeline().incr(key).get(key).incr(key).exec()).rejects.toMatchObject({
      applied: 'unknown',
      results: [1, { applied: 'no' }, { applied: 'unknown' }],
    });
    expect(await redis.get(key)).toBe('2');
  });

  test('during a bulk load names every command that is in doubt', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    await redis.connect();
    void proxy.cutAfterBytes('toServer', 100_000);
    const error = await failureOf(redis.bulk(times(20_000, (i) => ['SADD', key, i] as const)));
    const inDoubt = new Set((error.failures as { index: number }[]).map(({ index }) => index));
    const certain = (await redis.smembers(key)).map(Number).filter((index) => !inDoubt.has(index));
    expect(error.applied).toBe('unknown');
    expect(certain.sort((a, b) => a - b)).toEqual(
      times(error.taken as number, (i) => i).filter((index) => !inDoubt.has(index)),
    );
  });

  test('to BLPOP is unknown, while XREAD BLOCK just blocks again', async ({ redis, proxy, direct }) => {
    const [list, stream] = freshKeys();
    void proxy.cutAtCommand('BLPOP', 'after');
    await expect(redis.blpop(list, 0)).rejects.toMatchObject({ applied: 'unknown' });
    const cut = proxy.cutAtCommand('XREAD', 'after');
    const read = redis.call('XREAD', 'BLOCK', 0, 'STREAMS', stream, '0');
    await cut;
    await direct.call('XADD', stream, '1-1', 'field', 'entry');
    expect(JSON.stringify(await read)).toContain('entry');
  });
});

describe.runIf(hasRedis)('a timeout or an abort', () => {
  const limits = {
    timeout: () => ({ timeout: 50 }),
    signal: () => ({ signal: AbortSignal.timeout(50) }),
  };
  const kinds = Object.keys(limits) as (keyof typeof limits)[];

  test.for(kinds)('by %s after sending drops the late reply', async (kind, { redis, proxy }) => {
    const [a, b] = freshKeys();
    await redis.multi().set(a, 'a').set(b, 10).exec();
    proxy.hold('toClient');
    const hasty = redis.with(limits[kind]());
    const calls = [
      hasty.get(a),
      hasty.incr(b),
      hasty.pipeline().get(a).incr(b).exec(),
      hasty.multi().incr(b).exec(),
    ];
    const errors = await Promise.all(calls.map(failureOf));
    expect(errors.map(({ applied }) => applied)).toEqual(['no', 'unknown', 'unknown', 'unknown']);
    const next = redis.get(b);
    proxy.release();
    expect(await next).toBe('13');
    expect(proxy.accepted).toBe(1);
  });

  test.for(kinds)(
    'by %s while connecting keeps the command from the server',
    async (kind, { redis, proxy }) => {
      const [key] = freshKeys();
      const traffic = proxy.record();
      proxy.freeze();
      const hasty = redis.with(limits[kind]());
      const calls = [
        hasty.incr(key),
        hasty.multi().incr(key).exec(),
        hasty.watch(key, (tx) => tx.multi().incr(key)),
        hasty.blpop(key, 0),
      ];
      for (const error of await Promise.all(calls.map(failureOf))) expect(error.applied).toBe('no');
      proxy.release();
      await redis.ping();
      await redis.close();
      expect(traffic.commands.filter(({ args }) => args.includes(key))).toEqual([]);
    },
  );

  test('in the tick of the call keeps the command from the server', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    const controller = new AbortController();
    const hasty = (await redis.connect()).with({ signal: controller.signal });
    const traffic = proxy.record();
    const failures = [hasty.incr(key), hasty.multi().incr(key).exec()].map(failureOf);
    controller.abort();
    for (const error of await Promise.all(failures))
      expect(error).toMatchObject({ name: 'AbortError', applied: 'no' });
    await redis.ping();
    expect(traffic.names()).not.toContain('INCR');
  });

  test('midway through a long pipeline says which commands were never sent', async ({ redis, proxy }) => {
    const [first, key, last] = freshKeys();
    const controller = new AbortController();
    const batch = (await redis.connect()).with({ signal: controller.signal }).pipeline().incr(first);
    const value = Buffer.alloc(1024 * 1024);
    for (let i = 0; i < 64; i++) batch.set(key, value);
    const held = proxy.holdAtCommand('INCR');
    const outcomes = batch.incr(last).settle();
    const link = await held;
    controller.abort();
    link.release();
    expect([(await outcomes).at(0), (await outcomes).at(-1)]).toMatchObject([
      { reason: { applied: 'unknown' } },
      { reason: { applied: 'no' } },
    ]);
    expect(await redis.mget([first, last])).toEqual(['1', null]);
  });

  test('of BLPOP still delivers an element that the server had popped', async ({ redis, proxy, direct }) => {
    const [list] = freshKeys();
    await direct.rpush(list, 'job');
    const controller = new AbortController();
    const held = proxy.holdAtCommand('BLPOP', 'toClient');
    const popped = redis.with({ signal: controller.signal }).blpop(list, 0);
    const link = await held;
    await once(link.server, 'data');
    controller.abort();
    link.release();
    expect(await popped).toEqual({ key: list, value: 'job' });
  });
});

describe.runIf(hasRedis)('reconnecting', () => {
  test('is told in order by the events, with growing delays', async ({ redis, proxy }) => {
    const events: string[] = [];
    const delays: number[] = [];
    const fourFailed = gate();
    for (const name of ['ready', 'disconnect', 'reconnecting', 'error', 'close'] as const) {
      redis.on(name, () => events.push(name));
    }
    redis.on('reconnecting', ({ delay }) => delays.push(delay) === 4 && fourFailed.open());
    await redis.connect();
    await Promise.all([nextEvent(redis, 'ready'), proxy.cutAll()]);
    await proxy.refuse();
    await fourFailed.opened;
    await Promise.all([nextEvent(redis, 'ready'), proxy.accept()]);
    await redis.close();
    expect(events.join(' ')).toMatch(
      /^ready disconnect ready disconnect (reconnecting error )+reconnecting ready close$/,
    );
    expect(delays[3]).toBeGreaterThan(delays[0] as number);
  });

  test('restores subscriptions after several failed attempts, with one delivery each', async ({
    redis,
    proxy,
    direct,
  }) => {
    const [channel, left] = freshKeys();
    const seen: string[] = [];
    const [restored, failedThrice, done] = [gate(), gate(), gate()];
    let failures = 0;
    redis.on('error', () => ++failures === 3 && failedThrice.open());
    await redis.subscribe(channel, (message) => seen.push(message), { onRestored: restored.open });
    await redis.psubscribe(`${channel}*`, (message) => seen.push(`p${message}`) === 4 && done.open());
    const leaver = await redis.subscribe(left);

    await proxy.refuse();
    await failedThrice.opened;
    await leaver.unsubscribe();
    const cuts = [proxy.cutAtCommand('SUBSCRIBE', 'after'), proxy.cutAtCommand('PSUBSCRIBE', 'before')];
    await proxy.accept();
    await Promise.all([...cuts, restored.opened]);

    expect(await direct.pipeline().publish(channel, 1).publish(channel, 2).publish(left, 0).exec()).toEqual([
      2, 2, 0,
    ]);
    await done.opened;
    expect(seen).toEqual(['1', 'p1', '2', 'p2']);
  });

  test('ends with close, which fails what was waiting', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    await redis.connect();
    await Promise.all([nextEvent(redis, 'error'), proxy.refuse()]);
    const waiting = [
      redis.incr(key),
      redis.blpop(key, 0),
      redis.subscribe(key),
      redis.watch(key, () => 1),
      redis.update(key, () => 1),
    ].map(failureOf);
    await redis.close({ timeout: 600_000 });
    for (const error of await Promise.all(waiting))
      expect(error).toMatchObject({ name: 'ClosedError', applied: 'no' });
  });

  test('to a silent peer does not hold up close', async ({ connect, proxy }) => {
    const redis = await connect(proxy.url, { connectTimeout: 600_000 }).connect();
    const held = proxy.holdAtCommand('HELLO');
    proxy.cutAll();
    const link = await held;
    await redis.close({ timeout: 600_000 });
    link.release();
    await vi.waitFor(() => expect(proxy.links.size).toBe(0), 10_000);
  });

  test("does not follow close's own timeout, which fails each call truthfully", async ({ redis, proxy }) => {
    const [key] = freshKeys();
    await redis.connect();
    proxy.freeze();
    const sent = proxy.holdAtCommand('INCR');
    const waiting = [redis.get(key), redis.incr(key)].map(failureOf);
    await sent;
    await redis.close({ timeout: 20 });
    expect(await Promise.all(waiting)).toMatchObject([{ name: 'ClosedError' }, { applied: 'unknown' }]);
    expect(proxy.accepted).toBe(1);
  });
});

describe.runIf(hasRedisBinary)('a server that changes', () => {
  test('gets AUTH and SELECT before the waiting commands, and each caller its own reply', async ({
    launch,
    own,
    connect,
  }) => {
    const proxy = own(await FaultProxy.start(await launch('requirepass sesame')));
    const redis = connect(`${proxy.url}/3`, { password: 'sesame' });
    await Promise.all(times(50, (i) => redis.set(`key:${i}`, i)));
    await Promise.all([nextEvent(redis, 'error'), proxy.refuse()]);
    const traffic = proxy.record();
    const waiting = times(100, (i) => (i < 50 ? redis.get(`key:${i}`) : redis.incr('count')));
    await proxy.accept();
    expect(await Promise.all(waiting)).toEqual(times(100, (i) => (i < 50 ? `${i}` : i - 49)));
    expect(
      traffic
        .names()
        .filter((name) => /AUTH|SELECT|GET/.test(name))
        .slice(0, 3),
    ).toEqual(['AUTH', 'SELECT', 'GET']);
  });

  test('into a replica is left for the new primary, with every write applied once and in order', async ({
    launch,
    own,
    connect,
  }) => {
    const [old, successor] = await Promise.all([launch(), launch()]);
    const proxy = own(await FaultProxy.start(old));
    const redis = connect(proxy.url);
    await Promise.all([redis.ping(), redis.watch('w', () => 0), redis.blpop('jobs', 0.01)]);
    const blocked = redis.blpop('jobs', 0);
    const admin = connect(old.url);
    await vi.waitFor(async () => expect(await admin.info('clients')).toContain('blocked_clients:1'), 10_000);
    proxy.retarget(successor);
    await admin.call('REPLICAOF', '127.0.0.1', successor.port);

    const calls = [
      redis.incr('n'),
      redis.get('n'),
      redis.multi().incr('n').exec(),
      redis.pipeline().incr('n').rpush('jobs', 'job').exec(),
      redis.watch('w', (tx) => tx.multi().incr('w')),
    ];
    expect(await Promise.all(calls)).toEqual([1, '1', [2], [3, 1], [1]]);
    expect(await blocked).toMatchObject({ value: 'job' });
    expect(await connect(successor.url).mget(['n', 'w'])).toEqual(['3', '1']);
  });

  test('into a replica for good refuses writes clearly, and still serves reads', async ({
    launch,
    connect,
  }) => {
    const redis = connect((await launch(`replicaof 127.0.0.1 ${(await launch()).port}`)).url);
    await expect(redis.incr('n')).rejects.toMatchObject({ code: 'READONLY', applied: 'no' });
    expect(await redis.get('n')).toBeNull();
  });

  test('is waited for while it loads its data', async ({ launch, connect }) => {
    // Redis answers after each thousand commands that it loads, and would take over 10 s for all of these.
    const count = 100_000;
    const server = await launch('appendonly yes', 'appendfsync no', 'key-load-delay 50');
    const redis = connect(server.url);
    await redis.bulk(times(count, () => ['INCR', 'n'] as const));
    const toldOfLoading = (client: Client) =>
      new Promise((resolve) =>
        client.on('error', ({ message }) => message.includes('LOADING') && resolve(0)),
      );
    await Promise.all([nextEvent(redis, 'disconnect'), server.kill()]);
    const relaunched = server.launch();
    await server.logged(/Server initialized/);
    const newcomer = connect(server.url);
    const replies = Promise.all([
      redis.incr('writes'),
      redis.get('n'),
      newcomer.get('n'),
      newcomer.watch('w', (tx) => tx.get('n'), { deadline: 50_000 }),
    ]);
    await Promise.all([redis, newcomer].map(toldOfLoading));
    // Redis 6.2 refuses this, and takes its time.
    await admin(server, ['CONFIG', 'SET', 'key-load-delay', 0]).catch(() => {});
    expect(await replies).toEqual([1, ...times(3, () => `${count}`)]);
    await relaunched;
  });
});
