import { createClient } from '@pipewatch/client';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { hasRedisBinary, startRedisProcess } from '../support/targets';

async function start(protocol: 2 | 3, ...config: string[]) {
  const server = await startRedisProcess({ config });
  const client = createClient(server.url, { protocol, keyPrefix: 'p:' });
  onTestFinished(() => client.close().finally(() => server.close()));
  return { port: server.port, client };
}

describe.skipIf(!hasRedisBinary).each([2, 3] as const)('two servers on RESP%i', (protocol) => {
  test('role describes each end of replication', async () => {
    const primary = await start(protocol, 'repl-diskless-sync-delay 0');
    const replica = await start(protocol, `replicaof 127.0.0.1 ${primary.port}`);
    const [host, offset] = ['127.0.0.1', expect.any(Number)];
    await vi.waitFor(async () => {
      expect(await primary.client.role()).toEqual({
        role: 'master',
        offset,
        replicas: [{ host, port: replica.port, offset }],
      });
      expect(await replica.client.role()).toEqual({
        role: 'slave',
        host,
        port: primary.port,
        state: 'connected',
        offset,
      });
    }, 20_000);
  });

  test('migrate moves keys with their prefix', async () => {
    const [from, to] = await Promise.all([start(protocol), start(protocol)]);
    await from.client.mset({ a: 1, b: 2 });
    expect(await from.client.migrate('127.0.0.1', to.port, '', 0, 5000, 'KEYS', ['a', 'b'])).toBe('OK');
    expect(await to.client.mget('a', 'b')).toEqual(['1', '2']);
  });
});
