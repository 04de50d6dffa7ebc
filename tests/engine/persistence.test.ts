import fs, { appendFileSync, copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startEngine } from '@pipewatch/engine';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { submit } from '../../packages/engine/src/execution/command-executor';
import { localSession } from '../../packages/engine/src/persistence/local-session';
import { loadDigest } from '../../packages/engine/src/values/digest';
import { encodeRequest, plain } from '../support/raw-connection';
import { hasRedisBinary, startRedisProcess } from '../support/targets';
import { Generator } from './differential/generator';
import { Twin } from './differential/twin';
import { block, freshFolder, open, requireReferenceVersion, run, SteppedClock, start } from './support';

// The calls are real. They are wrapped to count them, to act between them, and to fail one.
vi.mock('node:fs', async (original) => {
  const real = await original();
  return { ...real, fdatasyncSync: vi.fn(real.fdatasyncSync), fdatasync: vi.fn(real.fdatasync) };
});
const { fdatasync, fdatasyncSync } = await import('node:fs');

const fileIn = (dir) => join(dir, 'appendonly.aof');
const infoOf = async (client, field) => new RegExp(`${field}:(\\w+)`).exec(await client.call('INFO'))[1];

function folderWith(bytes) {
  const dir = freshFolder();
  writeFileSync(fileIn(dir), bytes);
  return dir;
}

/** The file that some requests leave, and its size after each. */
async function fileOf(...requests) {
  const dir = freshFolder();
  const { engine, client } = await start({ dir });
  const sizes = [];
  for (const request of requests) {
    await run(client, ...request.split('; '));
    sizes.push(fs.statSync(fileIn(dir)).size);
  }
  await engine.close();
  return { bytes: readFileSync(fileIn(dir)), sizes };
}

/** As in Redis's own file, commands do not say when a consumer was seen or how many duplicates came. */
class CommandsTwin extends Twin {
  async compareStream(key) {
    await this.call(['XRANGE', key, '-', '+']);
    for (const group of plain(await this.call(['XINFO', 'GROUPS', key])))
      await this.call(['XPENDING', key, group[1], '-', '+', '1000']);
  }
}

const EVERY_KIND_OF_STATE = [
  ...[
    'SET text a',
    'APPEND text b',
    'SET brief v PXAT 4102444800000',
    'SETBIT bits 100 1',
    'RPUSH list a b a',
  ],
  ...[
    'SADD set 3 1 2',
    'ZADD zset -inf a 0.1 b 1e300 c',
    'HSET hash a 1 b 2',
    'PEXPIREAT hash 4102444800001',
  ],
  ...['HPEXPIREAT hash 4102444800002 FIELDS 1 a', 'SELECT 2'],
  ...[1, 2, 3, 4, 5].map((n) => `XADD stream ${n}-0 n ${n}`),
  ...['XGROUP CREATE stream g 0', 'XGROUP CREATE stream idle $', 'XGROUP CREATECONSUMER stream g cy'],
  ...['XREADGROUP GROUP g ann COUNT 4 STREAMS stream >', 'XCLAIM stream g bob 0 3-0 RETRYCOUNT 7'],
  ...['XNACK stream g FATAL IDS 1 2-0', 'XTRIM stream MAXLEN 4', 'XDEL stream 3-0', 'XSETID stream 9-0'],
  ...['XGROUP CREATE empty g 0 MKSTREAM', 'XADD trimmed MAXLEN 0 5-5 f v', 'XCFGSET trimmed IDMP-MAXSIZE 7'],
  'SELECT 0',
];

async function fill(state, seed) {
  await loadDigest();
  const generator = new Generator(seed);
  const session = localSession(state);
  for (const request of EVERY_KIND_OF_STATE) submit(session, request.split(' '));
  for (let i = 0; seed > 0 && i < 1000; i++)
    for (const request of generator.next(Boolean(session.transaction))) submit(session, request);
}

const ROUNDS = Number(process.env.PERSISTENCE_ROUNDS ?? 12);

