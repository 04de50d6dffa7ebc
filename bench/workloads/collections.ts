import { LAST_FIELD, type Raw } from '../drivers/driver';
import { chineseText, jsonText, shortText } from './data';
import { type Context, expectEqual, store, times, type Workload } from './workload';

interface Reading {
  fetch(): Promise<unknown>;
  valueAt(reply: unknown, index: number): unknown;
}

type Fill = (context: Context, values: string[], binary: boolean) => Promise<Reading>;

const itemOf = (reply: unknown, index: number): unknown => (reply as unknown[])[index];

const hash: Fill = async ({ driver, key }, values, binary) => {
  const name = key('hash');
  const fields = values.map((_, index) => `field${index}`);
  await driver.raw('HSET', name, ...values.flatMap((value, index) => [fields[index] as string, value]));
  // One client gives the fields as a list, in the server's order.
  const order = ((await driver.raw('HKEYS', name)) as string[]).map((field) => fields.indexOf(field));
  const positions = values.map((_, index) => order.indexOf(index));
  return {
    fetch: () => driver.hgetall(name, binary),
    valueAt: (reply, index) => driver.hashValueOf(reply, positions[index] as number, fields[index] as string),
  };
};

const list: Fill = async ({ driver, key }, values, binary) => {
  const name = key('list');
  await driver.raw('RPUSH', name, ...values);
  return { fetch: () => driver.lrange(name, binary), valueAt: itemOf };
};

const strings: Fill = async (context, values, binary) => {
  const keys = values.map((_, index) => context.key(index));
  await store(context, keys, values);
  return { fetch: () => context.driver.mget(keys, binary), valueAt: itemOf };
};

const ADD_ENTRIES = `for i = 1, #ARGV, 2 do
  redis.call('XADD', KEYS[1], ARGV[i], 'user', 'u' .. i, 'quantity', '1', '${LAST_FIELD}', ARGV[i + 1])
end`;

/** Through a script, as one of the peers does not keep the order of concurrent commands. */
export async function fillStream({ driver }: Context, name: string, values: string[]): Promise<string[]> {
  const ids = values.map((_, index) => `${1_700_000_000_000 + index}-0`);
  const pairs = values.flatMap((value, index) => [ids[index] as string, value]);
  for (let start = 0; start < pairs.length; start += 1000) {
    await driver.raw('EVAL', ADD_ENTRIES, '1', name, ...pairs.slice(start, start + 1000));
  }
  return ids;
}

const stream: Fill = async (context, values, binary) => {
  const { driver } = context;
  const name = context.key('stream');
  const ids = await fillStream(context, name, values);
  return {
    fetch: () => driver.xrange(name, binary),
    valueAt: (reply, index) => driver.entryValueOf(reply, index, ids[index] as string),
  };
};

const SHAPES = [
  { id: 'hgetall', title: 'HGETALL of 100', size: 100, fill: hash },
  { id: 'lrange', title: 'LRANGE of 1,000', size: 1000, fill: list },
  { id: 'mget', title: 'MGET of 100', size: 100, fill: strings },
  { id: 'xrange', title: 'XRANGE of 100', size: 100, fill: stream },
];

const CONTENTS = [
  { id: '', title: '', target: 2, make: shortText, binary: false },
  { id: '-chinese', title: ', Chinese text', target: 1.5, make: chineseText, binary: false },
  { id: '-buffer', title: ', Buffers', target: 1.5, make: shortText, binary: true },
  {
    id: '-json',
    title: ', 4 KB JSON',
    target: 1,
    make: (index: number) => jsonText(4096, index),
    binary: false,
  },
];

export const collectionWorkloads: Workload[] = CONTENTS.flatMap((content) =>
  SHAPES.map((shape) => ({
    id: shape.id + content.id,
    title: shape.title + content.title,
    target: shape.id + content.id === 'mget' ? 'cpu' : content.target,
    callers: 16,
    async prepare(context) {
      const values = times(shape.size, content.make);
      const expected: Raw[] = content.binary ? values.map((value) => Buffer.from(value)) : values;
      const { fetch, valueAt } = await shape.fill(context, values, content.binary);
      return {
        call: fetch,
        // Each call checks another element, so that all are covered many times over.
        check: (reply, index) =>
          expectEqual(valueAt(reply, index % shape.size), expected[index % shape.size]),
      };
    },
  })),
);
