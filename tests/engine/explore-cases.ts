import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { createClient as createNodeRedis } from 'redis';
import { expect } from 'vitest';

// Each case has a planted bug unless `isMended`, and passes an ordinary run either way.

function connect(engine, count: number) {
  const clients = Array.from({ length: count }, () =>
    new Redis(engine.url, { retryStrategy: () => 1 }).on('error', () => {}),
  );
  return Object.assign(clients, {
    [Symbol.dispose]() {
      for (const client of clients) client.disconnect();
    },
  });
}

/** Other work, which keeps a rival out of the way in an ordinary run. */
async function browse(redis, pages = 8) {
  for (let page = 0; page < pages; page++) await redis.get(`page:${page}`);
}

const unfaulted = (engine, work) => (engine.withoutFaults ? engine.withoutFaults(work) : work());

/** Under faults a caller may fail. What it has left in Redis must be right all the same. */
const all = (...work) => Promise.allSettled(work);

const TAKE_ONE = "if redis.call('get', KEYS[1]) + 0 > 0 then redis.call('decr', KEYS[1]) end";
const DELETE_IF_OWN = "if redis.call('get', KEYS[1]) == ARGV[1] then redis.call('del', KEYS[1]) end";
const ADD_ONCE =
  "if redis.call('sadd', KEYS[2], ARGV[1]) == 1 then redis.call('incrby', KEYS[1], ARGV[2]) end";

export const oversell =
  (isMended: boolean, before: (redis: Redis) => Promise<unknown> = async () => {}) =>
  async (engine) => {
    using clients = connect(engine, 2);
    const [a, b] = clients;
    const buy = async (redis) => {
      if (isMended) await redis.eval(TAKE_ONE, 1, 'stock');
      else if (Number(await redis.get('stock')) > 0) await redis.decr('stock');
    };
    await unfaulted(engine, () => a.set('stock', 1));
    await all(
      before(a).then(() => buy(a)),
      before(b)
        .then(() => browse(b))
        .then(() => buy(b)),
    );
    expect(await unfaulted(engine, () => a.get('stock'))).toBe('0');
  };

const formerHolder = (isMended: boolean) => async (engine) => {
  using clients = connect(engine, 2);
  const [a, b] = clients;
  await unfaulted(engine, () => a.set('lock', 'a', 'PX', 30_000));
  const release = async () => {
    if (isMended) await a.eval(DELETE_IF_OWN, 1, 'lock', 'a');
    else if ((await a.get('lock')) === 'a') await a.del('lock');
  };
  const takeOver = async () => {
    await browse(b);
    engine.clock.advance(30_001);
    await b.set('lock', 'b', 'PX', 30_000, 'NX');
  };
  await all(release(), takeOver());
  expect(await unfaulted(engine, () => b.get('lock'))).toBe('b');
};

const sharedWatch = (isMended: boolean) => async (engine) => {
  using clients = connect(engine, 3);
  const [shared, rival] = clients;
  // A connection of its own, which must not come back without its WATCH.
  const own = Object.assign(clients[2], { options: { ...clients[2].options, retryStrategy: () => null } });
  const redis = isMended ? own : shared;
  await unfaulted(engine, () => shared.set('balance', 100));
  const addInterest = async () => {
    for (let done = false; !done; ) {
      await redis.watch('balance');
      const balance = Number(await redis.get('balance'));
      done =
        (await redis
          .multi()
          .set('balance', balance + 1)
          .exec()) !== null;
    }
  };
  // This EXEC ends the WATCH that has just been sent on the same connection.
  const countVisit = () => shared.multi().incr('visits').exec();
  const deposit = () => browse(rival).then(() => rival.eval(ADD_ONCE, 2, 'balance', 'done', 'd1', 50));
  await all(addInterest(), countVisit(), deposit());
  expect(Number(await unfaulted(engine, () => rival.get('balance')))).toBeGreaterThanOrEqual(150);
};