describe('a restart', () => {
  test('rebuilds the data of random commands, from the log and from a snapshot', async () => {
    for (let seed = 0; seed < ROUNDS; seed++) {
      const clock = new SteppedClock();
      const dir = freshFolder();
      const source = await start({ dir, clock, appendfsync: 'no' });
      await fill(source.state, seed);
      for (const [request, Comparer] of [
        ['PING', CommandsTwin],
        ['SAVE', Twin],
      ]) {
        await run(source.client, request);
        const copy = await start({ dir: folderWith(readFileSync(fileIn(dir))), clock });
        const comparison = new Comparer([copy.client, source.client], []).compareData();
        await expect(comparison, `seed ${seed} after ${request}`).resolves.toBeUndefined();
      }
    }
  });

  test('after a snapshot keeps exact times, duplicates, binary and large values, and the last database', async () => {
    const [dir, clock] = [freshFolder(), new SteppedClock()];
    const { engine, client } = await start({ dir, clock });
    const bytes = String.fromCharCode(...Array(256).keys());
    await run(client, 'SELECT 15', 'XGROUP CREATE s g 0 MKSTREAM');
    await client.call('SET', bytes, bytes.repeat(8000));
    await client.call('RPUSH', 'long', ...Array(1000).keys());
    const [id] = await run(client, 'XADD s IDMP p m * f v', 'XADD s IDMP p m * f v', 'XADD s * f w');
    await run(client, 'XREADGROUP GROUP g ann STREAMS s >', `XDEL s ${id}`);
    clock.advance(1234);
    await run(client, 'XREADGROUP GROUP g ann STREAMS s >', 'SAVE');
    const state = async (each) => [
      await run(each, 'SELECT 15', 'XINFO STREAM s FULL', 'XADD s IDMP p m * f v', 'LRANGE long 0 -1'),
      (await each.call('GET', bytes)) === bytes.repeat(8000),
    ];
    const before = await state(client);
    await engine.close();
    clock.advance(1000);
    expect(await state((await start({ dir, clock })).client)).toEqual(before);
  });

  test('drops what expired meanwhile, and nothing that was saved from expiring', async () => {
    const [dir, clock] = [freshFolder(), new SteppedClock()];
    const { engine, client } = await start({ dir, clock });
    await run(client, 'SET gone 1 PX 10', 'INCR gone', 'SET kept 1 PX 10', 'INCR kept', 'PERSIST kept');
    await engine.close();
    clock.advance(11);
    expect(await run((await start({ dir, clock })).client, 'MGET gone kept')).toEqual([[null, '2']]);
  });

  test("keeps a script's writes and a reset", async () => {
    const dir = freshFolder();
    const engine = await startEngine({ dir });
    const client = await open(engine);
    await run(client, 'SET old v');
    await engine.reset();
    await client.call('EVAL', "redis.call('SET', 'a', math.random()) redis.call('SET', 'b', 2)", 0);
    const values = await run(client, 'MGET old a b');
    await engine.close();
    expect(values).toEqual([[null, expect.any(String), '2']]);
    expect(await run((await start({ dir })).client, 'MGET old a b')).toEqual(values);
  });

  test.each(['PING', 'SAVE'])('after %s keeps functions', async (request) => {
    const dir = freshFolder();
    const { engine, client } = await start({ dir });
    await client.call(
      'FUNCTION',
      'LOAD',
      "#!lua name=lib\nredis.register_function('f', function() return 7 end)",
    );
    await run(client, request);
    await engine.close();
    expect(await run((await start({ dir })).client, 'FCALL f 0')).toEqual([7]);
  });

  test('opens the first stored format', async () => {
    const dir = folderWith(readFileSync(new URL('fixtures/format-1.aof', import.meta.url)));
    const { engine, client } = await start({ dir });
    expect(engine.tornBytes).toBe(0);
    expect(
      await run(
        client,
        ...['MGET text tom bob', 'PEXPIRETIME brief', 'BITPOS bits 1', 'LRANGE list 0 -1', 'SMEMBERS set'],
        ...['ZRANGE zset 0 -1 WITHSCORES', 'HPEXPIRETIME hash FIELDS 2 a b', 'SELECT 2', 'XLEN empty'],
      ),
    ).toEqual([
      ...[['ab', '-5', '5'], 4102444800000, 100, ['a', 'b', 'a'], ['1', '2', '3']],
      ...[['a', '-inf', 'b', '0.1', 'c', '1e+300'], [4102444800002, -1], 'OK', 0],
    ]);
    const stream = (await client.call('XINFO', 'STREAM', 'stream', 'FULL')).flat(Infinity).join(' ');
    expect(stream).toContain('last-generated-id 9-0 max-deleted-entry-id 3-0 entries-added 5');
    expect(stream).toContain('entries 2-0 n 2 4-0 n 4 5-0 n 5 groups name g last-delivered-id 4-0');
    expect(stream).toContain(
      'pending 1-0 ann 1700000000000 1 2-0  0 9223372036854775807 3-0 bob 1700000000000 7',
    );
    expect(stream).toContain('name cy seen-time 1700000000000 active-time -1');
  });
});

