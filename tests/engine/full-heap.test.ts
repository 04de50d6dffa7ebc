import { expect, test, vi } from 'vitest';
import { run, start } from './support';

// The heap is as full as a test says, as a share of its limit. stand-in.test.ts fills a real one.
const heap = vi.hoisted(() => ({ share: () => 0 }));
vi.mock('node:v8', async (original) => ({
  ...(await original()),
  getHeapStatistics: () => ({ heap_size_limit: 2 ** 40, used_heap_size: heap.share() * 2 ** 40 }),
}));

/** Large enough that the heap is looked at for each write of it. */
const VALUE = 'v'.repeat(2 ** 20);
const REFUSED = { error: expect.stringMatching(/OOM .*heap/) };

/** An engine whose heap goes from empty to the given share once it has a key. */
async function fillingTo(share) {
  const { state, client } = await start();
  heap.share = () => (state.keyspace.databases[0].peek('a') ? share : 0);
  // A deletion ends the time for which an earlier test's heap is taken to stay full.
  await run(client, 'FLUSHALL');
  return client;
}

const script = (...keys) =>
  `EVAL ${keys.map((key) => `redis.call('SET','${key}',ARGV[1])`).join(';')} 0 ${VALUE}`;

test.for([
  ['a transaction', ['MULTI', `SET a ${VALUE}`, `SET b ${VALUE}`, 'EXEC']],
  ['a script', [script('a', 'b')]],
  ['a script in a transaction', ['MULTI', `SET a ${VALUE}`, script('b'), 'EXEC']],
])('%s that fills the heap is applied whole, and the next is refused whole', async ([, requests]) => {
  const client = await fillingTo(0.76);
  await run(client, ...requests);
  expect(await run(client, 'EXISTS a b', 'DEL b')).toEqual([2, 1]);
  expect(await run(client, ...requests)).toContainEqual(REFUSED);
  expect(await run(client, 'EXISTS b')).toEqual([0]);
});

test('a script that would go on to exhaust the heap gets the error at that write', async () => {
  const client = await fillingTo(0.85);
  expect(await run(client, script('a', 'b'), 'KEYS *')).toEqual([REFUSED, ['a']]);
});

const REPLACE_A_WITH_B = `EVAL redis.call('DEL','a');redis.call('SET','b',ARGV[1]) 0 ${VALUE}`;

test('a script that begins with a deletion runs whole on a full heap', async () => {
  const client = await fillingTo(0.74);
  await run(client, `SET a ${VALUE}`);
  expect(await run(client, `SET b ${VALUE}`, REPLACE_A_WITH_B, 'KEYS *')).toEqual([REFUSED, null, ['b']]);
});

test('that script is refused whole once no room is left to finish it, and DEL still works', async () => {
  const client = await fillingTo(0.85);
  await run(client, `SET a ${VALUE}`);
  expect(await run(client, REPLACE_A_WITH_B, 'KEYS *', 'DEL a')).toEqual([REFUSED, ['a'], 1]);
});
