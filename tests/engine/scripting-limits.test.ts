import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { Journal } from '../../packages/engine/src/keyspace/journal';
import { readBinary } from '../../packages/engine/src/scripting/lua/binary';
import { BINARY_SHA256 } from '../../packages/engine/src/scripting/lua/internals';
import { runnerOf } from '../../packages/engine/src/scripting/runner';
import { targets, useServer } from '../support/targets';
import { COUNTER_LIBRARY } from './scripting-cases';
import { block, open, requireReferenceVersion, SteppedClock, start } from './support';

const failing = (pattern) => ({ error: expect.stringMatching(pattern) });

/** Gives one script 200 ms to run. Other work keeps the usual limit, as it must finish on a loaded machine. */
async function startImpatientWith(endless) {
  const started = await start();
  const runner = runnerOf(started.state);
  const { run, timeLimit } = runner;
  runner.run = (caller, job, command) => {
    runner.timeLimit = job.kind !== 'compile' && job.source.includes(endless) ? 200 : timeLimit;
    return run.call(runner, caller, job, command);
  };
  return started;
}

test('the Lua binary is the one that internals.ts was checked against', () => {
  expect(createHash('sha256').update(readBinary()).digest('hex')).toBe(BINARY_SHA256);
});

describe('the time limit', () => {
  test.each([
    ['a loop', 'while true do end'],
    ['a loop under pcall', 'while true do pcall(function() while true do end end) end'],
    ['a loop in an error handler', 'xpcall(error, function() while true do end end)'],
    [
      'a loop in a coroutine',
      'while true do coroutine.resume(coroutine.create(function() while true do end end)) end',
    ],
    ['a loop of commands', "while true do redis.pcall('ping') end"],
    ['one call of a pattern that backtracks', "return ('a'):rep(60):find(('a*'):rep(30) .. 'b')"],
  ])('ends %s, and the engine goes on', async (_, script) => {
    const { client } = await startImpatientWith(script);
    expect(await client.call('EVAL', script, 0)).toEqual(failing(/^ERR Script stopped: .* limit of 200 ms/));
    expect(await client.call('EVAL', "return redis.call('ping')", 0)).toBe('PONG');
  });

  test('leaves earlier writes, the rest of an EXEC, and loaded scripts and functions', async () => {
    const { client } = await startImpatientWith('while true');
    const sha = await client.call('SCRIPT', 'LOAD', "return redis.call('incr', 'n')");
    await client.call('FUNCTION', 'LOAD', COUNTER_LIBRARY);
    await client.call('MULTI');
    await client.call('EVAL', "redis.call('set', 'n', 10) while true do end", 0);
    await client.call('EVALSHA', sha, 0);
    await client.call('FCALL', 'bump', 1, 'n', 1);
    expect(await client.call('EXEC')).toEqual([failing(/What it wrote until then stays/), 11, [1, 12]]);
  });

  test('ends a library that never finishes loading', async () => {
    const { client } = await startImpatientWith('while true');
    expect(await client.call('FUNCTION', 'LOAD', '#!lua name=a\nwhile true do end')).toEqual(
      failing(/200 ms/),
    );
    expect(await client.call('FUNCTION', 'LIST')).toEqual([]);
  });
});

test.each([
  ['a growing string', "local s = 'x' while true do pcall(function() s = s .. s end) end", /limit of 256 MB/],
  [
    'a reply that repeats one string',
    "local t = {('x'):rep(2^20)} for i = 1, 20 do t = {t, t} end return t",
    /limit of 256 MB/,
  ],
  [
    'endless nesting of library calls',
    "local function f() return (('a'):gsub('a', f)) end return f()",
    /C stack overflow/,
  ],
  ['a pattern of great depth', "return ('a'):rep(1e6):find(('a?'):rep(1e6))", /^ERR Script stopped/],
])('%s ends with an error, and the engine goes on', async (_, script, message) => {
  const { state, client } = await start();
  runnerOf(state).timeLimit = 50_000;
  await client.call('CONFIG', 'SET', 'busy-reply-threshold', 0);
  expect(await client.call('EVAL', script, 0)).toEqual(failing(message));
  expect(await client.call('EVAL', 'return cjson.encode({1})', 0)).toBe('[1]');
});

test('a table that holds itself is cut off', async () => {
  const { client } = await start();
  const reply = await client.call('EVAL', 'local t = {} t[1] = t return t', 0);
  expect(reply.flat(Infinity)).toEqual([{ error: 'ERR reached lua stack limit' }]);
});

