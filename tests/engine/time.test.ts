import { startEngine } from '@pipewatch/engine';
import { expect, onTestFinished, test, vi } from 'vitest';
import { block, open, SteppedClock, start } from './support';

test('keys and hash fields expire unprompted, and announce it', async () => {
  const clock = new SteppedClock();
  const { engine, client } = await start({ clock });
  const listener = await open(engine);
  await client.call('SET', 'key', 'v', 'PX', 100);
  await client.call('HSETEX', 'hash', 'PX', 200, 'FIELDS', 1, 'field', 'v');
  await client.call('CONFIG', 'SET', 'notify-keyspace-events', 'KA');
  await listener.call('PSUBSCRIBE', '*');

  clock.advance(100);
  expect(await client.call('DBSIZE')).toBe(2);
  clock.advance(1);
  expect(await client.call('DBSIZE')).toBe(1);
  clock.advance(100);
  expect(await client.call('DBSIZE')).toBe(0);
  for (const [key, event] of [
    ['key', 'expired'],
    ['hash', 'hexpired'],
    ['hash', 'del'],
  ]) {
    expect(await listener.read()).toEqual(['pmessage', '*', `__keyspace@0__:${key}`, event]);
  }
});

test.each([
  ['after WATCH aborts EXEC', 0, 101, null],
  ['before WATCH does not', 101, 0, []],
])('a key that expires unnoticed %s', async (_, before, after, outcome) => {
  const clock = new SteppedClock();
  const { client } = await start({ clock });
  await client.call('SET', 'key', 'v', 'PX', 100);
  clock.time += before;
  await client.call('WATCH', 'key');
  clock.time += after;
  await client.call('MULTI');
  expect(await client.call('EXEC')).toEqual(outcome);
});

test('the clock drives TIME, stream ids and blocking timeouts', async () => {
  const clock = new SteppedClock();
  const { client } = await start({ clock });
  await block(client, 'BLPOP list 1.5\r\nTIME');
  clock.advance(1500);
  expect(await client.read()).toBeNull();
  expect(await client.read()).toEqual(['1700000001', '500000']);
  expect(await client.call('XADD', 's', '*', 'f', 'v')).toBe('1700000001500-0');
});

test('a blocked XREADGROUP CLAIM wakes when an entry has been idle long enough', async () => {
  const clock = new SteppedClock();
  const { client } = await start({ clock });
  await client.call('XADD', 's', '1-0', 'f', 'v');
  await client.call('XGROUP', 'CREATE', 's', 'g', 0);
  await client.call('XREADGROUP', 'GROUP', 'g', 'ann', 'STREAMS', 's', '>');
  await block(client, 'XREADGROUP GROUP g bob BLOCK 0 CLAIM 50 STREAMS s >');
  clock.advance(50);
  expect(await client.read()).toEqual([['s', [['1-0', ['f', 'v'], 50, 1]]]]);
});

test('CLIENT PAUSE WRITE holds writes until its time is up, and lets reads through', async () => {
  const clock = new SteppedClock();
  const { engine, client } = await start({ clock });
  const writer = await open(engine);
  await client.call('CLIENT', 'PAUSE', 100, 'WRITE');
  await block(writer, 'INCR n');
  expect(await client.call('GET', 'n')).toBeNull();
  clock.advance(100);
  expect(await writer.read()).toBe(1);
});

test('under fake timers the engine starts, keeps real time, times out and closes', async () => {
  const realNow = Date.now();
  vi.useFakeTimers({
    now: 0,
    toFake: [
      'Date',
      'setTimeout',
      'clearTimeout',
      'setInterval',
      'setImmediate',
      'queueMicrotask',
      'performance',
    ],
  });
  onTestFinished(() => void vi.useRealTimers());
  const engine = await startEngine();
  const client = await open(engine);
  await client.call('SET', 'key', 'v', 'PX', 5);
  expect(await client.call('BLPOP', 'list', 0.02)).toBeNull();
  expect(await client.call('GET', 'key')).toBeNull();
  expect(Number((await client.call('TIME'))[0])).toBeGreaterThanOrEqual(Math.floor(realNow / 1000));
  await engine.close();
});