test.skipIf(!hasRedisBinary)('real Redis loads the file, before and after compaction', async (context) => {
  const redis = await startRedisProcess({ config: ['appendonly yes'] });
  onTestFinished(() => redis.close());
  await requireReferenceVersion(context, redis);
  for (let seed = 0; seed < ROUNDS / 3; seed++) {
    const dir = freshFolder();
    const { state, client } = await start({ dir });
    await fill(state, seed);
    for (const request of ['PING', 'SAVE']) {
      await run(client, request);
      await redis.kill();
      fs.rmSync(join(redis.dir, 'appendonlydir'), { recursive: true });
      copyFileSync(fileIn(dir), fileIn(redis.dir));
      await redis.launch();
      expect(redis.log.filter((line) => /CRITICAL/.test(line))).toEqual([]);
      const comparison = new CommandsTwin([await open(redis), client], []).compareData();
      await expect(comparison, `seed ${seed} after ${request}`).resolves.toBeUndefined();
    }
  }
});

describe('a torn tail', () => {
  const TRANSFER = 'MULTI; DECRBY tom 5; INCRBY bob 5; EXEC';

  test('at any byte loses its whole transaction, and later writes survive', async () => {
    const { bytes, sizes } = await fileOf('SET tom 9', TRANSFER);
    const dir = freshFolder();
    for (let size = sizes[0]; size < bytes.length; size++) {
      writeFileSync(fileIn(dir), bytes.subarray(0, size));
      for (const writes of [1, 2]) {
        const { engine, client } = await start({ dir, appendfsync: 'no' });
        expect(await run(client, 'MGET tom bob', 'INCR n'), `${size} bytes`).toEqual([['9', null], writes]);
        await engine.close();
      }
    }
  });

  test.each([
    ['zeros', '\0'.repeat(9000)],
    ['a bare unfinished transaction', encodeRequest(['MULTI']) + encodeRequest(['SET', 'tom', '0'])],
  ])('of %s is cut off', async (_, tail) => {
    const { bytes } = await fileOf('SET tom 9');
    const dir = folderWith(bytes);
    appendFileSync(fileIn(dir), tail);
    const { engine, client } = await start({ dir });
    expect([await client.call('GET', 'tom'), engine.tornBytes]).toEqual(['9', tail.length]);
    expect(readFileSync(fileIn(dir))).toEqual(bytes);
  });
});

