import { Redis } from 'ioredis';
import { createClient } from 'redis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { encodeRequest } from '../support/raw-connection';
import { targets, useServer } from '../support/targets';
import { block, open, openEmptied } from './support';

const numbered = (prefix, count) => Array.from({ length: count }, (_, i) => `${prefix}${i}`);

// What the differential test cannot judge: chance, large collections and exchanges of several replies.
describe.each(targets)('on $name', (target) => {
  const server = useServer(target);

  const fresh = (context, protocol) => openEmptied(context, server, protocol);

  test.for([
    ['SCAN', (name) => ['SET', name, 1], ['DEL']],
    ['SSCAN c', (name) => ['SADD', 'c', name], ['SREM', 'c']],
    ['HSCAN c', (name) => ['HSET', 'c', name, 1], ['HDEL', 'c']],
    ['ZSCAN c', (name) => ['ZADD', 'c', 1, name], ['ZREM', 'c']],
  ])('%s returns every lasting element while others come and go', async ([scan, add, remove], context) => {
    const client = await fresh(context);
    const [lasting, passing] = [numbered('lasting', 400), numbered('passing', 400)];
    await Promise.all(
      lasting.flatMap((name, i) => [client.call(...add(passing[i])), client.call(...add(name))]),
    );
    const seen = new Set();
    let calls = 0;
    let cursor = '0';
    do {
      const [next, found] = await client.call(...scan.split(' '), cursor, 'COUNT', 20);
      for (const name of found) seen.add(name);
      cursor = next;
      await client.call(...remove, 'none', ...passing.splice(0, 15));
      await client.call(...add(`late${calls++}`));
    } while (cursor !== '0');
    expect(calls).toBeGreaterThan(10);
    expect(lasting.filter((name) => !seen.has(name))).toEqual([]);
  });

  test('random picks are members, distinct when asked, and reach every member', async (context) => {
    const client = await fresh(context);
    const members = numbered('m', 20);
    await client.call('SADD', 'set', ...members);
    expect(new Set(await client.call('SRANDMEMBER', 'set', -2000))).toEqual(new Set(members));
    expect(new Set(await client.call('SRANDMEMBER', 'set', 15)).size).toBe(15);
    const popped = [await client.call('SPOP', 'set'), ...(await client.call('SPOP', 'set', 7))];
    expect([...popped, ...(await client.call('SMEMBERS', 'set'))].sort()).toEqual(members.sort());
  });

  test('a large sorted set keeps its order and ranks through updates', async (context) => {
    const client = await fresh(context);
    const scores = new Map();
    const replies = Array.from({ length: 6000 }, (_, i) => {
      const member = `m${(i * 7919) % 1500}`;
      if (i % 7 === 0) return scores.delete(member) && client.call('ZREM', 'z', member);
      scores.set(member, (i * 31) % 97);
      return client.call('ZADD', 'z', scores.get(member), member);
    });
    await Promise.all(replies);
    const order = [...scores.keys()].sort().sort((a, b) => scores.get(a) - scores.get(b));
    expect(await client.call('ZRANGE', 'z', 0, -1)).toEqual(order);
    expect(await Promise.all(order.map((member) => client.call('ZRANK', 'z', member)))).toEqual([
      ...order.keys(),
    ]);
  });

  test('blocked clients are served in order of arrival, skipping one that left', async (context) => {
    const client = await fresh(context);
    const waiters = [await open(server), await open(server), await open(server)];
    const id = await waiters[0].call('CLIENT', 'ID');
    for (const waiter of waiters) await block(waiter, 'BLPOP list 0');
    await waiters[0].close();
    await expect.poll(() => client.call('CLIENT', 'LIST', 'ID', id)).toBe('');
    await client.call('RPUSH', 'list', 'a', 'b', 'c');
    expect([await waiters[1].read(), await waiters[2].read()]).toEqual([
      ['list', 'a'],
      ['list', 'b'],
    ]);
  });

  test('a message to oneself follows the reply to PUBLISH', async (context) => {
    const client = await fresh(context, 3);
    await client.call('SUBSCRIBE', 'news');
    expect(await client.call('PUBLISH', 'news', 'hi')).toBe(1);
    expect((await client.readFrame()).type).toBe('>');
  });

  test('MONITOR shows commands quoted, and hides passwords', async (context) => {
    const client = await fresh(context);
    const monitor = await open(server);
    await monitor.call('MONITOR');
    await client.call('SET', 'a "b"', '\n\xff');
    await client.call('AUTH', 'default', 'secret');
    expect(await monitor.read()).toMatch(/^\d+\.\d{6} \[0 [\d.]+:\d+\] "SET" "a \\"b\\"" "\\n\\xff"$/);
    expect(await monitor.read()).toMatch(/\] "AUTH" "\(redacted\)" "\(redacted\)"$/);
  });

  test('inline commands take quotes, escapes and bare line feeds', async (context) => {
    const client = await fresh(context);
    client.writeBytes(`\r\n  rpush list a"b c" "\\x41\\n" 'it\\'s' ""\n`);
    expect(await client.read()).toBe(4);
    expect(await client.call('LRANGE', 'list', 0, -1)).toEqual(['ab c', 'A\n', "it's", '']);
  });

  test('CLIENT REPLY silences replies, and QUIT ignores what follows it', async (context) => {
    const client = await fresh(context);
    const requests = [
      'CLIENT REPLY SKIP',
      'INCR n',
      'INCR n',
      'CLIENT REPLY OFF',
      'INCR n',
      'CLIENT REPLY ON',
      'QUIT',
      'INCR n',
    ];
    client.writeBytes(requests.map((request) => encodeRequest(request.split(' '))).join(''));
    expect([await client.read(), await client.read(), await client.read()]).toEqual([2, 'OK', 'OK']);
    await client.closed;
    expect(await (await open(server)).call('GET', 'n')).toBe('3');
  });

  test('CLIENT REPLY OFF still confirms subscriptions', async (context) => {
    const client = await fresh(context, 3);
    client.send('CLIENT', 'REPLY', 'OFF');
    expect(await client.call('SUBSCRIBE', 'news')).toEqual(['subscribe', 'news', 1]);
  });

  test('during a pause an expired key reads as missing, and is removed afterwards', async (context) => {
    const client = await fresh(context);
    client.writeBytes('MULTI\r\nSET k v PX 1\r\nCLIENT PAUSE 60000 WRITE\r\nEXEC\r\n');
    for (let i = 0; i < 4; i++) await client.read();
    await expect.poll(() => client.call('GET', 'k')).toBe(null);
    const sizeWhilePaused = await client.call('DBSIZE');
    await client.call('CLIENT', 'UNPAUSE');
    expect(sizeWhilePaused).toBe(1);
    await expect.poll(() => client.call('DBSIZE')).toBe(0);
  });

  test('a push and the pop or move that it serves count as two changes', async (context) => {
    const client = await fresh(context);
    const changes = async () =>
      Number(/since_last_save:(\d+)/.exec(await client.call('INFO', 'persistence'))[1]);
    for (const request of ['BLPOP list 0', 'BLMOVE list other LEFT LEFT 0']) {
      const before = await changes();
      await block(await open(server), request);
      await client.call('LPUSH', 'list', 'a');
      expect(await changes()).toBe(before + 2);
    }
  });

  test('a list keeps its order as it grows, shrinks and is edited at both ends', async (context) => {
    const client = await fresh(context);
    const model = [];
    for (let i = 0; i < 3000; i++) {
      const at = (i * 7919) % (model.length || 1);
      const step = model.length < 2 ? 0 : (i * i + (i >> 2)) % (i % 1000 < 600 ? 5 : 12);
      if (step === 0) client.send('LPUSH', 'list', model.unshift(`${i}`) && i);
      else if (step === 1) client.send('RPUSH', 'list', model.push(`${i}`) && i);
      else if (step === 2)
        client.send('LINSERT', 'list', 'BEFORE', model[at], model.splice(at, 0, `${i}`) && i);
      else if (step === 3) client.send('LSET', 'list', at, model.splice(at, 1, `${i}`) && i);
      else client.send(i % 2 ? model.pop() && 'RPOP' : model.shift() && 'LPOP', 'list');
    }
    for (let i = 0; i < 3000; i++) await client.read();
    expect(await client.call('LRANGE', 'list', 0, -1)).toEqual(model);
  });

  test('a score halfway between two doubles is spelt by the one that is stored', async (context) => {
    const client = await fresh(context);
    await client.call('ZADD', 'z', '-6.75e21', 'a', '1e23', 'b', '1e22', 'c');
    expect(await client.call('ZMSCORE', 'z', 'a', 'b', 'c')).toEqual([
      '-6750000000000001000000',
      '99999999999999990000000',
      '1e+22',
    ]);
  });

  test('CLIENT KILL closes the chosen connection only', async (context) => {
    const client = await fresh(context);
    const victim = await open(server);
    expect(await client.call('CLIENT', 'KILL', 'ID', await victim.call('CLIENT', 'ID'))).toBe(1);
    await victim.closed;
    expect(await client.call('PING')).toBe('PONG');
  });

  test('ioredis and node-redis connect and run transactions', async (context) => {
    await fresh(context);
    const io = new Redis(server.url);
    const node = await createClient({ url: server.url }).connect();
    onTestFinished(() => {
      io.disconnect();
      node.destroy();
    });
    expect(await io.multi().incr('n').hset('h', 'é', 'ü').exec()).toEqual([
      [null, 1],
      [null, 1],
    ]);
    expect(await node.multi().incr('n').hGet('h', 'é').exec()).toEqual([2, 'ü']);
  });
});
