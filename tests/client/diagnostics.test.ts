import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { describe, expect, onTestFinished } from 'vitest';
import { failureOf, freshKeys } from '../support/clients';
import { test } from '../support/fault-fixtures';
import { FaultProxy } from '../support/fault-proxy';
import { targets, useServer } from '../support/targets';

function listen(name: string): unknown[] {
  const events: unknown[] = [];
  const collect = (event: unknown) => events.push(event);
  subscribe(`pipewatch:${name}`, collect);
  onTestFinished(() => void unsubscribe(`pipewatch:${name}`, collect));
  return events;
}

describe.each(targets)('diagnostics on $name', (target) => {
  const address = useServer(target);
  const duration = expect.any(Number);

  test('each command is published with its outcome, and without keys or values', async ({ connect }) => {
    const [redis, events, [key]] = [connect(address.url), listen('command'), freshKeys()];
    await redis.set(key, 'private');
    const error = await failureOf(redis.incr(key));
    await redis.watch(key, (tx) => tx.get(key));
    expect(events).toEqual([
      { command: 'SET', duration },
      { command: 'INCR', duration, error },
      { command: 'GET', duration },
    ]);
  });

  test('a batch is one event, with arguments only on request', async ({ connect }) => {
    const [events, commands, [key]] = [listen('batch'), listen('command'), freshKeys()];
    await connect(address.url).pipeline().incr(key).get(key).exec();
    await connect(address.url, { traceArguments: true }).watch(key, (tx) => tx.multi().set(key, 'shown'));
    expect(events).toEqual([
      { atomic: false, commands: [{ command: 'INCR' }, { command: 'GET' }], duration },
      { atomic: true, commands: [{ command: 'SET', args: [key, 'shown'] }], duration },
    ]);
    expect(commands).toEqual([]);
  });

  test('retries and connections are published', async ({ connect, own }) => {
    const proxy = own(await FaultProxy.start(address));
    const [redis, retries, connections, [key]] = [
      connect(proxy.url),
      listen('retry'),
      listen('connection'),
      freshKeys(),
    ];
    void proxy.cutAtCommand('GET', 'after');
    await redis.get(key);
    await redis.watch(key, async (tx) => {
      if ((await tx.get(key)) === null) await redis.incr(key);
      return tx.multi().incr(key);
    });
    await redis.close();
    expect(retries).toEqual([
      { reason: 'connection', attempt: 1 },
      { reason: 'conflict', attempt: 1 },
    ]);
    const states = ['ready', 'closed', 'ready', 'ready', 'closed', 'closed'];
    expect(connections).toMatchObject(states.map((state) => ({ state, address: `127.0.0.1:${proxy.port}` })));
  });
});