const retriedCharge = (isMended: boolean) => async (engine) => {
  using clients = connect(engine, 2);
  const [a, b] = clients;
  const checkOut = async () => {
    for (let done = false; !done; ) {
      await a.watch('cart');
      await a.smembers('cart');
      // The retry after a conflict charges again.
      await (isMended ? a.eval(ADD_ONCE, 2, 'charged', 'done', 'order1', 30) : a.incrby('charged', 30));
      done = (await a.multi().del('cart').exec()) !== null;
    }
  };
  await all(
    checkOut(),
    browse(b).then(() => b.sadd('cart', 'socks')),
  );
  expect(await unfaulted(engine, () => a.get('charged'))).toBe('30');
};

const staleCache = (isMended: boolean) => async (engine) => {
  const [reader, writer] = [0, 1].map(() =>
    createNodeRedis({ url: engine.url, socket: { reconnectStrategy: () => 1 } }).on('error', () => {}),
  );
  try {
    await unfaulted(engine, () => Promise.all([reader.connect(), writer.connect()]));
    await unfaulted(engine, () => writer.set('price', '10'));
    const fill = async () => {
      if (isMended) await reader.copy('price', 'cached', { REPLACE: true });
      else await reader.set('cached', await reader.get('price'));
    };
    const reprice = () => writer.multi().set('price', '12').del('cached').exec();
    await all(fill(), browse(writer).then(reprice));
    const [price, cached] = await unfaulted(engine, () => writer.mGet(['price', 'cached']));
    expect(cached ?? price).toBe(price);
  } finally {
    reader.destroy();
    writer.destroy();
  }
};

/** Needs three connections, and two pauses at the right places. */
const sweptJob = (isMended: boolean) => async (engine) => {
  using clients = connect(engine, 3);
  const [producer, worker, sweeper] = clients;
  await unfaulted(engine, () => producer.set('job:1', 'resize'));
  const work = async () => {
    await browse(worker, 2);
    if (isMended) return worker.lmove('queue', 'active', 'LEFT', 'LEFT');
    const id = await worker.lpop('queue');
    if (id) await worker.lpush('active', id);
  };
  const sweep = async () => {
    await browse(sweeper, 12);
    const replies = await sweeper.multi().get('queued').llen('queue').llen('active').exec();
    const [isQueued, waiting, active] = replies.map(([, reply]) => reply);
    if (isQueued && waiting + active === 0) await sweeper.del('job:1');
  };
  await all(producer.multi().rpush('queue', 1).set('queued', 1).exec(), work(), sweep());
  expect(await unfaulted(engine, () => producer.get('job:1'))).toBe('resize');
};

export const PLANTED_BUGS = [
  { name: 'a read-then-write oversell', make: oversell, shows: /B: GET stock → 1/ },
  {
    name: 'a lock released by a former holder',
    make: formerHolder,
    shows: /SET lock b .*\n.*A: DEL lock → 1/,
  },
  {
    name: 'WATCH on a shared ioredis connection',
    make: sharedWatch,
    shows: /SET balance 101; EXEC → \[OK\]/,
  },
  { name: 'a retry that doubles a write', make: retriedCharge, shows: /INCRBY charged 30 → 60/ },
  { name: 'a stale cache entry, with node-redis', make: staleCache, shows: /DEL cached.*\n.*SET cached 10/ },
  { name: 'a job swept between two lists', make: sweptJob, shows: /C: DEL job:1/ },
];

/** The same oversell, where it is harder to reach. */
export const HIDDEN_OVERSELLS = [
  {
    name: 'after 300 commands that conflict too',
    test: oversell(false, async (redis) => {
      for (let i = 0; i < 150; i++) await redis.incr('hits');
    }),
  },
  {
    name: 'behind a timer',
    test: oversell(false, (redis) => redis.client('ID').then((id) => sleep(id % 2 ? 1 : 40))),
  },
];

export const resentIncrement = (isMended: boolean) => async (engine) => {
  using clients = connect(engine, 1);
  const [redis] = clients;
  await (isMended ? redis.eval(ADD_ONCE, 2, 'credit', 'done', 'gift1', 5) : redis.incrby('credit', 5));
  expect(await redis.get('credit')).toBe('5');
};
