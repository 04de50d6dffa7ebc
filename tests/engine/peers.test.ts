import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { Redis } from 'ioredis';
import { createClient, WatchError } from 'redis';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { start } from './support';

const BYTES = Buffer.from([...Array(256).keys()]);

describe.each([2, 3] as const)('ioredis on RESP%i', (protocol) => {
  async function connectTwo() {
    const { engine } = await start({ password: 'secret' });
    return [0, 1].map(() => {
      const redis = new Redis({ port: engine.port, host: '127.0.0.1', password: 'secret', db: 2, protocol });
      onTestFinished(() => redis.disconnect());
      return redis;
    });
  }

  test('runs commands, pipelines, scripts and scans', async () => {
    const [redis] = await connectTwo();
    await redis.set('bytes', BYTES);
    expect(await redis.getBuffer('bytes')).toEqual(BYTES);
    expect(await redis.pipeline().hset('user', { name: 'Zoë' }).hgetall('user').incr('user').exec()).toEqual([
      [null, 1],
      [null, { name: 'Zoë' }],
      [expect.objectContaining({ message: expect.stringMatching(/^WRONGTYPE/) })],
    ]);
    redis.defineCommand('add', { numberOfKeys: 1, lua: "return redis.call('incrby', KEYS[1], ARGV[1])" });
    expect(await redis.add('n', 2)).toBe(2);
    await redis.script('FLUSH');
    expect(await redis.add('n', 3)).toBe(5);
    expect((await redis.scanStream({ count: 1 }).toArray()).flat().sort()).toEqual(['bytes', 'n', 'user']);
  });

  test('loses a watched transaction to a rival', async () => {
    const [redis, rival] = await connectTwo();
    await redis.watch('n');
    await rival.set('n', 1);
    expect(await redis.multi().incr('n').exec()).toBeNull();
    expect(await redis.multi().incr('n').exec()).toEqual([[null, 2]]);
  });

  test('blocks and subscribes', async () => {
    const [redis, listener] = await connectTwo();
    const popped = listener.blpop('jobs', 0);
    await redis.rpush('jobs', 'one');
    expect(await popped).toEqual(['jobs', 'one']);
    await listener.psubscribe('news.*');
    const message = once(listener, 'pmessage');
    await redis.publish('news.a', 'hello');
    expect(await message).toEqual(['news.*', 'news.a', 'hello']);
  });
});

describe.each([2, 3] as const)('node-redis on RESP%i', (RESP) => {
  async function connectTwo() {
    const { engine } = await start({ password: 'secret' });
    const clients = [0, 1].map(() =>
      createClient({ url: engine.url, password: 'secret', database: 2, RESP }),
    );
    onTestFinished(() => {
      for (const client of clients) client.destroy();
    });
    return Promise.all(clients.map((client) => client.connect()));
  }

  test('runs commands, scripts and scans', async () => {
    const [redis] = await connectTwo();
    await redis.hSet('user', { name: 'Zoë' });
    await redis.zAdd('scores', { value: 'a', score: 1.5 });
    const id = await redis.xAdd('log', '*', { n: '1' });
    expect(await redis.hGetAll('user')).toEqual({ name: 'Zoë' });
    expect(await redis.zRangeWithScores('scores', 0, -1)).toEqual([{ value: 'a', score: 1.5 }]);
    expect(await redis.xRead({ key: 'log', id: '0' })).toEqual([
      { name: 'log', messages: [{ id, message: { n: '1' } }] },
    ]);
    expect(await redis.eval('return {KEYS[1], ARGV[1]}', { keys: ['k'], arguments: ['v'] })).toEqual([
      'k',
      'v',
    ]);
    const keys = [];
    for await (const page of redis.scanIterator({ COUNT: 1 })) keys.push(...page);
    expect(keys.sort()).toEqual(['log', 'scores', 'user']);
  });

  test('loses a watched transaction to a rival', async () => {
    const [redis, rival] = await connectTwo();
    await redis.watch('n');
    await rival.set('n', 1);
    await expect(redis.multi().incr('n').exec()).rejects.toThrow(WatchError);
    expect(await redis.multi().incr('n').exec()).toEqual([2]);
  });

  test('blocks and subscribes', async () => {
    const [redis, listener] = await connectTwo();
    const popped = listener.blPop('jobs', 0);
    await redis.rPush('jobs', 'one');
    expect(await popped).toEqual({ key: 'jobs', element: 'one' });
    const messages = [];
    await listener.subscribe('news', (message) => messages.push(message));
    await redis.publish('news', 'hello');
    await listener.ping();
    expect(messages).toEqual(['hello']);
  });
});

/** A program in the folder of the tests' redis-server. */
function besideServer(name: string): string | undefined {
  const { binary } = inject('redisSource');
  if (!binary) return undefined;
  const onPath = process.env.PATH?.split(delimiter).find((folder) => existsSync(join(folder, binary)));
  const path = join(dirname(binary) === '.' && onPath ? onPath : dirname(binary), name);
  return existsSync(path) ? path : undefined;
}

async function run(program, { port }, args, input = '') {
  const running = promisify(execFile)(program, ['-h', '127.0.0.1', '-p', String(port), ...args], {
    timeout: 50_000,
  });
  running.child.stdin.end(input || undefined);
  return running;
}

const cli = besideServer('redis-cli');
const benchmark = besideServer('redis-benchmark');

test.skipIf(!cli)('redis-cli runs commands, transactions, bulk loads and scans', async () => {
  const { engine } = await start();
  const output = async (args, input) => (await run(cli, engine, args, input)).stdout;
  expect(await output([], 'MULTI\nSET a "x y"\nGET a\nEXEC\n')).toBe('OK\nQUEUED\nQUEUED\nOK\nx y\n');
  expect(await output(['--pipe'], 'HSET h f v\r\nRPUSH l 1 2 3\r\n')).toContain('errors: 0, replies: 2');
  expect(await output(['-3', '--no-raw', 'HGETALL', 'h'])).toBe('1# "f" => "v"\n');
  expect(await output(['EVAL', 'return ARGV[1]', '0', 'hi'])).toBe('hi\n');
  expect((await output(['--scan'])).trim().split('\n').sort()).toEqual(['a', 'h', 'l']);
  expect(await output(['--bigkeys'])).toMatch(/Biggest +list found .*l.* has 3 items/);
});

test.skipIf(!benchmark)('redis-benchmark completes its default tests without a warning', async ({ skip }) => {
  skip(besideServer('valkey-server') !== undefined, "Valkey's version calls a Lua API that Redis lacks.");
  const { engine, state, client } = await start();
  const { stdout, stderr } = await run(benchmark, engine, ['-n', '200', '-c', '4', '--csv']);
  expect(stderr).toBe('');
  for (const name of ['PING_INLINE', 'SET', 'LRANGE_600', 'MSET']) expect(stdout).toContain(`"${name}`);
  expect(state.stats.errorReplies).toBe(0);
  expect(await client.call('GET', 'counter:__rand_int__')).toBe('200');
});