describe('damage', () => {
  test('to any byte either refuses the start, naming the offset, or loses nothing', async () => {
    const { bytes, sizes } = await fileOf('SET a 1', `SET b ${'x'.repeat(10)}`, 'SET c 3');
    const dir = freshFolder();
    let refusals = 0;
    for (let at = sizes[0]; at < bytes.length; at++) {
      const damaged = Buffer.from(bytes).fill(bytes[at] === 57 ? '8' : '9', at, at + 1);
      writeFileSync(fileIn(dir), damaged);
      const started = await start({ dir }).catch((failure) => failure);
      if (started instanceof Error) {
        refusals++;
        const offset = Number(/damaged at offset (\d+)/.exec(started.message)[1]);
        expect(offset).toBe(at < sizes[1] ? sizes[0] : sizes[1]);
        expect(readFileSync(fileIn(dir))).toEqual(damaged);
      } else {
        expect(await run(started.client, 'MGET a b c'), `byte ${at}`).toEqual([['1', 'x'.repeat(10), '3']]);
        await started.engine.close();
      }
    }
    expect(refusals).toBeGreaterThan(130);
  });

  test.each([
    [encodeRequest(['SET', 'k', 'v']) + encodeRequest(['NONSENSE']), /offset 27: "NONSENSE" is no write/],
    [encodeRequest(['SET', 'k', 'v']) + encodeRequest(['INCR', 'k']), /offset 27: incr failed with ERR/],
    [encodeRequest(['EXEC']), /offset 0: EXEC is out of place/],
    ['*1\r\n$900\r\nx\r\n#CRC:0:00000000\r\n', /offset 0: an argument runs over/],
    ['some notes', /offset 0: expected a command/],
    ['REDIS0012', /RDB snapshot/],
  ])('%j is refused', async (bytes, message) => {
    await expect(startEngine({ dir: folderWith(bytes) })).rejects.toThrow(message);
  });
});

describe('fsync', () => {
  function countSyncs() {
    fdatasyncSync.mockClear();
    return () => fdatasyncSync.mock.calls.length;
  }

  test('comes before any reply, read or message that shows a write, once for the whole group', async () => {
    const { state, engine, client } = await start({ dir: freshFolder() });
    const [reader, popper, subscriber] = [await open(engine), await open(engine), await open(engine)];
    await run(subscriber, 'SUBSCRIBE news');
    await block(popper, 'BLPOP list 0');
    await run(reader, 'PING');
    const syncs = countSyncs();
    const syncsAtWrite = [];
    const { write } = Object.getPrototypeOf(client.socket);
    const spy = vi.spyOn(Object.getPrototypeOf(client.socket), 'write').mockImplementation(function (
      ...args
    ) {
      if (this.localPort === state.config.port) syncsAtWrite.push(syncs());
      return write.apply(this, args);
    });
    onTestFinished(() => spy.mockRestore());

    const [writing, reading] = [...state.clients];
    const long = 'x'.repeat(300_000);
    for (const request of ['MULTI', `PUBLISH news ${long}`, 'SET k v', 'EXEC', 'RPUSH list a', 'QUIT'])
      submit(writing, request.split(' '));
    submit(reading, ['GET', 'k']);

    expect([
      await reader.read(),
      await popper.read(),
      (await subscriber.read())[0],
      await client.read(),
    ]).toEqual(['v', ['list', 'a'], 'message', 'OK']);
    expect(syncsAtWrite).toEqual([1, 1, 1, 1]);
  });

  test('under `no` comes only for WAITAOF and at close, and under `everysec` unprompted', async () => {
    const { engine, client } = await start({ dir: freshFolder(), appendfsync: 'no' });
    const syncs = countSyncs();
    expect([await run(client, 'INCR n'), syncs()]).toEqual([[1], 0]);
    expect([await run(client, 'WAITAOF 1 0 0'), syncs()]).toEqual([[[1, 0]], 1]);
    await run(client, 'CONFIG SET appendfsync everysec', 'INCR n');
    await expect.poll(syncs, { timeout: 10_000 }).toBe(2);
    await run(client, 'CONFIG SET appendfsync no', 'INCR n');
    await engine.close();
    expect(syncs()).toBe(3);
  });

  test('that fails stops the engine, with no reply', async () => {
    const dir = freshFolder();
    const engine = await startEngine({ dir });
    const client = await open(engine);
    fdatasyncSync.mockImplementationOnce(() => {
      throw new Error('EIO');
    });
    await expect(client.call('SET', 'k', 'v')).rejects.toThrow(/closed/);
    await expect(engine.closed).rejects.toThrow(/cannot rely on .*appendonly.aof: EIO/);
    await start({ dir });
  });
});

