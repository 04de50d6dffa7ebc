import { expect, test, vi } from 'vitest';
import { serialize } from '../../packages/engine/src/values/dump/payload';
import { run, start } from './support';

// Filling a real heap takes seconds for each command. stand-in.test.ts does that for a few.
const heap = vi.hoisted(() => ({ room: Infinity }));
vi.mock('../../packages/engine/src/state/heap', async (original) => ({
  ...(await original()),
  fitsResult(bytes) {
    heap.room -= bytes;
    return heap.room >= 0;
  },
}));

const ids = [...Array(500).keys()].map((i) => i + 1);

async function filled() {
  heap.room = Infinity;
  const { client, state } = await start();
  await Promise.all([
    client.call('MSET', ...ids.flatMap((i) => [i, i])),
    client.call('RPUSH', 'list', ...ids.map(() => 'a')),
    client.call('SADD', 'set', ...ids),
    client.call('HSET', 'hash', ...ids.flatMap((i) => [i, i])),
    client.call('GEOADD', 'zset', ...ids.flatMap((i) => [0, i / 1000, i])),
    ...ids.map((i) => client.call('XADD', 'stream', i, 'f', 'v')),
    client.call('XADD', 'short', 1, 'f', 'v'),
    ...['stream', 'short'].flatMap((key) =>
      ['read', 'new'].map((group) => client.call('XGROUP', 'CREATE', key, group, 0)),
    ),
    client.call('XREADGROUP', 'GROUP', 'read', 'c', 'STREAMS', 'stream', '>'),
    ...ids.map((i) => client.call('XGROUP', 'CREATECONSUMER', 'short', 'read', i)),
  ]);
  return { client, state };
}

const REFUSED = { error: expect.stringMatching(/^OOM the result.*heap/) };

test('a result that does not fit in the heap is refused before anything changes, and a small one is not', async () => {
  const { client, state } = await filled();
  const { counters } = state.keyspace;
  const requests = [
    'SCAN 0 COUNT #',
    'SSCAN set 0 COUNT #',
    'HSCAN hash 0 COUNT #',
    'ZSCAN zset 0 COUNT #',
    'LPOS list a COUNT #',
    'LPOP list #',
    'BLMPOP 0 1 list RIGHT COUNT #',
    'SPOP set #',
    'ZPOPMIN zset #',
    'ZMPOP 1 zset MAX COUNT #',
    'GEOSEARCH zset FROMLONLAT 0 0 BYRADIUS 99 km COUNT # ANY',
    'GEOSEARCHSTORE found zset FROMLONLAT 0 0 BYRADIUS 99 km COUNT # ANY',
    'XINFO STREAM stream FULL COUNT #',
    'XPENDING stream read - + #',
    'XAUTOCLAIM stream read d 0 0 COUNT #',
    'XREADGROUP GROUP read c COUNT # STREAMS stream 0',
    'XREADGROUP GROUP read d COUNT # CLAIM 0 STREAMS stream >',
    'XREADGROUP GROUP new c COUNT # NOACK STREAMS short stream > >',
  ];
  await run(client, 'CONFIG SET set-max-intset-entries 1 hash-max-listpack-entries 1');
  for (const request of [...requests, 'KEYS *', 'XINFO CONSUMERS short read']) {
    const { changes } = counters;
    heap.room = 10_000;
    expect(await run(client, request.replace('#', '1000')), request).toEqual([REFUSED]);
    expect(counters.changes, request).toBe(changes);
  }
  for (const request of requests) {
    heap.room = 10_000;
    expect((await run(client, request.replace('#', '2')))[0].error, request).toBe(undefined);
  }
});

test('RESTORE is sized by the elements in its payload', async () => {
  const { client, state } = await filled();
  await client.call('RPUSH', 'long', ...Array(10_000).fill('a'));
  const copy = async (key) => {
    const payload = serialize(state.keyspace.databases[0].peek(key).value);
    heap.room = 1_000_000;
    return [await client.call('RESTORE', 'copy', 0, payload), await client.call('EXISTS', 'copy')];
  };
  expect(await copy('long')).toEqual([REFUSED, 0]);
  expect(await copy('list')).toEqual(['OK', 1]);
});

test('a list does not double its room beyond the heap', async () => {
  const { client } = await filled();
  await client.call('RPUSH', 'full', ...Array(512).fill('a'));
  heap.room = 0;
  for (const request of ['RPUSH full b', 'LINSERT full BEFORE a b', 'LMOVE list full LEFT LEFT'])
    expect(await run(client, request), request).toEqual([{ error: expect.stringMatching(/^OOM .*heap/) }]);
  expect(await run(client, 'LMOVE full full LEFT RIGHT', 'LLEN full', 'RPUSH list b')).toEqual([
    'a',
    512,
    501,
  ]);
});

test('maxmemory is not turned on if a record of every key would not fit in the heap', async () => {
  const { client } = await filled();
  heap.room = 10_000;
  expect(await run(client, 'CONFIG SET maxmemory 1gb', 'CONFIG GET maxmemory')).toEqual([
    { error: expect.stringMatching(/^OOM .*heap/) },
    ['maxmemory', '0'],
  ]);
  heap.room = Infinity;
  await run(client, 'CONFIG SET maxmemory 1gb');
  heap.room = 0;
  expect(await run(client, 'CONFIG SET maxmemory 2gb', 'CONFIG SET maxmemory 0')).toEqual(['OK', 'OK']);
});
