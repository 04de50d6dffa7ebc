import { createClient } from '@pipewatch/client';
import { startEngine } from '@pipewatch/engine';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { block, freshFolder, open, run } from './support';

describe.each(['in memory', 'with a folder'])('an engine %s', (kind) => {
  async function setUp(options = {}) {
    const engine = await startEngine({ ...options, ...(kind === 'in memory' ? {} : { dir: freshFolder() }) });
    onTestFinished(() => engine.close());
    return { engine, client: await open(engine), other: await open(engine) };
  }

  describe('clock', () => {
    test('when manual, drives expiry, TIME, stream ids and blocking timeouts', async () => {
      const { engine, client, other } = await setUp({ clock: 'manual' });
      engine.clock.freeze(new Date('2001-09-09T01:46:40Z'));
      await run(client, 'SET key v EX 60');
      const blocked = engine.next('BLPOP');
      const popped = other.call('BLPOP', 'list', 3600);
      await blocked;

      engine.clock.advance(60_000);
      expect(await run(client, 'PTTL key', 'TIME')).toEqual([0, ['1000000060', '0']]);
      engine.clock.advance(1);
      expect(await run(client, 'DBSIZE', 'XADD s * f v')).toEqual([0, '1000000060001-0']);
      engine.clock.advance(3_540_000);
      expect(await popped).toBeNull();
    });

    test('fires what falls due in order', async () => {
      const { engine, client, other } = await setUp({ clock: 'manual' });
      await run(client, 'CONFIG SET notify-keyspace-events Ex', 'SET late v PX 900');
      await run(client, 'SELECT 1', 'SET early v PX 100');
      await other.call('PSUBSCRIBE', '*');
      engine.clock.advance(1000);
      expect([(await other.read())[3], (await other.read())[3]]).toEqual(['early', 'late']);
    });

    test('when running, jumps ahead and runs on', async () => {
      const { engine, client } = await setUp();
      await run(client, 'SET key v EX 3600');
      await block(client, 'BLPOP list 7200.05');
      engine.clock.advance(7_200_000);
      expect(await client.read()).toBeNull();
      expect(await client.call('DBSIZE')).toBe(0);
      expect(engine.clock.now() - Date.now()).toBeGreaterThan(7_199_000);
    });

    test('when running, gives TIME its microseconds', async () => {
      const { client } = await setUp();
      // In one write, as the first reading of each millisecond may have no microseconds.
      client.writeBytes('TIME\r\n'.repeat(50));
      const readings = await Promise.all(Array.from({ length: 50 }, () => client.read()));
      expect(readings.some(([, microseconds]) => microseconds % 1000 > 0)).toBe(true);
    });

    test('going back revives no key, even one whose timer has not had its turn', async () => {
      const { engine, client } = await setUp();
      await run(client, 'SET key v PX 50');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60);
      engine.clock.freeze(0);
      expect(await client.call('GET', 'key')).toBeNull();
    });

    test('stands still until unfrozen', async () => {
      const { engine, client, other } = await setUp();
      engine.clock.freeze();
      await run(client, 'SET key v PX 1');
      await block(client, 'BLPOP list 0.001');
      const frozenAt = Date.now();
      while (Date.now() < frozenAt + 10) expect(await other.call('PTTL', 'key')).toBe(1);
      engine.clock.unfreeze();
      expect(await client.read()).toBeNull();
    });
  });

  describe('faults', () => {
    test('cut closes before the command, and earlier replies arrive', async () => {
      const { engine, client, other } = await setUp();
      engine.faults.cut('INCR b');
      client.writeBytes('INCR a\r\nINCR b\r\nINCR c\r\n');
      expect(await client.read()).toBe(1);
      await expect(client.read()).rejects.toThrow(/closed/);
      expect(await other.call('KEYS', '*')).toEqual(['a']);
    });

    test('loseReply applies the command once, as a client then reports', async () => {
      const { engine } = await setUp();
      const redis = createClient(engine.url);
      onTestFinished(() => redis.close());
      const fault = engine.faults.loseReply('exec');
      await expect(redis.multi().incr('n').exec()).rejects.toMatchObject({ applied: 'unknown' });
      expect([await redis.get('n'), fault.hits]).toEqual(['1', 1]);
    });

    test('loseReply waits for a blocked command to be served', async () => {
      const { engine, client, other } = await setUp();
      engine.faults.loseReply('BLPOP');
      await block(client, 'BLPOP list 0');
      expect(await run(other, 'RPUSH list a', 'LLEN list')).toEqual([1, 0]);
      await expect(client.read()).rejects.toThrow(/closed/);
    });

    test('delay applies at once and replies late, in order, while others are served', async () => {
      const { engine, client, other } = await setUp({ clock: 'manual' });
      engine.faults.delay('INCR', 500);
      const ran = engine.next('INCR');
      const replies = [];
      const both = Promise.all([1, 2].map(async () => replies.push(await client.call('INCR', 'n'))));
      await ran;
      engine.clock.advance(499);
      expect([await run(other, 'GET n', 'GET n'), replies]).toEqual([['1', '1'], []]);
      engine.clock.advance(1);
      await both;
      expect(replies).toEqual([1, 2]);
    });

    test('delay does not hold back the replies that come before it', async () => {
      const { engine, client } = await setUp({ clock: 'manual' });
      engine.faults.delay('INCR b', 500);
      client.writeBytes('INCR a\r\nINCR b\r\nINCR a\r\n');
      expect(await client.read()).toBe(1);
      engine.clock.advance(500);
      expect([await client.read(), await client.read()]).toEqual([1, 2]);
    });

    test('error answers in place of the command, and aborts its transaction', async () => {
      const { engine, client } = await setUp();
      engine.faults.error('SET', "READONLY You can't write");
      engine.faults.error('SET', 'two\r\nlines');
      expect(await run(client, 'SET k v', 'MULTI', 'INCR n', 'SET k v', 'EXEC', 'DBSIZE', 'SET k v')).toEqual(
        [
          { error: "READONLY You can't write" },
          'OK',
          'QUEUED',
          { error: 'ERR two  lines' },
          { error: expect.stringMatching(/^EXECABORT/) },
          0,
          'OK',
        ],
      );
    });

    test('disconnectAll closes every connection and keeps the data', async () => {
      const { engine, client, other } = await setUp();
      await run(client, 'SET k v');
      await run(other, 'PING');
      engine.faults.disconnectAll();
      await Promise.all([client.closed, other.closed]);
      expect(await run(await open(engine), 'GET k')).toEqual(['v']);
    });
  });

  describe('before', () => {
    test("lets a rival write between a transaction's read and its EXEC", async () => {
      const { engine, client, other } = await setUp();
      engine.before('EXEC', () => run(other, 'MULTI', 'SET stock 0', 'EXEC'));
      const replies = await run(client, 'WATCH stock', 'MULTI', 'DECR stock', 'EXEC', 'GET stock');
      expect(replies.slice(3)).toEqual([null, '0']);
    });

    test('keeps a pipeline in order, even if its client has hung up', async () => {
      const { engine, client, other } = await setUp();
      engine.before('RPUSH list b', () => run(other, 'RPUSH list rival'));
      client.socket.end('RPUSH list a\r\nRPUSH list b\r\nRPUSH list c\r\n');
      expect([await client.read(), await client.read(), await client.read()]).toEqual([1, 3, 4]);
      await client.closed;
    });

    test('combines with a fault on the same command', async () => {
      const { engine, client, other } = await setUp();
      engine.faults.loseReply('INCR');
      engine.before('INCR', () => run(other, 'SET n 10'));
      await expect(client.call('INCR', 'n')).rejects.toThrow(/closed/);
      expect(await other.call('GET', 'n')).toBe('11');
    });

    test('that throws fails its command and nothing else', async () => {
      const { engine, client } = await setUp();
      engine.before('SET', () => Promise.reject(new Error('oops')));
      expect(await run(client, 'SET k v', 'DBSIZE')).toEqual([
        { error: 'ERR the hook before SET threw Error: oops' },
        0,
      ]);
    });
  });

  test('reset leaves nothing of one test to the next, but its connections and scripts', async () => {
    const { engine, client, other } = await setUp({ clock: 'manual' });
    const [held, queueing, subscriber] = [await open(engine), await open(engine), await open(engine)];
    const began = engine.clock.now();
    const [sha] = await run(client, 'SCRIPT LOAD return', 'CONFIG SET maxclients 9', 'ACL SETUSER ann');
    await run(client, 'SELECT 3', 'SET k v');
    await run(queueing, 'MULTI', 'SET queued v');
    await run(subscriber, 'SUBSCRIBE news');
    await block(other, 'BLPOP list 0\r\nSET behind v');
    await new Promise((reached) => {
      engine.before('SET held', () => new Promise(() => reached(undefined)));
      held.send('SET', 'held', 'v');
    });
    engine.faults.cut('INFO', { times: Infinity });
    engine.clock.advance(5000);

    await engine.reset();

    expect([await other.read(), (await held.read()).error]).toEqual([
      null,
      expect.stringMatching(/was reset/),
    ]);
    expect((await queueing.call('EXEC')).error).toMatch(/^EXECABORT/);
    expect(await client.call('INFO', 'keyspace')).toBe('# Keyspace\r\n');
    expect(
      await run(client, `SCRIPT EXISTS ${sha}`, 'CONFIG GET maxclients', 'ACL USERS', 'PUBLISH news hi'),
    ).toEqual([[1], ['maxclients', '10000'], ['default'], 1]);
    expect(engine.clock.now()).toBe(began);
  });

  test('everything works under fake timers', async () => {
    vi.useFakeTimers({ now: 0 });
    onTestFinished(() => void vi.useRealTimers());
    const { engine, client, other } = await setUp();
    engine.before('INCR', () => run(other, 'SET n 1'));
    engine.faults.delay('INCR', 5);
    expect(await run(client, 'INCR n', 'BLPOP list 0.005')).toEqual([2, null]);
    await engine.reset();
    await engine.close();
  });
});