test('a script leaves nothing for the next one', async () => {
  const { client } = await start();
  const meddle = `cjson.encode_number_precision(2) collectgarbage('setpause', 900) math.randomseed(1)
    KEYS.left = 1 redis.setresp(3) redis.call('select', 5) error('stopped')`;
  const look = `return {cjson.encode(1.2345), collectgarbage('setpause', 200), type(KEYS.left),
    redis.call('get', 'missing') == false, redis.call('get', 'here'), math.random(2^30)}`;
  await client.call('SET', 'here', 'db 0');
  const draws = new Set();
  for (let i = 0; i < 3; i++) {
    expect(await client.call('EVAL', meddle, 0)).toEqual(failing(/stopped/));
    const seen = await client.call('EVAL', look, 0);
    draws.add(seen.pop());
    expect(seen).toEqual(['1.2345', 200, 'nil', 1, 'db 0']);
  }
  expect(draws.size).toBeGreaterThan(1);
});

test('two engines share no scripts', async () => {
  const [first, second] = [await start(), await start()];
  const sha = await first.client.call('SCRIPT', 'LOAD', 'return 1');
  expect(await second.client.call('EVALSHA', sha, 0)).toEqual(failing(/^NOSCRIPT/));
});

test('the journal gets what a script did as one step, even if it then fails', async () => {
  const { state, client } = await start();
  const steps = [];
  state.keyspace.journal = new Journal((effects) =>
    steps.push(effects.map(({ db, args }) => `${db} ${args.join(' ')}`)),
  );
  await client.call('EVAL', "return redis.call('get', 'a')", 0);
  await client.call(
    'EVAL',
    "redis.call('sadd', 's', 'm') redis.call('select', 1) redis.call('rpush', 'l', 1) error()",
    0,
  );
  expect(steps).toEqual([['0 sadd s m', '1 rpush l 1']]);
});

test('no key expires in the middle of a script', async () => {
  const clock = new SteppedClock();
  clock.now = () => (clock.time += 1000);
  const { client } = await start({ clock });
  const script =
    "redis.call('set', 'k', 'v', 'px', 1) return {redis.call('get', 'k'), redis.call('pttl', 'k')}";
  expect(await client.call('EVAL', script, 0)).toEqual(['v', 1]);
  expect(await client.call('GET', 'k')).toBeNull();
});

describe.each(targets)('scripts and other clients on $name', (target) => {
  const server = useServer(target);

  test('a blocked client sees only the finished script', async () => {
    const [client, waiter] = [await open(server), await open(server)];
    await block(waiter, 'BLPOP jobs 0');
    await client.call(
      'EVAL',
      "redis.call('lpush', 'jobs', 'first') redis.call('lpush', 'jobs', 'second')",
      0,
    );
    expect(await waiter.read()).toEqual(['jobs', 'second']);
  });

  test('a write by a script breaks a watch', async () => {
    const [client, watcher] = [await open(server), await open(server)];
    await watcher.call('WATCH', 'watched');
    await client.call('EVAL', "redis.call('incr', 'watched')", 0);
    await watcher.call('MULTI');
    expect(await watcher.call('EXEC')).toBeNull();
  });

  test('past the busy threshold, others are told BUSY and can kill a script that has not written', async (context) => {
    await requireReferenceVersion(context, server);
    const [client, other] = [await open(server), await open(server)];
    await client.call('CONFIG', 'SET', 'lua-time-limit', 10);
    client.send('EVAL', 'while true do end', 0);
    await expect.poll(() => other.call('PING'), { timeout: 20_000 }).toEqual(failing(/^BUSY .* SCRIPT KILL/));
    expect(await other.call('SCRIPT', 'KILL')).toBe('OK');
    expect(await client.read()).toEqual(failing(/^ERR Script killed by user/));
    expect(await other.call('PING')).toBe('PONG');
  });

  test('a script that outlasts the busy threshold writes once', async () => {
    const client = await open(server);
    await client.call('CONFIG', 'SET', 'lua-time-limit', 1);
    const work = 'for i = 1, 2e6 do end';
    const script = `${work} local n = redis.call('incr', KEYS[1]) ${work} return n`;
    expect(await client.call('EVAL', script, 1, 'once')).toBe(1);
  });
});
