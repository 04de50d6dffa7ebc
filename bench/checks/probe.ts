import { setTimeout as sleep } from 'node:timers/promises';
import { CLIENTS, type ClientName } from '../drivers';
import type { Driver, Target } from '../drivers/driver';
import { serve } from '../harness/child';
import { shortText } from '../workloads/data';
import { cycle, expectEqual, times } from '../workloads/workload';

// Memory measurements, each in a process of its own that runs with --expose-gc.

export interface ProbeQuestion {
  probe: keyof typeof PROBES;
  client: ClientName;
  target: Target;
  minutes?: number;
}

function heldBytes(): number {
  globalThis.gc?.();
  globalThis.gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

async function inFlight(driver: Driver): Promise<number> {
  const count = 100_000;
  const keys = times(1000, (index) => `bench:probe:${index}`);
  await Promise.all(keys.map((key) => driver.get(key, false)));
  const pending = new Array<Promise<unknown>>(count);
  const before = heldBytes();
  for (let index = 0; index < count; index++) pending[index] = driver.get(cycle(keys, index), false);
  const bytes = (heldBytes() - before) / count;
  expectEqual((await Promise.all(pending)).at(-1), null);
  return bytes;
}

/** Bytes held for each reply that is kept, when one in a thousand is. */
async function keptBytes(fetch: () => Promise<unknown>): Promise<number> {
  const round = async (): Promise<unknown> => (await Promise.all(times(1000, fetch)))[500];
  const kept: unknown[] = [];
  while (kept.length < 2000) kept.push(await round());
  const withThem = heldBytes();
  kept.length = 0;
  return (withThem - heldBytes()) / 2000;
}

async function keptString(driver: Driver): Promise<number> {
  await driver.set('bench:probe:text', shortText(0));
  return keptBytes(() => driver.get('bench:probe:text', false));
}

async function keptArray(driver: Driver): Promise<number> {
  await driver.raw('DEL', 'bench:probe:list');
  await driver.raw('RPUSH', 'bench:probe:list', ...times(5, shortText));
  return keptBytes(() => driver.lrange('bench:probe:list', false));
}

export interface SoakSample {
  minute: number;
  heap: number;
  rss: number;
  calls: number;
  cuts: number;
}

async function soak(driver: Driver, { client, target, minutes = 1 }: ProbeQuestion): Promise<SoakSample[]> {
  const cutter = await (await CLIENTS[client]())(target);
  let [calls, cuts, isRunning] = [0, 0, true];
  const steps = [
    (key: string) => driver.set(key, shortText(calls)),
    (key: string) => driver.get(key, true),
    (key: string) => driver.multi(key, 'value', 'bench:soak:count'),
    (key: string) => driver.transact(`${key}:n`, () => [[`${key}:n`, 1]]),
    () => driver.update('bench:soak:hot', (old) => `${Number(old) + 1}`),
    () => driver.raw('BLPOP', 'bench:soak:empty', '0.001'),
  ];
  const unlessUnknown = (error: { applied?: string }): void => expectEqual(error.applied, 'unknown');
  await driver.subscribe('bench:soak', () => {});
  const callers = times(100, async () => {
    while (isRunning) await cycle(steps, calls++)(`bench:soak:${calls % 10_000}`).catch(unlessUnknown);
  });

  const samples: SoakSample[] = [];
  for (let minute = 1; minute <= minutes; minute++) {
    for (let second = 0; second < 60; second++, cuts++) {
      await sleep(1000);
      for (const type of ['pubsub', 'normal']) await cutter.raw('CLIENT', 'KILL', 'TYPE', type);
    }
    samples.push({ minute, heap: heldBytes(), rss: process.memoryUsage.rss(), calls, cuts });
  }
  isRunning = false;
  await Promise.all(callers);
  return samples;
}

const PROBES = { inFlight, keptString, keptArray, soak };

serve<ProbeQuestion>(async (question) => {
  const connect = await CLIENTS[question.client]();
  return PROBES[question.probe](await connect(question.target), question);
});