test('a rule goes by first words or by a function, so many times or until removed', async () => {
  await using engine = await startEngine();
  const client = await open(engine);
  const seen = [];
  const note = (label) => (command) => seen.push([label, command.args[0]].join(' '));
  engine.before(' get  Key ', note('words'), { times: 2 });
  engine.before(['GET', 'né e'], note('array'));
  engine.before('client setname', note('subcommand'));
  const rule = engine.before(({ clientName, db }) => clientName === 'ann' && db === 2, note('function'), {
    times: Infinity,
  });
  await run(client, 'GET key', 'GET Key', 'get Key', 'GET Key', 'CLIENT ID', 'CLIENT SETNAME ann');
  await client.call('GET', Buffer.from('né e').toString('latin1'));
  await run(client, 'SELECT 2', 'GET a', 'GET b');
  rule.remove();
  await run(client, 'GET c');
  expect(seen).toEqual([
    'words Key',
    'words Key',
    'subcommand SETNAME',
    'array né e',
    'function a',
    'function b',
  ]);
  expect(rule.hits).toBe(2);
});

test('a script is one command to a rule, and a monitor sees it before its own commands', async () => {
  await using engine = await startEngine();
  const [client, monitor] = [await open(engine), await open(engine)];
  const fault = engine.faults.cut('INCR');
  await run(monitor, 'MONITOR');
  expect([await client.call('EVAL', "return redis.call('INCR', 'n')", 0), fault.hits]).toEqual([1, 0]);
  expect(`${await monitor.read()} ${await monitor.read()}`).toMatch(/\] "EVAL".*lua\] "INCR"/);
});

test('mistakes are refused when they are made', async () => {
  const engine = await startEngine();
  expect(() => engine.faults.cut('EXCE')).toThrow('no command to match "EXCE"');
  expect(() => engine.faults.cut('GET', { times: 0 })).toThrow(/times must be/);
  expect(() => engine.faults.delay('GET', Number.NaN)).toThrow(/The delay must be/);
  expect(() => engine.clock.advance(-1)).toThrow(/The step must be/);
  expect(() => engine.clock.freeze(new Date('never'))).toThrow(/The time must be/);
  await expect(startEngine({ clock: 'fake' })).rejects.toThrow(/real or manual/);
  await engine.close();
  await expect(engine.reset()).rejects.toThrow(/closed/);
});

test('`await using` and SHUTDOWN each close the engine', async () => {
  async function connectInScope() {
    await using engine = await startEngine();
    return await open(engine);
  }
  await (await connectInScope()).closed;

  const engine = await startEngine();
  const client = await open(engine);
  for (const refused of await run(client, 'SHUTDOWN ABORT', 'SHUTDOWN LATER'))
    expect(refused.error).toMatch(/^ERR/);
  await expect(client.call('SHUTDOWN')).rejects.toThrow(/closed/);
  await engine.closed;
});
