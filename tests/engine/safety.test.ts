import { startEngine } from '@pipewatch/engine';
import { describe, expect, test } from 'vitest';
import { encodeRequest } from '../support/raw-connection';
import { block, open, start } from './support';

const MB = 1024 * 1024;

describe('listening', () => {
  test('is on loopback by default, and close cuts clients and frees the port', async () => {
    const { engine, client } = await start();
    expect(engine.url).toBe(`redis://127.0.0.1:${engine.port}`);
    await block(client, 'BLPOP list 0');
    await Promise.all([engine.close(), engine.close(), client.closed]);
    await (await startEngine({ port: engine.port })).close();
  });

  test('beyond loopback is refused without a password', async () => {
    await expect(startEngine({ host: '0.0.0.0' })).rejects.toThrow(/Give it a password/);
  });

  test('beyond loopback, the password cannot be removed later', async () => {
    const { state, client } = await start({ password: 'secret' });
    state.exposed = true;
    await client.call('AUTH', 'secret');
    expect((await client.call('CONFIG', 'SET', 'requirepass', '')).error).toMatch(/a password is required/);
  });

  test('on a taken or impossible port fails clearly', async () => {
    const { engine } = await start();
    await expect(startEngine({ port: engine.port })).rejects.toThrow(/EADDRINUSE/);
    await expect(startEngine({ port: 70_000 })).rejects.toThrow(/from 0 to 65535/);
  });
});

describe('with a password', () => {
  test('nothing runs before AUTH, or after RESET', async () => {
    const { client } = await start({ password: 'pässword' });
    const refused = { error: 'NOAUTH Authentication required.' };
    expect(await client.call('GET', 'k')).toEqual(refused);
    expect((await client.call('HELLO', 3)).error).toMatch(/^NOAUTH/);
    expect((await client.call('AUTH', 'wrong')).error).toMatch(/^WRONGPASS/);
    expect(await client.call('AUTH', Buffer.from('pässword').toString('latin1'))).toBe('OK');
    expect(await client.call('GET', 'k')).toBeNull();
    await client.call('RESET');
    expect(await client.call('GET', 'k')).toEqual(refused);
  });

  test.each(['*11\r\n', '*1\r\n$16385\r\n'])('a stranger may not announce %j', async (bytes) => {
    const { client } = await start({ password: 'secret' });
    client.writeBytes(bytes);
    expect((await client.read()).error).toMatch(/unauthenticated/);
    await client.closed;
  });
});

