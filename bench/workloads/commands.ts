import type { Limit, Raw } from '../drivers/driver';
import { chineseText, jsonText, shortText } from './data';
import { cycle, expectEqual, store, times, type Workload } from './workload';

type Row = Omit<Workload, 'prepare'>;

const small = (): string[] => times(1000, shortText);
const asBuffers = (values: string[]): Buffer[] => values.map((value) => Buffer.from(value));

/** Comparing all of a large value would cost more than fetching it. */
function expectSameValue(actual: unknown, expected: Raw): void {
  expectEqual((actual as Raw).length, expected.length);
  if (expected.length < 65_536) expectEqual(actual, expected);
  else expectEqual((actual as Raw).slice(-64), expected.slice(-64));
}

function get(row: Row, makeValues: () => Raw[] = small, limit?: Limit): Workload {
  return {
    ...row,
    async prepare(context) {
      const values = makeValues();
      const keys = values.map((_, index) => context.key(index));
      const binary = typeof values[0] !== 'string';
      await store(context, keys, values);
      const limitedGet = limit && (await context.driver.limitedGets())[limit];
      if (limit && !limitedGet) throw new Error(`${context.client} has no ${limit}.`);
      return {
        call: limitedGet
          ? (index) => limitedGet(cycle(keys, index))
          : (index) => context.driver.get(cycle(keys, index), binary),
        check: (reply, index) => expectSameValue(reply, cycle(values, index)),
      };
    },
  };
}

function set(row: Row, makeValues: () => Raw[] = small): Workload {
  return {
    ...row,
    async prepare({ driver, key }) {
      const values = makeValues();
      const keys = values.map((_, index) => key(index));
      const first = cycle(values, 0);
      return {
        call: (index) => driver.set(cycle(keys, index), cycle(values, index)),
        check: (reply) => expectEqual(reply, 'OK'),
        audit: async () => expectEqual(await driver.get(key(0), typeof first !== 'string'), first),
      };
    },
  };
}

function pipeline(row: Omit<Row, 'callers'>): Workload {
  return {
    ...row,
    callers: 1,
    unitsPerCall: 1000,
    async prepare({ driver, key }) {
      const keys = times(1000, key);
      return {
        call: (index) => driver.setAll(keys, shortText(index)),
        check: (replies) => expectEqual(driver.batchReplyOf(replies, 999), 'OK'),
        audit: async (calls) => expectEqual(await driver.get(key(999), false), shortText(calls - 1)),
      };
    },
  };
}

export function multi(row: Omit<Row, 'callers'>): Workload {
  return {
    ...row,
    callers: 100,
    async prepare({ driver, key }) {
      const [keys, values, counter] = [times(1000, key), small(), key('count')];
      return {
        call: (index) => driver.multi(cycle(keys, index), cycle(values, index), counter),
        check: (replies, index) => expectEqual(driver.batchReplyOf(replies, 2), cycle(values, index)),
        audit: async (calls) => expectEqual(await driver.get(counter, false), `${calls}`),
      };
    },
  };
}

const script: Workload = {
  id: 'script',
  title: 'Script, 1,000 callers',
  target: 'cpu',
  callers: 1000,
  async prepare(context) {
    const [keys, values] = [times(1000, context.key), small()];
    await store(context, keys, values);
    const run = context.driver.script("return redis.call('GET', KEYS[1]) or ARGV[1]", 1);
    return {
      call: (index) => run([cycle(keys, index)], ['missing']),
      check: (reply, index) => expectEqual(reply, cycle(values, index)),
    };
  },
};

function largeValues(id: string, size: string, bytes: number, callers: number): Workload[] {
  const text = (): string[] => times(2, (index) => jsonText(bytes, index).slice(0, bytes));
  const buffers = (): Buffer[] => asBuffers(text());
  return [
    get({ id: `get-${id}`, title: `GET ${size}, text`, target: 1, callers }, text),
    get({ id: `get-${id}-buffer`, title: `GET ${size}, Buffer`, target: 1, callers }, buffers),
    set({ id: `set-${id}`, title: `SET ${size}, text`, target: 1, callers }, text),
    set({ id: `set-${id}-buffer`, title: `SET ${size}, Buffer`, target: 1, callers }, buffers),
  ];
}

const json = (): string[] => times(100, (index) => jsonText(4096, index));
const chinese = (): string[] => times(1000, chineseText);

export const commandWorkloads: Workload[] = [
  get({ id: 'get-1', title: 'GET, 1 caller', target: 1, p99: 'peers', callers: 1 }),
  get({ id: 'get-50', title: 'GET, 50 callers', target: 2, callers: 50 }),
  get({ id: 'get-1000', title: 'GET, 1,000 callers', target: 4, callers: 1000 }),
  get(
    { id: 'get-timeout', title: 'GET with a timeout, 1,000 callers', target: 2, callers: 1000 },
    small,
    'client-timeout',
  ),
  set({ id: 'set-1000', title: 'SET, 1,000 callers', target: 4, callers: 1000 }),
  pipeline({ id: 'pipeline', title: 'Pipeline of 1,000 SETs', target: 3 }),
  multi({ id: 'multi', title: 'MULTI of 3, 100 callers', target: 5 }),
  script,
  get({ id: 'get-tls', title: 'GET over TLS, 1,000 callers', target: 2, callers: 1000, server: 'tls' }),
  get({ id: 'get-chinese', title: 'GET, Chinese text', target: 1.5, callers: 1000 }, chinese),
  set({ id: 'set-chinese', title: 'SET, Chinese text', target: 1.5, callers: 1000 }, chinese),
  get({ id: 'get-buffer', title: 'GET, Buffers', target: 1.5, callers: 1000 }, () => asBuffers(small())),
  set({ id: 'set-buffer', title: 'SET, Buffers', target: 1.5, callers: 1000 }, () => asBuffers(small())),
  get({ id: 'get-json', title: 'GET, 4 KB JSON', target: 1.5, callers: 100 }, json),
  set({ id: 'set-json', title: 'SET, 4 KB JSON', target: 1.5, callers: 100 }, json),
  ...largeValues('256k', '256 KB', 256 * 1024, 8),
  ...largeValues('10m', '10 MB', 10 * 1024 * 1024, 2),
];

const limited = (id: Limit, title: string): Workload => get({ id, title, callers: 1000 }, small, id);

/** Raced against each other, by the check `time-limits`. The first is the measure of the rest. */
export const timeLimitWorkloads: Workload[] = [
  get({ id: 'no-limit', title: 'Default options', callers: 1000 }),
  limited('client-timeout', 'A timeout on the client'),
  limited('view-timeout', 'A timeout on a kept view'),
  limited('call-timeout', 'A timeout on a view per call'),
  limited('call-signal', 'A signal per call'),
];

export const clusterWorkloads: Workload[] = [
  get({
    id: 'cluster-get',
    title: 'Cluster GET, 1,000 callers',
    target: 2,
    callers: 1000,
    server: 'cluster',
  }),
  set({
    id: 'cluster-set',
    title: 'Cluster SET, 1,000 callers',
    target: 2,
    callers: 1000,
    server: 'cluster',
  }),
  pipeline({ id: 'cluster-pipeline', title: 'Cluster pipeline of 1,000 SETs', target: 2, server: 'cluster' }),
];
