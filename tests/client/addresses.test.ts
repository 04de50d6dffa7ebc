import { readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { createClient } from '@pipewatch/client';
import { afterAll, beforeAll, describe, expect, vi } from 'vitest';
import { type SelfSigned, selfSignedCertificate } from '../support/certificate';
import { times } from '../support/clients';
import { nextEvent, test } from '../support/fault-fixtures';
import { FaultProxy } from '../support/fault-proxy';
import { freePort, type RedisProcess } from '../support/redis-process';
import { hasRedisBinary, startRedisProcess, targets, useServer } from '../support/targets';

const PASSWORD = 'a/b+c=@d';
const hasIpv6 = Object.values(networkInterfaces()).some((list) =>
  list?.some(({ address }) => address === '::1'),
);

describe.each(targets)('on $name', (target) => {
  const address = useServer(target);

  test('db and name hold for commands, transactions and blocking calls', async ({ connect }) => {
    const redis = connect(`${address.url}/5`, { name: 'checkout' });
    await redis.watch('list', (tx) => tx.multi().rpush('list', ['a', 'b']));
    expect(await redis.blpop('list', 1)).toMatchObject({ value: 'a' });
    expect([await redis.llen('list'), await connect(address.url).llen('list')]).toEqual([1, 0]);
    expect((await redis.call<string>('CLIENT', 'LIST')).match(/name=checkout .* db=5 /g)).toHaveLength(3);
  });

  test('a database that does not exist fails the call, which never runs on another', async ({ connect }) => {
    await expect(connect(address.url, { db: 99 }).set('stray', 1)).rejects.toThrow(/out of range/);
    expect(await connect(address.url).exists('stray')).toBe(0);
  });

  test('nothing connects before the first call, and REDIS_URL is the default', async ({ own }) => {
    const proxy = own(await FaultProxy.start(address));
    own({ close: vi.unstubAllEnvs });
    vi.stubEnv('REDIS_URL', proxy.url);
    own(createClient());
    expect(await own(createClient()).ping()).toBe('PONG');
    expect(proxy.accepted).toBe(1);
  });

  test.for([2, 3] as const)('protocol %i is spoken when asked for', async (protocol, { own, connect }) => {
    const proxy = own(await FaultProxy.start(address));
    const traffic = proxy.record();
    expect(await connect(proxy.url, { protocol }).get('missing')).toBeNull();
    expect(String(traffic.chunks.at(-1)?.bytes)).toBe(protocol === 2 ? '$-1\r\n' : '_\r\n');
  });
});

describe.runIf(hasRedisBinary)('real Redis on TCP, TLS and a Unix socket', () => {
  let certificate: SelfSigned;
  let redis: RedisProcess;
  let tlsPort: number;
  const tlsUrl = (host = 'localhost') => `rediss://:${PASSWORD}@${host}:${tlsPort}`;

  beforeAll(async () => {
    certificate = selfSignedCertificate();
    tlsPort = await freePort();
    redis = await startRedisProcess({
      config: [
        `requirepass "${PASSWORD}"`,
        `bind 127.0.0.1${hasIpv6 ? ' ::1' : ''}`,
        'unixsocket redis.sock',
        `tls-port ${tlsPort}`,
        `tls-cert-file ${certificate.certFile}`,
        `tls-key-file ${certificate.keyFile}`,
        `tls-ca-cert-file ${certificate.certFile}`,
        'tls-auth-clients optional',
      ],
    });
  });
  afterAll(async () => {
    await redis?.close();
    certificate?.remove();
  });

  test.for([
    'redis://:RAW@127.0.0.1:PORT',
    'redis://default:ENCODED@localhost:PORT/',
    'REDIS://:RAW@LOCALHOST:PORT/1\n',
    'valkey://RAW@127.0.0.1:PORT',
    '127.0.0.1:PORT?password=ENCODED',
    'redis://:RAW@[::1]:PORT',
    'unix://:ENCODED@SOCKET?db=2',
    'SOCKET?password=RAW',
  ])('%j connects', async (form, { connect, skip }) => {
    skip(form.includes('::1') && !hasIpv6, 'This machine has no IPv6 loopback.');
    const parts: Record<string, string> = {
      RAW: PASSWORD,
      ENCODED: encodeURIComponent(PASSWORD),
      PORT: `${redis.port}`,
      SOCKET: join(redis.dir, 'redis.sock'),
    };
    const url = form.replace(/RAW|ENCODED|PORT|SOCKET/g, (name) => parts[name] as string);
    expect(await connect(url).ping()).toBe('PONG');
  });

  test('a socket file that is not there is named', async ({ connect }) => {
    const failing = connect(join(redis.dir, 'absent.sock')).ping();
    await expect(failing).rejects.toThrow(/absent\.sock.*ENOENT/);
    expect(await failing.catch(inspect)).toMatch(/^ConnectionError: /);
  });

  test.for(['localhost', '127.0.0.1'])('TLS to %s carries every kind of call', async (host, { connect }) => {
    const secure = connect(tlsUrl(host), { tls: { ca: certificate.ca }, keyPrefix: host });
    const large = Buffer.from(times(3_000_000, (i) => i % 251));
    const messages = (await secure.subscribe(host))[Symbol.asyncIterator]();
    const popped = secure.blpop('list', 0);
    await secure.watch('blob', (tx) =>
      tx.multi().set('blob', large).rpush('list', 'job').publish(host, 'hi'),
    );
    const [blob, ...counts] = await Promise.all([
      secure.with({ binary: true }).get('blob'),
      ...times(20_000, () => secure.incr('count')),
    ]);
    expect(blob?.equals(large)).toBe(true);
    expect(counts).toEqual(times(20_000, (i) => i + 1));
    expect([await popped, await messages.next()]).toMatchObject([
      { value: 'job' },
      { value: { message: 'hi' } },
    ]);
  });

  test('TLS with a client certificate reconnects', async ({ connect, own }) => {
    const proxy = own(await FaultProxy.start({ port: tlsPort }));
    const tls = { ca: certificate.ca, cert: certificate.ca, key: readFileSync(certificate.keyFile) };
    const secure = await connect(proxy.url, { tls, password: PASSWORD }).connect();
    await Promise.all([nextEvent(secure, 'ready'), proxy.cutAll()]);
    expect(await secure.ping()).toBe('PONG');
  });

  test('a certificate that is not trusted, or is for another name, is refused', async ({ connect }) => {
    await expect(connect(tlsUrl()).ping()).rejects.toThrow(/self-signed certificate/);
    const tls = { ca: certificate.ca, servername: 'other.example' };
    await expect(connect(tlsUrl(), { tls }).ping()).rejects.toThrow(/does not match/);
  });

  test('a mismatch about TLS names the other scheme', async ({ connect }) => {
    await expect(connect(`redis://127.0.0.1:${tlsPort}`).ping()).rejects.toThrow('rediss://');
    const toPlainPort = connect(`rediss://127.0.0.1:${redis.port}`, { connectTimeout: 300 });
    await expect(toPlainPort.ping()).rejects.toThrow('redis://');
  });
});
