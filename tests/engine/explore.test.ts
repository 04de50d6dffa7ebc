import { setTimeout as sleep } from 'node:timers/promises';
import { explore, startEngine } from '@pipewatch/engine';
import { Redis } from 'ioredis';
import { describe, expect, test, vi } from 'vitest';
import { HIDDEN_OVERSELLS, oversell, PLANTED_BUGS, resentIncrement } from './explore-cases';
import { open } from './support';

// Shrinking ends by itself in these tests. Its own time limit would cut it short on a loaded machine.
vi.mock('../../packages/engine/src/explore/shrink', async (original) => {
  const { shrink } = await original();
  return { shrink: (runner, failed) => shrink(runner, failed, 30_000) };
});

const failureOf = (exploration: Promise<unknown>) =>
  exploration.then(
    (report) => expect.unreachable(`It passed: ${JSON.stringify(report)}`),
    (error) => error,
  );

/** A count of runs in place of the time limit, so that a loaded machine tries as much. */
const times = (runs: number) => ({ runs, timeLimit: Infinity, timeout: 30_000 });

/** Gives a test two ioredis clients, and closes them. */
const withPair = (body) => async (engine) => {
  const clients = [new Redis(engine.url), new Redis(engine.url)];
  try {
    await body(...clients, engine);
  } finally {
    for (const client of clients) client.disconnect();
  }
};

describe.each(PLANTED_BUGS)('$name', ({ make, shows }) => {
  test('passes an ordinary run', async () => {
    await using engine = await startEngine();
    await make(false)(engine);
  });

  test('is found with default settings, and its token replays it', async () => {
    const failure = await failureOf(explore(make(false)));
    expect(failure).toMatchObject({
      name: 'ExploreError',
      reason: 'failed',
      cause: { name: 'AssertionError' },
    });
    expect(failure.message).toMatch(shows);
    expect(failure.message).toContain(`replay: '${failure.replay}'`);
    const again = await failureOf(explore(make(false), { replay: failure.replay }));
    expect(again).toMatchObject({ replay: failure.replay, cause: { message: failure.cause.message } });
  });

  test('passes once mended, with faults on', async () => {
    const report = await explore(make(true), { faults: true, ...times(40) });
    expect(report.schedulesWithFaults).toBeGreaterThan(10);
    expect(report.schedules - report.schedulesWithFaults).toBeGreaterThan(1);
  });
});

test.each(HIDDEN_OVERSELLS)('an oversell is found $name', async ({ test }) => {
  const failure = await failureOf(explore(test, times(40)));
  expect(failure.cause.message).toMatch(/'-1'/);
  expect(failure.message.split('\n').length).toBeLessThan(60);
});

test('a lock that runs out in real time is found, though its rival sleeps until then', async () => {
  const body = withPair(async (a, b) => {
    await a.set('lock', 'a', 'PX', 30);
    const release = async () => (await a.get('lock')) === 'a' && a.del('lock');
    await Promise.all([release(), sleep(40).then(() => b.set('lock', 'b', 'NX'))]);
    expect(await a.get('lock')).toBe('b');
  });
  expect((await failureOf(explore(body, times(100)))).message).toMatch(/SET lock b NX → OK\n.*A: DEL lock/);
});

test('a race that needs five connections to read before any writes is found', async () => {
  const body = async (engine) => {
    const clients = await Promise.all([0, 1, 2, 3, 4].map(() => open(engine)));
    const visit = async (client, number) => {
      for (let page = 0; page < 2 * number; page++) await client.call('GET', `page:${page}`);
      const seen = await client.call('GET', 'n');
      await client.call('INCR', 'n');
      return seen;
    };
    expect((await Promise.all(clients.map(visit))).some(Boolean)).toBe(true);
  };
  expect((await failureOf(explore(body, times(20)))).reason).toBe('failed');
});

