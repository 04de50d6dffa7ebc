import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { createServer } from 'node:http';
import rateLimit from '@fastify/rate-limit';
import fastifyRedis from '@fastify/redis';
import KeyvRedis from '@keyv/redis';
import { createClient } from '@pipewatch/client/node-redis';
import { createAdapter, createShardedAdapter } from '@socket.io/redis-adapter';
import { createAdapter as createStreamsAdapter } from '@socket.io/redis-streams-adapter';
import { FlowProducer, Queue, QueueEvents, Worker } from 'bullmq';
import { RedisStore } from 'connect-redis';
import express from 'express';
import session from 'express-session';
import Fastify from 'fastify';
import { Redis as Original } from 'ioredis';
import Keyv from 'keyv';
import { RateLimiterRedis } from 'rate-limiter-flexible';
import { createClient as createOriginal } from 'redis';
import Redlock from 'redlock';
import { Server } from 'socket.io';
import { io } from 'socket.io-client';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { failureOf, times } from '../support/clients';
import { hasRedis, redisTarget, useServer } from '../support/targets';
import { next, open, owned } from './support';

async function listen(http) {
  await next(http.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${http.address().port}`;
}

describe.skipIf(!hasRedis)('libraries, with their own code', () => {
  const server = useServer(redisTarget);
  const ioredis = (options = {}) => open(server.url, options);
  const nodeRedis = () => owned(createClient({ url: server.url })).connect();

  /** The other clients that have opened a socket, to whatever address. */
  const strangers: string[] = [];
  const onSocket = () =>
    strangers.push(
      ...(new Error().stack?.match(/(?<=node_modules.)(ioredis|@redis)(?=[\\/])/) ?? []).slice(1),
    );
  beforeAll(() => subscribe('net.client.socket', onSocket));
  afterAll(() => void unsubscribe('net.client.socket', onSocket));
  afterEach(() => expect(strangers.splice(0)).toEqual([]));

  test('a connection by ioredis or node-redis would be noticed', async () => {
    await owned(new Original(server.url)).ping();
    await (await createOriginal({ url: server.url }).connect()).close();
    expect(strangers.splice(0)).toEqual(['ioredis', '@redis']);
  });

  test('BullMQ runs jobs, retries and flows', async () => {
    const options = { connection: ioredis({ maxRetriesPerRequest: null }) };
    const work = async (job) => {
      if (job.name === 'flaky' && job.attemptsMade === 0) throw new Error('once');
      return (
        job.data + Object.values<number>(await job.getChildrenValues()).reduce((sum, value) => sum + value, 0)
      );
    };
    const [queue, events, flows] = [
      new Queue('sums', options),
      new QueueEvents('sums', { ...options, lastEventId: '0' }),
      new FlowProducer(options),
    ];
    const worker = new Worker('sums', work, { ...options, concurrency: 5 });
    onTestFinished(
      async () => void (await Promise.all([worker, queue, events, flows].map((each) => each.close()))),
    );
    queue.setMaxListeners(0);
    await events.waitUntilReady();

    const children = [1, 2].map((data) => ({ name: 'child', queueName: 'sums', data }));
    const jobs = [
      ...(await queue.addBulk(times(20, (data) => ({ name: 'plain', data })))),
      await queue.add('flaky', 100, { attempts: 2, delay: 10 }),
      (await flows.add({ name: 'parent', queueName: 'sums', data: 200, children })).job,
    ];
    const results = await Promise.all(jobs.map((job) => job.waitUntilFinished(events)));
    expect(results).toEqual([...times(20, (index) => index), 100, 203]);
    expect(await queue.getWorkers()).toHaveLength(1);
  });

  test('rate-limiter-flexible admits as many as it has points', async () => {
    const limiter = new RateLimiterRedis({ storeClient: ioredis(), points: 5, duration: 60 });
    const outcomes = await Promise.allSettled(times(8, () => limiter.consume('user')));
    expect(outcomes.filter(({ status }) => status === 'fulfilled')).toHaveLength(5);
    expect(await limiter.get('user')).toMatchObject({ consumedPoints: 8 });
    expect(await limiter.delete('user')).toBe(true);
  });

  test('@fastify/redis and @fastify/rate-limit serve and limit requests', async () => {
    const client = ioredis();
    const app = Fastify();
    await app.register(fastifyRedis, { client, closeClient: true });
    await app.register(rateLimit, { redis: client, max: 2, timeWindow: 60_000, nameSpace: 'limit:' });
    app.get('/', async () => ({ visits: await app.redis.incr('visits') }));
    const responses = [await app.inject('/'), await app.inject('/'), await app.inject('/')];
    expect(responses.map((response) => response.json().visits ?? response.statusCode)).toEqual([1, 2, 429]);
    expect(await client.keys('limit:*')).toHaveLength(1);
    await Promise.all([next(client, 'end'), app.close()]);
  });

  test('redlock keeps a rival out until the lock is released', async () => {
    const [mine, rival] = times(2, () => new Redlock([ioredis()], { retryCount: 0 }));
    const lock = await (await mine.lock('resource', 30_000)).extend(60_000);
    expect((await failureOf(rival.lock('resource', 1000))).name).toBe('LockError');
    await lock.unlock();
    await rival.lock('resource', 1000);
  });

  describe.each([
    ['ioredis', ioredis],
    ['node-redis', nodeRedis],
  ])('socket.io through the %s entry', (entry, connect) => {
    const adapters = {
      'pub/sub': async () => createAdapter(await connect(), await connect(), { key: entry }),
      sharded: async () => createShardedAdapter(await connect(), await connect(), { channelPrefix: entry }),
      streams: async () =>
        createStreamsAdapter(await connect(), { streamName: entry, channelPrefix: `${entry}-streams` }),
    };

    test.for(Object.keys(adapters))(
      'reaches a socket on another server with the %s adapter',
      async (name, { skip }) => {
        const admin = ioredis();
        skip(name === 'sharded' && /redis_version:6/.test(await admin.info('server')));
        const adminId = Number(await admin.client('ID'));
        const start = async () => {
          const http = createServer();
          const sockets = new Server(http, { adapter: await adapters[name]() });
          onTestFinished(() => sockets.close());
          return { sockets, url: await listen(http) };
        };
        const [first, second] = [await start(), await start()];
        const browser = io(second.url, { transports: ['websocket'] });
        onTestFinished(() => void browser.close());
        await next(browser, 'connect');

        await vi.waitFor(async () => expect(await first.sockets.fetchSockets()).toHaveLength(1), 20_000);
        // The streams adapter hears only what is added after its first XREAD, which has a connection of its own.
        const readers = async () =>
          (await admin.native.clientList()).filter(({ id, cmd }) => Number(id) > adminId && cmd === 'xread');
        await expect.poll(readers).toHaveLength(name === 'streams' ? 2 : 0);
        const heard = next(browser, 'news');
        first.sockets.emit('news', 'hello', Buffer.from([255, 0]));
        expect(await heard).toEqual(['hello', Buffer.from([255, 0])]);
      },
    );
  });

  test('connect-redis keeps a session', async () => {
    const store = new RedisStore({ client: await nodeRedis() });
    const app = express().use(session({ store, secret: 'test', resave: false, saveUninitialized: false }));
    app.get('/', (request, response) => {
      request.session.views = (request.session.views ?? 0) + 1;
      response.json(request.session.views);
    });
    const http = createServer(app);
    onTestFinished(() => void http.close());
    const url = await listen(http);
    const first = await fetch(url);
    await first.text();
    const second = await fetch(url, { headers: { cookie: first.headers.getSetCookie()[0] } });
    expect(await second.json()).toBe(2);
    expect(await store.all()).toMatchObject([{ views: 2 }]);
    expect(await store.client.native.ttl(`sess:${(await store.ids())[0]}`)).toBeGreaterThan(80_000);
    await store.clear();
    expect(await store.length()).toBe(0);
  });

  test('Keyv stores, lists and clears', async () => {
    const client = owned(createClient({ url: server.url }));
    const keyv = new Keyv(new KeyvRedis(client), { namespace: 'cache' });
    const errors = [];
    keyv.on('error', (error) => errors.push(error));
    await keyv.set('a', { n: 1 }, 60_000);
    await keyv.setMany([
      { key: 'b', value: 2 },
      { key: 'c', value: 3 },
    ]);
    expect(await keyv.getMany(['a', 'b', 'missing'])).toEqual([{ n: 1 }, 2, undefined]);
    expect(await keyv.hasMany(['a', 'missing'])).toEqual([true, false]);
    await keyv.deleteMany(['b']);
    const listed = [];
    for await (const [key] of keyv.iterator()) listed.push(key);
    expect(listed.sort()).toEqual(['a', 'c']);
    const [stored] = await client.native.keys('cache*a');
    expect(await client.native.pttl(stored)).toBeGreaterThan(1000);
    await keyv.disconnect();
    await keyv.clear();
    expect([await keyv.has('a'), errors]).toEqual([false, []]);
  });

  test('the node-redis entry names what it lacks', async () => {
    const client = await nodeRedis();
    expect(() => client.hGetAll('key')).toThrow('has no "hGetAll"');
    expect(() => client.multi().incr('key')).toThrow('has no "incr"');
    expect(() => client.json).toThrow('has no "json"');
    expect(() => client.set('key', 1, { GET: true })).toThrow('"GET" of set()');
    expect(() => createClient({ socket: { reconnectStrategy: false } })).toThrow('"reconnectStrategy"');
  });
});
