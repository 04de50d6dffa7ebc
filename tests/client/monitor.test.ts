import { createCluster, type MonitoredCommand, QueueFullError } from '@pipewatch/client';
import { startCluster } from '@pipewatch/engine';
import { describe, expect, onTestFinished, vi } from 'vitest';
import { failureOf, freshKeys, gate, times } from '../support/clients';
import { test } from '../support/fault-fixtures';
import { targets, useServer } from '../support/targets';

async function firstOf<T>(source: AsyncIterable<MonitoredCommand<T>>, name: string, count = 1) {
  const found: MonitoredCommand<T>[] = [];
  for await (const command of source) {
    if (String(command.args[0]) === name && found.push(command) === count) break;
  }
  return found;
}

describe.each(targets)('monitor on $name', (target) => {
  const address = useServer(target);

  test.for([2, 3] as const)('a handler gets each command over RESP%i', async (protocol, { connect }) => {
    const [redis, [key], seen] = [
      connect(address.url, { protocol, db: 2 }),
      freshKeys(),
      gate<MonitoredCommand>(),
    ];
    await redis.monitor((command) => command.args[0] === 'SET' && seen.open(command));
    const value = 'é "a" \\x41 \\\r\n\t\x07\b] "';
    await redis.set(key, value, 'EX', 60);
    const { time, ...command } = await seen.opened;
    expect(command).toEqual({
      args: ['SET', key, value, 'EX', '60'],
      database: 2,
      source: (await redis.clientInfo()).addr,
      server: new URL(address.url).host,
    });
    expect(Math.abs(time - Date.now() / 1000)).toBeLessThan(60);
  });

  test('an iterator gets bytes as they were sent, at any size', async ({ connect }) => {
    const redis = connect(address.url);
    const monitor = await redis.with({ binary: true }).monitor();
    const value = Buffer.alloc(200_000, Buffer.from(times(256, (byte) => byte)));
    await redis.set('', value);
    const [{ args }] = await firstOf(monitor, 'SET');
    expect([args.length, args[1].length, value.equals(args[2])]).toEqual([3, 0, true]);
  });

  test('it comes back after its connection is lost', async ({ connect }) => {
    const [redis, [key], restored] = [connect(address.url), freshKeys(), gate()];
    await redis.connect();
    const monitor = await redis.monitor({ onRestored: restored.open });
    await redis.clientKill(
      'ID',
      (await redis.clientList()).findLast(({ flags }) => flags.includes('O'))?.id as '1',
    );
    await restored.opened;
    await redis.incr(key);
    expect(await firstOf(monitor, 'INCR')).toMatchObject([{ args: ['INCR', key] }]);
  });

  test('stop(), a signal and close() each end the loop and the connection', async ({ connect }) => {
    const [redis, observer, controller] = [connect(address.url), connect(address.url), new AbortController()];
    const stopped = await redis.monitor();
    const aborted = await redis.with({ signal: controller.signal }).monitor();
    const closed = await redis.monitor();
    const ends = [() => stopped.stop(), () => controller.abort(), () => redis.close()];
    for (const [index, monitor] of [stopped, aborted, closed].entries()) {
      await ends[index]();
      expect(await firstOf(monitor, 'none')).toEqual([]);
      await vi.waitFor(async () => {
        const monitors = (await observer.clientList()).filter(({ flags }) => flags.includes('O'));
        expect(monitors).toHaveLength(2 - index);
      }, 10_000);
    }
  });

  test('a reader that falls behind gets an error', async ({ connect }) => {
    const redis = connect(address.url);
    const monitor = await redis.monitor({ maxBuffered: 2 });
    await vi.waitFor(async () => {
      await redis.echo('x');
      expect((await redis.clientList()).some(({ flags }) => flags.includes('O'))).toBe(false);
    }, 10_000);
    expect(await failureOf(firstOf(monitor, 'none'))).toBeInstanceOf(QueueFullError);
  });

  test('a missing permission and an unknown option are refused', async ({ connect }) => {
    const redis = connect(address.url);
    await redis.aclSetUser('reader', 'on', '>pw', '+@read');
    const reader = connect(address.url, { username: 'reader', password: 'pw' });
    expect(await failureOf(reader.monitor())).toMatchObject({ code: 'NOPERM' });
    await expect(redis.monitor({ max: 1 } as never)).rejects.toThrow(/max/);
  });
});

test('on a cluster it reports the commands of every primary, once', async () => {
  const { urls, close } = await startCluster({ shards: 3, replicas: 1 });
  const redis = createCluster(urls);
  onTestFinished(() => redis.close().then(close));
  const monitor = await redis.monitor();
  const keys = times(30, (index) => `key:${index}`);
  await Promise.all(keys.map((key) => redis.incr(key)));
  const seen = await firstOf(monitor, 'INCR', keys.length);
  expect(seen.map(({ args }) => args[1]).sort()).toEqual(keys.sort());
  expect(new Set(seen.map(({ server }) => server)).size).toBe(3);
});
