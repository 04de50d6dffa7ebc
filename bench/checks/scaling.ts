import { type Client, createClient, flashSale } from '@pipewatch/client';
import { median } from '../harness/load';
import type { Server } from '../harness/servers';
import type { Table } from '../report/format';
import { shortText } from '../workloads/data';
import { expectEqual, times } from '../workloads/workload';
import { withEngine } from './engine';

/** Sets up at `size`, and gives the work to time with the number of items that it handles. */
type Case = (redis: Client, size: number) => Promise<[items: number, work: () => Promise<unknown>]>;

const SAMPLE = 20_000;

const batch =
  (
    start: (redis: Client) => { set(key: string, value: string): unknown; exec(): Promise<unknown[]> },
  ): Case =>
  async (redis, size) => [
    size,
    async () => {
      const commands = start(redis);
      for (let index = 0; index < size; index++) commands.set(`k${index % 1000}`, 'value');
      expectEqual((await commands.exec()).length, size);
    },
  ];

const burst: Case = async (redis, size) => [
  size,
  async () =>
    expectEqual(
      (await Promise.all(times(size, (index) => redis.set(`k${index % 1000}`, 'value')))).length,
      size,
    ),
];

const longReply: Case = async (redis, size) => {
  await redis.rpush('list', times(size, shortText));
  return [size, async () => expectEqual((await redis.lrange('list', 0, -1)).length, size)];
};

const manyArguments: Case = async (redis, size) => {
  const values = times(size, shortText);
  return [
    size,
    async () => expectEqual((await redis.multi().rpush('list', values).del('list').exec())[0], size),
  ];
};

const purchases: Case = async (redis, size) => {
  const sale = flashSale(redis, 'scaling');
  await sale.open({ stock: 10_000_000, perUser: 1 });
  let buyers = 0;
  const buyThousand = async (): Promise<void> => {
    const results = await Promise.all(
      times(1000, () => sale.buy({ user: `u${buyers++}`, requestId: `r${buyers}` })),
    );
    expectEqual(results[999]?.status, 'ok');
  };
  while (buyers < size) await buyThousand();
  return [1000, buyThousand];
};

/** One command at a time on a collection that already has `size` items. */
const growing =
  (command: (index: number) => [string, ...(string | number)[]]): Case =>
  async (redis, size) => {
    let next = 0;
    function* commands(count: number): Generator<[string, ...(string | number)[]]> {
      for (let left = count; left > 0; left--) yield command(next++);
    }
    await redis.bulk(commands(size));
    return [SAMPLE, async () => expectEqual(await redis.bulk(commands(SAMPLE)), SAMPLE)];
  };

const ON_REDIS: [string, Case, number][] = [
  ['Pipeline of N SETs', batch((redis) => redis.pipeline()), 100_000],
  ['MULTI of N SETs', batch((redis) => redis.multi()), 100_000],
  ['`Promise.all` of N SETs', burst, 100_000],
  ['LRANGE of N', longReply, 100_000],
  ['RPUSH of N', manyArguments, 100_000],
  ['`sale.buy` after N orders', purchases, 1000],
];

const ON_ENGINE: [string, Case, number][] = [
  ['Engine: SET among N keys', growing((index) => ['SET', `k${index}`, 'v']), 100_000],
  ['Engine: LPUSH onto N', growing((index) => ['LPUSH', 'c', index]), 100_000],
  ['Engine: HSET into N', growing((index) => ['HSET', 'c', `f${index}`, 'v']), 100_000],
  [
    'Engine: ZADD into N',
    growing((index) => ['ZADD', 'c', (index * 7919) % 1_000_003, `m${index}`]),
    100_000,
  ],
  ['Engine: XADD onto N', growing((index) => ['XADD', 'c', '*', 'n', index]), 100_000],
  ['Engine: `sale.buy` after N orders', purchases, 1000],
];

async function microsecondsPerItem(redis: Client, prepare: Case, size: number): Promise<number> {
  await redis.flushall();
  const [items, work] = await prepare(redis, size);
  const samples: number[] = [];
  for (let round = 0; round < 5; round++) {
    const start = performance.now();
    await work();
    samples.push(((performance.now() - start) * 1000) / items);
  }
  return median(samples);
}

async function rows(url: string, cases: [string, Case, number][]): Promise<Table> {
  await using redis = createClient(url);
  const table: Table = [];
  for (const [title, prepare, small] of cases) {
    // The first run only warms the code up.
    await microsecondsPerItem(redis, prepare, 50_000);
    const [few, many] = [
      await microsecondsPerItem(redis, prepare, small),
      await microsecondsPerItem(redis, prepare, 1_000_000),
    ];
    table.push([title, small.toLocaleString('en'), few.toFixed(2), many.toFixed(2)]);
  }
  await redis.flushall();
  return table;
}

export async function scaling(server: Server): Promise<Table> {
  return [
    ['Work', 'Small N', 'µs per item at small N', 'At N = 1,000,000'],
    ...(await rows(server.url, ON_REDIS)),
    ...(await withEngine('engine', (port) => rows(`redis://127.0.0.1:${port}`, ON_ENGINE))),
  ];
}
