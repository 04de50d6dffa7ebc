import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { inspect } from 'node:util';
import { defineScript } from '@pipewatch/client';
import { describe, expect } from 'vitest';
import { failureOf } from '../support/clients';
import { test } from '../support/fault-fixtures';
import { freePort } from '../support/redis-process';
import { startScriptedPeer } from '../support/scripted-peer';

const password = 'hunter2-sesame';
const everythingIn = (error: Error): string => inspect(error, { depth: null, showHidden: true });

/** Writes `piece` until the client hangs up, or 512 MB have gone. Gives how many bytes did. */
async function flood(socket: Socket, piece: string): Promise<number> {
  const bytes = Buffer.from(piece.repeat(65_536 / piece.length));
  while (!socket.destroyed && socket.bytesWritten < 2 ** 29) {
    await new Promise((resolve) => setImmediate(() => socket.write(bytes, resolve)));
  }
  return socket.bytesWritten;
}

describe('a wrong address', () => {
  test('with nothing on the port fails every kind of call, naming the cause', async ({ connect }) => {
    const port = await freePort();
    const redis = connect(`redis://:${password}@127.0.0.1:${port}`, { reconnectWait: 600_000 });
    const calls = [redis.get('a'), redis.watch('a', () => 1), redis.blpop('a', 0), redis.subscribe('a')];
    for (const error of await Promise.all(calls.map(failureOf))) {
      expect(error).toMatchObject({ name: 'ConnectionError', applied: 'no' });
      expect(error.message).toMatch(new RegExp(`127.0.0.1:${port}.*ECONNREFUSED.*Is Redis running`));
      expect(everythingIn(error)).not.toContain(password);
    }
  });

  test('with an HTTP server on the port says so', async ({ connect, own }) => {
    const http = own(createServer());
    await once(http.listen(0, '127.0.0.1'), 'listening');
    const url = `redis://:${password}@127.0.0.1:${(http.address() as AddressInfo).port}`;
    const error = await failureOf(connect(url).incr('a'));
    expect(error).toMatchObject({ applied: 'no', message: expect.stringContaining('HTTP server') });
    expect(everythingIn(error)).not.toContain(password);
  });

  test('whose server quotes AUTH back does not reveal the password', async ({ connect, own }) => {
    const quote = (args: string[]) => `-ERR unknown command '${args.join(' ').slice(0, 15)}'\r\n`;
    const peer = own(await startScriptedPeer(quote));
    const error = await failureOf(connect(peer.url, { password }).ping());
    expect(error.message).toMatch(/AUTH failed/);
    expect(everythingIn(error)).not.toContain(password.slice(0, 7));
  });

  test.for([
    ['cluster', 'createCluster'],
    ['sentinel', 'sentinel: {'],
  ])('of a %s node says what to use', async ([mode = '', advice], { connect, own }) => {
    const hello = `%1\r\n+mode\r\n+${mode}\r\n`;
    const peer = own(await startScriptedPeer(([name]) => (name === 'HELLO' ? hello : undefined)));
    await expect(connect(peer.url).ping()).rejects.toThrow(advice);
    expect(await connect(peer.url, { direct: true }).ping()).toBe('OK');
  });
});

describe('a reply that', () => {
  test.for([
    ['has an unknown type', '?what\r\n', /malformed/],
    ['has a bad length', '$abc\r\n', /malformed/],
    ['is longer than its header', '$1\r\nabc\r\n', /malformed/],
    ['is nested too deeply', '*1\r\n'.repeat(100_000), /nested more than/],
    ['promises a terabyte', '$1099511627776\r\n', /maxReplySize/],
    ['promises a billion elements', '*1000000000\r\n', /elements/],
  ] as const)('%s fails that call and that connection only', async ([, reply, message], { connect, own }) => {
    const peer = own(await startScriptedPeer(([, key]) => (key === 'bad' ? reply : undefined)));
    const redis = connect(peer.url);
    const [bad, innocent] = [failureOf(redis.get('bad')), redis.get('good')];
    expect(await bad).toMatchObject({ name: 'ProtocolError', message: expect.stringMatching(message) });
    expect(await innocent).toBe('OK');
    expect(await failureOf(redis.incr('bad'))).toMatchObject({ applied: 'unknown' });
    await expect(redis.watch('bad', () => 'unread')).rejects.toThrow(message);
    expect(peer.commands.filter(([, key]) => key === 'bad').map(([name]) => name)).toEqual([
      'GET',
      'INCR',
      'WATCH',
    ]);
  });

  test.for([
    ['a line', '+', 'x'],
    ['nested arrays', '', '*2\r\n'],
    ['long arrays', '*30000000\r\n', '*1000\r\n'],
  ])('never ends, as %s, is cut off early', async ([, start, piece = ''], { connect, own }) => {
    let flooded: Promise<number> | undefined;
    const peer = own(
      await startScriptedPeer(([name], socket) => {
        if (name !== 'GET') return undefined;
        flooded = flood(socket, piece);
        return start;
      }),
    );
    await expect(connect(peer.url).get('key')).rejects.toMatchObject({ name: 'ProtocolError' });
    expect(await flooded).toBeLessThan(64 * 1024 * 1024);
  });

  test('answers no command is never given to the next one', async ({ connect, own }) => {
    const peer = own(
      await startScriptedPeer(([, key]) => (key === 'twice' ? '+first\r\n+extra\r\n' : undefined)),
    );
    const redis = connect(peer.url);
    expect([await redis.get('twice'), await redis.get('next')]).toEqual(['first', 'OK']);
  });

  test('is no verdict on EXEC is not taken for a conflict or a success', async ({ connect, own }) => {
    const peer = own(await startScriptedPeer(() => undefined));
    const batch = connect(peer.url).multi().incr('a');
    await expect(batch.exec()).rejects.toMatchObject({ applied: 'unknown' });
  });
});

describe('a peer that', () => {
  test('hangs up on a certain read does not get it for ever', async ({ connect, own }) => {
    const peer = own(await startScriptedPeer(([name], socket) => void (name === 'GET' && socket.destroy())));
    await expect(connect(peer.url).get('key')).rejects.toMatchObject({
      name: 'ConnectionError',
      applied: 'no',
    });
    expect(peer.commands.filter(([name]) => name === 'GET')).toHaveLength(4);
  });

  test('answers NOSCRIPT even to the source does not get it for ever', async ({ connect, own }) => {
    const missing = '-NOSCRIPT No matching script.\r\n';
    const peer = own(await startScriptedPeer(([name]) => (name?.startsWith('EVAL') ? missing : undefined)));
    await expect(connect(peer.url).run(defineScript('return 1'))).rejects.toMatchObject({ code: 'NOSCRIPT' });
  });

  test('refuses WATCH with MOVED never gets EXEC', async ({ connect, own }) => {
    const peer = own(
      await startScriptedPeer(([name]) => (name === 'WATCH' ? '-MOVED 1 127.0.0.1:1\r\n' : undefined)),
    );
    const commit = connect(peer.url).watch('key', (tx) => tx.multi().incr('key'));
    await expect(commit).rejects.toMatchObject({ code: 'MOVED', applied: 'no' });
    expect(peer.commands.filter(([name]) => name === 'EXEC' || name === 'INCR')).toEqual([]);
  });
});