describe('compaction', () => {
  test.each(['BGSAVE', 'BGREWRITEAOF'])('by %s keeps the writes made meanwhile', async (request) => {
    const dir = freshFolder();
    const { engine, client } = await start({ dir });
    await run(client, 'SELECT 1', ...Array(50).fill('INCR n'));
    const sizeBefore = fs.statSync(fileIn(dir)).size;
    const snapshotWritten = new Promise((resolve) =>
      fdatasync.mockImplementationOnce((...args) => resolve(() => fs.fdatasync(...args))),
    );
    await run(client, request);
    const proceed = await snapshotWritten;
    expect(await run(client, 'INCR n', request)).toEqual([
      51,
      { error: expect.stringMatching(/in progress/) },
    ]);
    proceed();
    await expect.poll(() => infoOf(client, 'aof_rewrites')).toBe('1');
    await run(client, 'INCR n');
    await engine.close();
    expect(fs.statSync(fileIn(dir)).size).toBeLessThan(sizeBefore / 10);
    expect(readdirSync(dir)).toEqual(['appendonly.aof', 'engine.lock']);
    expect(await run((await start({ dir })).client, 'SELECT 1', 'GET n')).toEqual(['OK', '52']);
  });

  test('comes by itself when the file has doubled, and sets LASTSAVE', async () => {
    const clock = new SteppedClock();
    const { client } = await start({ dir: freshFolder(), clock });
    await run(client, 'CONFIG SET auto-aof-rewrite-min-size 1kb', 'INCR n');
    clock.advance(5000);
    expect(await client.call('LASTSAVE')).toBe(1_700_000_000);
    await run(client, ...Array(20).fill('INCR n'));
    await expect.poll(() => client.call('LASTSAVE')).toBe(1_700_000_005);
  });

  test('that fails says so and leaves the file in use', async () => {
    const dir = freshFolder();
    const { engine, client } = await start({ dir });
    fdatasync.mockImplementationOnce((_, done) => done(new Error('ENOSPC')));
    expect(await run(client, 'INCR n', 'SAVE', 'INCR n')).toEqual([
      1,
      { error: 'ERR cannot save: ENOSPC' },
      2,
    ]);
    await engine.close();
    expect(readdirSync(dir)).toEqual(['appendonly.aof', 'engine.lock']);
    expect(await run((await start({ dir })).client, 'GET n')).toEqual(['2']);
  });
});

describe('the folder', () => {
  test('is created, and admits one of several engines until that one closes', async () => {
    const dir = join(freshFolder(), 'a', 'b');
    const outcomes = await Promise.allSettled([1, 2, 3].map(() => startEngine({ dir })));
    const engines = outcomes.flatMap(({ value }) => value ?? []);
    expect(engines).toHaveLength(1);
    await expect(startEngine({ dir })).rejects.toThrow(/Another engine is using/);
    await engines[0].close();
    await start({ dir });
  });

  test('is released when the port is taken', async () => {
    const dir = freshFolder();
    const { engine } = await start();
    await expect(startEngine({ dir, port: engine.port })).rejects.toThrow(/EADDRINUSE/);
    await start({ dir });
  });

  test("is refused if it holds only Redis's own files, as are options that would keep nothing", async () => {
    const dir = freshFolder();
    fs.mkdirSync(join(dir, 'appendonlydir'));
    await expect(startEngine({ dir })).rejects.toThrow(/holds Redis's appendonlydir/);
    await expect(startEngine({ dir: '' })).rejects.toThrow(/dir is empty/);
    await expect(startEngine({ appendfsync: 'always' })).rejects.toThrow(/needs a dir/);
    await expect(startEngine({ dir, appendfsync: 'often' })).rejects.toThrow(/always, everysec or no/);
    expect((await (await start()).client.call('CONFIG', 'SET', 'appendonly', 'yes')).error).toMatch(/folder/);
  });
});
