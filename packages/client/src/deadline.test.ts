import { expect, test } from 'vitest';
import { Deadline } from './deadline';
import { now } from './timers';

/** Milliseconds until a deadline made now expires. */
function timeUntilExpiry(ms) {
  const start = now();
  return new Promise((resolve) => new Deadline(ms, () => resolve(now() - start)));
}

function stall(ms) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

test('no deadline expires early, however many are made at once', async () => {
  const limits = Array.from({ length: 1000 }, (_, at) => 1 + (at % 60));
  const times = await Promise.all(limits.map(timeUntilExpiry));
  expect(times.filter((time, at) => time < limits[at])).toEqual([]);
});

test('a stall leaves a call some time on the wire, and does not start its deadline afresh', async () => {
  const [short, long] = [20, 1200].map(timeUntilExpiry);
  stall(1200);
  const afresh = timeUntilExpiry(1200).then(() => 'the later deadline');
  expect(await short).toBeGreaterThanOrEqual(1220);
  expect(await Promise.race([afresh, long])).toBeGreaterThanOrEqual(1300);
});
