import { execFileSync, spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { encodeRequest } from '../support/raw-connection';
import { block, freshFolder, open, run, spawnEngine, start } from './support';

const KILLS = Number(process.env.ENGINE_KILLS ?? 4);
const WORKERS = 8;
const ACCOUNTS = Array.from({ length: 5 }, (_, i) => `account:${i}`);

test(`${KILLS} SIGKILLs under transactional load lose no acknowledged write and leave no half transaction`, {
  timeout: 60_000 + KILLS * 10_000,
}, async ({ annotate }) => {
  const dir = freshFolder();
  const acknowledged = Array(WORKERS).fill(0);
  let compactions = 0;

  async function work(client, id, onCommit) {
    for (;;) {
      const n = acknowledged[id] + 1;
      const requests = [
        ['MULTI'],
        ['DECRBY', ACCOUNTS[n % 5], n],
        ['SET', `padding:${id}`, 'x'.repeat(n % 50 === 0 ? 400_000 : 10)],
        ['XADD', `ledger:${id}`, 'MAXLEN', 50, `${n}-0`, 'amount', n],
        ['INCR', `count:${id}`],
        ['INCRBY', ACCOUNTS[(n + 1 + (id % 4)) % 5], n],
        ['EXEC'],
      ];
      client.writeBytes(requests.map(encodeRequest).join(''));
      const replies = await Promise.all(requests.map(() => client.read())).catch(() => undefined);
      if (!replies) return;
      expect(replies.at(-1)[3]).toBe(n);
      acknowledged[id] = n;
      onCommit();
    }
  }

  for (let kills = 0; ; kills++) {
    const engine = spawnEngine(['--port', '0', '--dir', dir]);
    const server = await engine.ready();
    const auditor = await open(server);
    const balances = await auditor.call('MGET', ...ACCOUNTS);
    expect(balances.reduce((sum, balance) => sum + Number(balance), 0)).toBe(0);
    for (let id = 0; id < WORKERS; id++) {
      const [count, [last]] = await run(auditor, `GET count:${id}`, `XREVRANGE ledger:${id} + - COUNT 1`);
      // The transaction in flight may have been stored, with its reply lost.
      expect([0, 1]).toContain(Number(count) - acknowledged[id]);
      expect(last?.[0] ?? '0-0').toBe(`${Number(count)}-0`);
      acknowledged[id] = Number(count);
    }
    if (kills === KILLS) break;

    // Compaction runs nearly all the time, so that kills land in it too.
    await run(auditor, 'CONFIG SET auto-aof-rewrite-min-size 1 auto-aof-rewrite-percentage 1');
    let remaining = 100 + ((kills * 137) % 400);
    const onCommit = () => {
      if (--remaining !== 0) return;
      void auditor.call('INFO', 'persistence').then((info) => {
        compactions += Number(/aof_rewrites:(\d+)/.exec(info)[1]);
        setTimeout(engine.kill, kills % 10);
      });
    };
    const clients = await Promise.all(acknowledged.map(() => open(server)));
    await Promise.all(clients.map((client, id) => work(client, id, onCommit)));
    expect((await engine.exited).signal).toBe('SIGKILL');
  }
  expect(compactions).toBeGreaterThan(0);
  await annotate(`${acknowledged.reduce((a, b) => a + b)} transactions, ${compactions} compactions`);
});

test("another process's engine keeps the folder until it is killed", async () => {
  const dir = freshFolder();
  const first = spawnEngine(['--port', '0', '--dir', dir]);
  await first.ready();
  await expect(start({ dir })).rejects.toThrow(/Another engine is using/);
  await first.kill();
  await start({ dir });
});

const hasPrlimit = spawnSync('prlimit', ['--version']).status === 0;

test.skipIf(!hasPrlimit).each(['always', 'no'])(
  'with no room left, under appendfsync %s, writes are undone and refused until there is',
  async (policy) => {
    const dir = freshFolder();
    const engine = spawnEngine(['--port', '0', '--dir', dir, '--appendfsync', policy]);
    const server = await engine.ready();
    const limitFiles = (bytes) => execFileSync('prlimit', [`--pid=${engine.pid}`, `--fsize=${bytes}:`]);
    const [client, popper, subscriber, queueing] = await Promise.all([1, 2, 3, 4].map(() => open(server)));
    await client.call('FUNCTION', 'LOAD', "#!lua name=lib\nredis.register_function('f', function() end)");
    await run(client, 'SET kept 1', 'CONFIG SET notify-keyspace-events KA');
    await run(queueing, 'MULTI', 'INCR kept');
    await run(subscriber, 'PSUBSCRIBE *');
    await block(popper, 'BLPOP list 0');
    limitFiles(1000);

    const refused = { error: expect.stringMatching(/^MISCONF .*EFBIG/) };
    const aborted = { error: expect.stringMatching(/^EXECABORT .*MISCONF/) };
    const group = ['MULTI', 'INCR kept', `RPUSH list ${'x'.repeat(2000)}`, 'EXEC', 'GET kept', 'PING'];
    client.writeBytes(`${group.join('\r\n')}\r\n`);
    const replies = await Promise.all(group.map(() => client.read()));
    expect(replies).toEqual(['OK', 'QUEUED', 'QUEUED', aborted, refused, 'PONG']);
    expect(await popper.read()).toEqual(refused);
    expect(await subscriber.call('PING')).toEqual(['pong', '']);

    expect(await run(client, 'GET kept', 'DBSIZE', 'INCR kept')).toEqual(['1', 1, refused]);
    expect(await queueing.call('EXEC')).toEqual(aborted);
    expect((await client.call('EVAL', "return redis.call('INCR', 'kept')", 0)).error).toMatch(/MISCONF/);
    expect(await client.call('INFO')).toContain('aof_last_write_status:err');

    limitFiles('unlimited');
    await expect.poll(() => client.call('INCR', 'kept'), { timeout: 10_000 }).toBe(2);

    limitFiles(1000);
    await run(queueing, 'MULTI', 'SELECT 1', `SET k ${'x'.repeat(2000)}`);
    await expect(queueing.call('EXEC')).rejects.toThrow(/closed/);
    await engine.kill();
    expect(await run((await start({ dir })).client, 'GET kept', 'DBSIZE')).toEqual(['2', 1]);
  },
);