describe('faults', () => {
  test('strike only on request: then ioredis doubles a write whose reply is lost', async () => {
    expect(await explore(resentIncrement(false))).toMatchObject({ schedules: 1, schedulesWithFaults: 0 });
    const failure = await failureOf(explore(resentIncrement(false), { faults: true }));
    expect(failure.message).toMatch(/A: INCRBY credit 5 → 5 {2}\(reply lost.*\n.*B: INCRBY credit 5 → 10/);
    expect((await failureOf(explore(resentIncrement(false), { replay: failure.replay }))).replay).toBe(
      'A1l-B2',
    );
    await explore(resentIncrement(false), { faults: ['cut'], ...times(10) });
    await explore(resentIncrement(true), { faults: true, ...times(20) });
  });

  test('`expire` ends a lock under its holder', async () => {
    const criticalSection = withPair(async (a, b) => {
      const work = async (redis) => {
        if (!(await redis.set('lock', 1, 'EX', 60, 'NX'))) return 0;
        await redis.set('count', Number(await redis.get('count')) + 1);
        await redis.del('lock');
        return 1;
      };
      const done = await Promise.all([work(a), work(b)]);
      expect(Number(await a.get('count'))).toBe(done[0] + done[1]);
    });
    await explore(criticalSection, times(30));
    const failure = await failureOf(explore(criticalSection, { faults: ['expire'] }));
    expect(failure.message).toMatch(/SET lock 1 EX 60 NX → OK {2}\(a key had just expired\)/);
  });

  test("the test's own hooks and faults still act", async () => {
    const body = withPair(async (a, b, engine) => {
      engine.faults.error('GET', 'LOADING soon');
      engine.before('SET k', () => b.set('other', 1));
      await expect(a.get('k')).rejects.toThrow('LOADING');
      await a.set('k', 1);
      expect(await a.get('other')).toBe('1');
    });
    await explore(body, times(5));
  });
});

describe('the report', () => {
  const twoEach = (orders: Set<string>) =>
    withPair(async (a, b) => {
      const push = (redis, name) => redis.rpush('log', name).then(() => redis.rpush('log', name));
      await Promise.all([push(a, 'a'), push(b, 'b')]);
      orders.add((await a.lrange('log', 0, -1)).join(''));
    });

  test('counts the schedules that really differed', async () => {
    const orders = new Set<string>();
    const report = await explore(twoEach(orders), times(500));
    expect([...orders].sort()).toEqual(['aabb', 'abab', 'abba', 'baab', 'baba', 'bbaa']);
    expect(report).toMatchObject({ schedules: 6, stoppedBy: 'repeats', isRepeatable: true });
    expect(report.summary).toBe(`The test passed ${report.runs} runs on 6 distinct schedules.`);
  });

  test('names the limit that ended the search', async () => {
    expect(await explore(twoEach(new Set()), times(3))).toMatchObject({ runs: 3, stoppedBy: 'runs' });
    expect(await explore(twoEach(new Set()), { timeLimit: 1 })).toMatchObject({ stoppedBy: 'timeLimit' });
  });

  test('says so when one connection left nothing to vary', async () => {
    const body = withPair((a) => Promise.all([a.incr('n'), a.incr('n')]));
    expect((await explore(body, times(5))).summary).toMatch(/1 distinct schedule\. The order never varied/);
  });

  test('is the same for a seed, and another seed tries other orders', async () => {
    const ordersOf = async (seed) => {
      const orders = new Set<string>();
      await explore(twoEach(orders), { seed, ...times(12) });
      return [...orders].join();
    };
    const results = [await ordersOf(1), await ordersOf(1), await ordersOf(2), await ordersOf(3)];
    expect(results[1]).toBe(results[0]);
    expect(new Set(results).size).toBeGreaterThan(1);
  });

  test('says when a token no longer fits', async () => {
    const report = await explore(twoEach(new Set()), { replay: 'B3-A9' });
    expect(report).toMatchObject({
      runs: 1,
      isRepeatable: false,
      summary: expect.stringMatching(/did not fit/),
    });
  });
});

describe('a failure', () => {
  test('is shrunk to the fewest switches', async () => {
    const body = withPair(async (a, b) => {
      const push = async (redis, name) => {
        for (let i = 0; i < 8; i++) await redis.rpush('log', name);
      };
      await Promise.all([push(a, 'a'), push(b, 'b')]);
      expect((await a.lrange('log', 0, -1)).join('')).not.toMatch(/ababab/);
    });
    const { replay } = await failureOf(explore(body, times(200)));
    expect(replay.split('-').length).toBeLessThanOrEqual(7);
  });

  test('shows names and odd values readably, and no password', async () => {
    const failure = await failureOf(
      explore(async (engine) => {
        const client = await open(engine);
        await client.call('CLIENT', 'SETNAME', 'admin');
        await client.call('ACL', 'SETUSER', 'ann', '>hunter2');
        await client.call('MSET', 'a b', 'line\nbreak', 'big', 'x'.repeat(100_000));
        throw new Error('Stop');
      }),
    );
    expect(failure.message).toContain('A (admin): MSET "a b" "line\\nbreak" big xxx');
    expect(failure.message).not.toContain('hunter2');
    expect(failure.message.length).toBeLessThan(500);
  });

  test('that is a hang shows what waits', async () => {
    const lostWakeUp = withPair(async (a, b) => {
      const wait = async () => {
        if (await a.get('ready')) return;
        await a.set('waiting', 1);
        await a.blpop('wake', 0);
      };
      const signal = async () => {
        await b.set('ready', 1);
        if (await b.get('waiting')) await b.lpush('wake', 1);
      };
      await Promise.all([wait(), signal()]);
    });
    const failure = await failureOf(explore(lostWakeUp, { timeout: 1000 }));
    expect(failure.reason).toBe('hung');
    expect(failure.message).toMatch(/did not finish within 1000 ms.*A: BLPOP wake 0 \(no reply yet\)/s);
  });

  test.each([
    ['once', (run) => run === 4],
    ['every other time', (run) => run % 2 === 1],
    ['from some run on', (run) => run >= 2],
  ])('that comes %s, whatever the order, is called not deterministic', async (_, fails) => {
    let run = 0;
    const body = withPair(async (a) => {
      await a.ping();
      if (fails(++run)) throw new Error('Unlucky');
    });
    const failure = await failureOf(explore(body));
    expect(failure.reason).toBe('nondeterministic');
    expect(failure.message).toMatch(/not deterministic.*Error: Unlucky/s);
  });
});

test('a test whose clients use another server is refused, not passed', async () => {
  await using other = await startEngine();
  const client = await open(other);
  await expect(explore(() => client.call('INCR', 'n'))).rejects.toThrow('sent nothing to its engine');
});

test.each([{ code: 7 }, Object.assign(Object.create(null), { code: 7 })])(
  'a thrown %j is shown',
  async (thrown) => {
    const failure = await failureOf(explore(() => Promise.reject(thrown)));
    expect(failure.message).toContain('{ code: 7 }');
  },
);

test('a deadlock of polling connections is shown without the polls, and replays', async () => {
  const take = async (redis, locks) => {
    for (const lock of locks) while (!(await redis.set(lock, Math.random(), 'NX')));
    await redis.del(locks);
  };
  const body = withPair((a, b) => Promise.all([take(a, ['x', 'y']), take(b, ['y', 'x'])]));
  const failure = await failureOf(explore(body, { timeout: 1000 }));
  expect(failure.message).toMatch(/hung.*which changed no data/);
  expect(failure.replay.length).toBeLessThan(30);
  expect((await failureOf(explore(body, { timeout: 300, replay: failure.replay }))).reason).toBe('hung');
});

test('a passing test that is not deterministic is reported as such', async () => {
  let run = 0;
  const report = await explore(
    withPair((a) => (run++ % 2 ? a.get('k') : a.incr('k'))),
    times(4),
  );
  expect(report).toMatchObject({ isRepeatable: false, summary: expect.stringMatching(/not deterministic/) });
});

test('a connection that spins on a lock does not starve its holder', async () => {
  const body = withPair(async (a, b) => {
    const work = async (redis) => {
      while (!(await redis.set('lock', Math.random(), 'NX')));
      await redis.set('count', Number(await redis.get('count')) + 1);
      await redis.del('lock');
    };
    await Promise.all([work(a), work(b)]);
    expect(await a.get('count')).toBe('2');
  });
  expect((await explore(body, times(40))).schedules).toBeGreaterThan(10);
});

test('fake timers do not stop it, and each engine gets its options', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'setImmediate', 'Date'] });
  try {
    const body = async (engine) => expect((await (await open(engine)).call('TIME'))[0]).toBe('1000');
    await explore(body, { engine: { clock: () => 1_000_000 }, ...times(3) });
  } finally {
    vi.useRealTimers();
  }
});

test.each([
  [{ fault: true }, /no option "fault"/],
  [null, /takes an object of options/],
  [50, /takes an object of options/],
  [{ engine: null }, /takes an object of options/],
  [{ runs: 0 }, /runs must be/],
  [{ timeLimit: '5s' }, /timeLimit must be/],
  [{ seed: 0.5 }, /seed must be/],
  [{ faults: ['delay'] }, /faults must be/],
  [{ replay: 'A2 B1' }, /replay must be a token/],
  [{ replay: 'A999999-B999999' }, /replay must be a token/],
  [{ engine: { port: 7000 } }, /engine.port cannot be set/],
  [{ engine: { clock: 'fast' } }, /clock must be/],
])('the options %j are refused', async (options, message) => {
  await expect(explore(oversell(true), options)).rejects.toThrow(message);
});
