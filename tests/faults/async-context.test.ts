import { AsyncLocalStorage } from 'node:async_hooks';
import { consume } from '@pipewatch/client';
import { describe, expect } from 'vitest';
import { freshKeys, gate, times } from '../support/clients';
import { nextEvent, test } from '../support/fault-fixtures';
import { until } from '../support/redis-cluster';
import { hasRedis } from '../support/targets';

const storage = new AsyncLocalStorage<string>();
const foreign = (seen, own) => seen.filter((store) => store !== own && store !== undefined);

describe.runIf(hasRedis)("a callback runs in its own caller's async context, or in none", () => {
  test('a message handler', async ({ redis, direct }) => {
    const [first, second] = freshKeys();
    const seen = gate<unknown>();
    await storage.run('stranger', () => redis.subscribe(first, () => {}));
    await storage.run('own', () => redis.subscribe(second, () => seen.open(storage.getStore())));
    await direct.publish(second, 'hello');
    expect(foreign([await seen.opened], 'own')).toEqual([]);
  });

  test('an event listener', async ({ redis, proxy }) => {
    const seen = [];
    storage.run('own', () => {
      for (const name of ['ready', 'disconnect', 'close'] as const)
        redis.on(name, () => seen.push(storage.getStore()));
    });
    await storage.run('stranger', () => redis.ping());
    proxy.cutAll();
    await nextEvent(redis, 'ready');
    await storage.run('stranger', () => redis.close());
    expect(seen).toHaveLength(4);
    expect(foreign(seen, 'own')).toEqual([]);
  });

  test('a credentials provider', async ({ connect, proxy }) => {
    const seen = [];
    const credentials = () => {
      seen.push(storage.getStore());
      return {};
    };
    const redis = storage.run('own', () => connect(proxy.url, { credentials }));
    await storage.run('stranger', () => redis.ping());
    proxy.cutAll();
    await nextEvent(redis, 'ready');
    expect(seen.length).toBeGreaterThanOrEqual(2);
    expect(foreign(seen, 'own')).toEqual([]);
  });

  test("bulk's source and onProgress", async ({ redis }) => {
    const [key] = freshKeys();
    await storage.run('stranger', () => redis.ping());
    const load = async () => {
      const seen = [];
      function* commands() {
        for (let index = 0; index < 1000; index++) {
          seen.push(storage.getStore());
          yield ['INCR', key] as const;
        }
      }
      await redis.bulk(commands(), { onProgress: () => void seen.push(storage.getStore()) });
      return seen;
    };
    const [first, second] = await Promise.all([storage.run('first', load), storage.run('second', load)]);
    expect(first.length).toBeGreaterThan(1000);
    expect([...foreign(first, 'first'), ...foreign(second, 'second')]).toEqual([]);
  });

  test("a consumer's handler and onError, even after a handler has called enterWith", async ({ redis }) => {
    const [stream] = freshKeys();
    await storage.run('stranger', () => Promise.all(times(3, (n) => redis.xadd(stream, '*', { n }))));
    const seen = [];
    const consumer = storage.run('own', () =>
      consume(redis, {
        stream,
        group: 'group',
        retryDelay: 0,
        handler({ id, fields, deliveries }) {
          seen.push(storage.getStore());
          storage.enterWith(id);
          if (fields.n === '1' && deliveries === 1) throw new Error('Once more.');
        },
        onError() {
          seen.push(storage.getStore());
          storage.enterWith('onError');
        },
      }),
    );
    await until('every entry is handled', () => seen.length === 5);
    await consumer.stop();
    expect(foreign(seen, 'own')).toEqual([]);
  });
});
