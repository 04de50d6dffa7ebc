import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { consume, QueueFullError } from '@pipewatch/client';
import { describe, expect, onTestFinished } from 'vitest';
import { freshKeys, times } from '../support/clients';
import { nextEvent, test } from '../support/fault-fixtures';
import { admin, until } from '../support/redis-cluster';
import { infoNumber } from '../support/server-info';
import { startSlowLink } from '../support/slow-link';
import { hasRedisBinary } from '../support/targets';

const MIB = 2 ** 20;

function heapInUse() {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  return process.memoryUsage().heapUsed;
}

function collectWarnings() {
  const names = [];
  const collect = (warning) => names.push(warning.name);
  process.on('warning', collect);
  onTestFinished(() => void process.off('warning', collect));
  return names;
}

describe.runIf(hasRedisBinary)("the client's memory", () => {
  test('the cache does not keep the strings that its keys were cut from', async ({ direct }) => {
    const cached = direct.with({ cache: true });
    const [key] = freshKeys();
    await cached.get(key);
    const before = heapInUse();
    for (let index = 0; index < 100; index++) {
      const body = Buffer.from(`${index}:${key}`.padEnd(MIB / 2)).toString();
      await cached.get(body.slice(0, 60));
      await cached.llen(body.slice(0, 61));
      await cached.mget(body.slice(0, 62), key);
    }
    expect(heapInUse() - before).toBeLessThan(10 * MIB);
    expect(cached.cacheStats.entries).toBe(301);
  });

  test('a producer that outruns a slow but live server is refused', async ({ own, connect, server }) => {
    const [key] = freshKeys();
    const link = own(await startSlowLink(server, 500_000));
    const redis = await connect(link.url, { maxQueuedBytes: MIB }).connect();
    const value = 'x'.repeat(MIB / 16);
    let refusal: unknown;
    for (let sent = 0; refusal === undefined && sent < 40 * MIB; sent += value.length) {
      redis.set(key, value).catch((error) => {
        refusal ??= error;
      });
      await sleep(4);
    }
    expect(refusal).toBeInstanceOf(QueueFullError);
  });

  test('a burst past the limits still works on a healthy server', async ({ connect, server }) => {
    const [key] = freshKeys();
    const redis = await connect(server.url, { maxQueuedBytes: MIB, maxQueuedCommands: 100 }).connect();
    const value = 'x'.repeat(4096);
    expect(new Set(await Promise.all(times(4000, () => redis.set(key, value))))).toEqual(new Set(['OK']));
  });

  test('finished calls keep nothing, each with a timeout of its own', async ({ direct }) => {
    const round = (first) =>
      Promise.all(times(1000, (index) => direct.with({ timeout: 600_000 + first + index }).get('missing')));
    await round(0);
    const before = heapInUse();
    for (let first = 1000; first <= 30_000; first += 1000) await round(first);
    expect(heapInUse() - before).toBeLessThan(2 * MIB);
  });
});

describe.runIf(hasRedisBinary)('no listener warning comes of', () => {
  test('20 blocking calls in an outage', async ({ redis, proxy, direct }) => {
    const [key] = freshKeys();
    const warnings = collectWarnings();
    await redis.ping();
    await proxy.refuse();
    const pops = times(20, () => redis.blpop(key, 0));
    for (let attempt = 0; attempt < 3; attempt++) await nextEvent(redis, 'reconnecting');
    await proxy.accept();
    await direct.rpush(key, times(20, String));
    expect(await Promise.all(pops)).not.toContain(null);
    expect(warnings).toEqual([]);
  });

  test('20 waiters of each kind on one signal', async ({ direct }) => {
    const [key, list] = freshKeys();
    const warnings = collectWarnings();
    const { signal } = new AbortController();
    const view = () => direct.with({ signal });
    await Promise.all(
      times(20, (index) => [
        view().get(key),
        view().blpop(list, 0.05),
        view().watch(key, (tx) => tx.multi().incr(key)),
        view().update(`${key}:${index}`, () => 'value'),
        view().subscribe(`${key}:${index}`, () => {}),
      ]).flat(),
    );
    expect(warnings).toEqual([]);
  });
});

describe.runIf(hasRedisBinary)('a server at its limits', () => {
  test('a consumer of an existing group starts at maxmemory, and frees it', async ({ launch, connect }) => {
    const server = await launch();
    const redis = connect(server.url);
    await redis.xgroupCreate('jobs', 'group', '0', 'MKSTREAM');
    const ids = await Promise.all(times(20, (n) => redis.xadd('jobs', '*', { n })));
    await admin(server, ['CONFIG', 'SET', 'maxmemory', '1']);
    const [handled, errors] = [[], []];
    const consumer = consume(redis, {
      stream: 'jobs',
      group: 'group',
      trim: true,
      retryDelay: 0,
      handler({ id, deliveries }) {
        if (id === ids[3] && deliveries === 1) throw new Error('Once more.');
        handled.push(id);
      },
      onError: (error) => errors.push(error.message),
    });
    await consumer.ready();
    await until('every entry is handled', () => handled.length === ids.length, 5000);
    await consumer.stop();
    expect({ handled, errors }).toEqual({ handled: ids, errors: ['Once more.'] });
    expect(await redis.xlen('jobs')).toBe(0);
  });

  test('watch callers back off at maxclients, and then leave room for others', async ({
    launch,
    connect,
  }) => {
    const server = await launch('maxclients 10');
    const redis = await connect(server.url).connect();
    const start = performance.now();
    const caller = async (index) => {
      for (let round = 0; round < 10; round++) {
        await redis.watch(`key:${index}`, async (tx) => {
          await sleep(20);
          return tx.multi().incr(`key:${index}`);
        });
      }
    };
    await Promise.all(times(40, caller));
    const seconds = (performance.now() - start) / 1000;
    const refused = Number(/rejected_connections:(\d+)/.exec(await redis.call('INFO', 'stats'))[1]);
    expect(refused).toBeLessThan(40 + 30 * seconds);
    await until('another client gets in', () => infoNumber(server, 'maxclients:').catch(() => 0), 5000);
  });
});
