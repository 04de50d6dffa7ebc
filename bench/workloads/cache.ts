import type { CachedReads } from '../drivers/driver';
import { jsonText, shortText } from './data';
import { cycle, expectEqual, store, times, type Workload } from './workload';

const KEYS = 1000;

function cachedGet(id: string, title: string, callers: number, make: (index: number) => string): Workload {
  return {
    id,
    title,
    target: 3,
    callers,
    async prepare(context) {
      const [keys, values] = [times(KEYS, context.key), times(KEYS, make)];
      await store(context, keys, values);
      const cached = (await context.driver.cachedReads?.()) as CachedReads;
      return {
        call: (index) => cached.get(cycle(keys, index)),
        check: (reply, index) => expectEqual((reply as string).length, cycle(values, index).length),
      };
    },
  };
}

const cachedHash: Workload = {
  id: 'cache-hash',
  title: 'HGETALL of 10, 1 caller',
  target: 3,
  callers: 1,
  async prepare({ driver, key }) {
    const keys = times(KEYS, key);
    const fields = times(10, (index) => [`field${index}`, shortText(index)]).flat();
    await Promise.all(keys.map((name) => driver.raw('HSET', name, ...fields)));
    const cached = (await driver.cachedReads?.()) as CachedReads;
    return {
      call: (index) => cached.hgetall(cycle(keys, index)),
      check: (reply) => expectEqual((reply as Record<string, string>).field9, fields.at(-1)),
    };
  },
};

export const cacheWorkloads: Workload[] = [
  cachedGet('cache-1', 'GET, 1 caller', 1, shortText),
  cachedGet('cache-1000', 'GET, 1,000 callers', 1000, shortText),
  cachedGet('cache-json', 'GET of 4 KB JSON, 1 caller', 1, (index) => jsonText(4096, index)),
  cachedHash,
];