describe('a bad client loses only its own connection', () => {
  test.each([
    ['invalid multibulk length', '*9000000\r\n'],
    ['invalid bulk length', '*1\r\n$600000000\r\n'],
    ["expected '$', got 'x'", '*1\r\nx\r\n'],
    ['unbalanced quotes in request', 'GET "key\r\n'],
    ['too big inline request', 'x'.repeat(65_537)],
  ])('%s', async (reason, bytes) => {
    const { engine, client } = await start();
    const bad = await open(engine);
    bad.writeBytes(`INCR n\r\n${bytes}`);
    expect([await bad.read(), await bad.read()]).toEqual([1, { error: `ERR Protocol error: ${reason}` }]);
    await bad.closed;
    expect(await client.call('GET', 'n')).toBe('1');
  });

  test('an HTTP request, whose body does not run', async () => {
    const { engine, client } = await start();
    const browser = await open(engine);
    browser.writeBytes('POST / HTTP/1.1\r\nHost: localhost\r\n\r\nSET k v\r\n');
    await browser.closed;
    expect(await client.call('DBSIZE')).toBe(0);
  });

  test.each(['BLPOP list 0', 'MULTI'])('too much input held behind %s', async (request) => {
    const { engine, client } = await start();
    await client.call('CONFIG', 'SET', 'client-query-buffer-limit', '1mb');
    const bad = await open(engine);
    bad.writeBytes(`${request}\r\n${encodeRequest(['SET', 'k', 'v'.repeat(1000)]).repeat(2000)}`);
    await bad.closed;
    expect(await client.call('DBSIZE')).toBe(0);
  });

  test('too much input, after the replies to what was taken', async () => {
    const { client } = await start();
    await client.call('CONFIG', 'SET', 'client-query-buffer-limit', '1mb');
    await client.call('MULTI');
    client.writeBytes(encodeRequest(['SADD', 'set', ...'x'.repeat(50_000)]));
    expect(await client.read()).toBe('QUEUED');
    await client.closed;
  });

  test('a tracking client that does not read its invalidations', async () => {
    const { state, engine, client } = await start();
    const bad = await open(engine, 3);
    await bad.call('CLIENT', 'TRACKING', 'ON', 'BCAST');
    bad.socket.pause();
    let sent = 0;
    for (; sent < 120 && state.clients.size === 2; sent++) await client.call('INCR', 'k'.repeat(MB));
    expect(sent).toBeGreaterThanOrEqual(64);
    expect(sent).toBeLessThan(120);
  });

  test('a subscriber that does not read', async () => {
    const { engine, client } = await start();
    const bad = await open(engine);
    await bad.call('SUBSCRIBE', 'news');
    bad.socket.pause();
    let sent = 0;
    while (sent < 100 && (await client.call('PUBLISH', 'news', 'x'.repeat(MB))) === 1) sent++;
    expect(sent).toBeGreaterThanOrEqual(32);
    expect(sent).toBeLessThan(100);
  });

  test('one client too many', async () => {
    const { engine, client } = await start();
    await client.call('CONFIG', 'SET', 'maxclients', 1);
    expect(await (await open(engine)).read()).toEqual({ error: 'ERR max number of clients reached' });
    expect(await client.call('PING')).toBe('PONG');
  });
});

test('a client that does not read its replies is made to wait, and loses none', async () => {
  const { engine, client } = await start();
  await client.call('SET', 'big', 'x'.repeat(MB));
  const slow = await open(engine);
  slow.socket.pause();
  slow.writeBytes('INCR n\r\nGET big\r\n'.repeat(80));
  await expect.poll(() => client.call('GET', 'n')).not.toBeNull();
  expect(Number(await client.call('GET', 'n'))).toBeLessThan(80);
  slow.socket.resume();
  for (let n = 1; n <= 80; n++) expect([await slow.read(), (await slow.read()).length]).toEqual([n, MB]);
});

test.each([
  ['QUIT', ['OK']],
  ['SHUTDOWN', []],
  ['CLIENT KILL SKIPME no', [1]],
])('replies that wait for the end of the turn leave before %s closes', async (request, last) => {
  const { client } = await start();
  client.writeBytes(`INCR n\r\nINCR n\r\n${request}\r\n`);
  for (const expected of [1, 2, ...last]) expect(await client.read()).toBe(expected);
  await client.closed;
});

test('requests behind the first DIGEST keep their order, even if the client has hung up', async () => {
  const { client } = await start();
  client.socket.end('SET k a\r\nDIGEST k\r\nAPPEND k b\r\n');
  expect([await client.read(), await client.read(), await client.read()]).toEqual([
    'OK',
    'e6c632b61e964e1f',
    2,
  ]);
  await client.closed;
});

test('a command with 300,000 arguments works', async () => {
  const { client } = await start();
  client.writeBytes(encodeRequest(['SADD', 'set', ...Array(300_000).keys()]));
  expect(await client.read()).toBe(300_000);
  expect(await client.call('SUNIONSTORE', 'copy', 'set')).toBe(300_000);
});

test.each(['REPLICAOF no one', 'MEMORY DOCTOR', 'CONFIG SET appendonly yes', 'SRANDMEMBER set -9000000000'])(
  'what the engine cannot do is an error: %s',
  async (request) => {
    const { client } = await start();
    await client.call('SADD', 'set', 'a');
    expect((await client.call(...request.split(' '))).error).toMatch(
      /^ERR (unknown|CONFIG SET failed|value is out)/,
    );
  },
);
