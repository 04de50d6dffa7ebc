import {
  type Client,
  consume,
  createClient,
  createCluster,
  defineScript,
  type StreamEntry,
} from '@pipewatch/client';
import { type Connect, HOST, LAST_FIELD, methodOf, type Target, TIME_LIMIT } from './driver';

export function open({ port, ca, cluster }: Target): Client {
  const url = `redis://${HOST}:${port}`;
  return cluster ? createCluster([url]) : createClient(url, ca ? { tls: { ca } } : {});
}

export const connect: Connect = async (target) => {
  const redis = await open(target).connect();
  const bytes = redis.with({ binary: true });
  return {
    raw: (name, ...args) => redis.call(name as string, args),
    method: (name) => methodOf(redis, name),
    get: (key, binary) => (binary ? bytes.get(key) : redis.get(key)),
    async limitedGets() {
      const timed = await createClient({ host: HOST, port: target.port, timeout: TIME_LIMIT }).connect();
      const view = redis.with({ timeout: TIME_LIMIT });
      return {
        'client-timeout': (key) => timed.get(key),
        'view-timeout': (key) => view.get(key),
        'call-timeout': (key) => redis.with({ timeout: TIME_LIMIT }).get(key),
        'call-signal': (key) => redis.with({ signal: new AbortController().signal }).get(key),
      };
    },
    async cachedReads() {
      const cached = redis.with({ cache: true });
      return { get: (key) => cached.get(key), hgetall: (key) => cached.hgetall(key) };
    },
    set: (key, value) => redis.set(key, value),
    mget: (keys, binary) => (binary ? bytes.mget(keys) : redis.mget(keys)),
    lrange: (key, binary) => (binary ? bytes.lrange(key, 0, -1) : redis.lrange(key, 0, -1)),
    hgetall: (key, binary) => (binary ? bytes.hgetall(key) : redis.hgetall(key)),
    xrange: (key, binary) => (binary ? bytes.xrange(key, '-', '+') : redis.xrange(key, '-', '+')),
    setAll(keys, value) {
      const pipeline = redis.pipeline();
      for (const key of keys) pipeline.set(key, value);
      return pipeline.exec();
    },
    multi: (key, value, counter) => redis.multi().set(key, value).incr(counter).get(key).exec(),
    script(source) {
      const script = defineScript(source);
      return (keys, args) => redis.run(script, keys, args);
    },
    subscribe: async (channel, onMessage) => void (await redis.subscribe(channel, onMessage)),
    async consume(stream, group, count, handle) {
      let left = count;
      let finish = (): void => {};
      const finished = new Promise<void>((resolve) => {
        finish = resolve;
      });
      const consumer = consume(redis, {
        stream,
        group,
        handler(entry) {
          handle(entry.fields[LAST_FIELD]);
          if (--left === 0) finish();
        },
      });
      await finished;
      await consumer.stop();
    },
    transact: (key, decide) =>
      redis.watch([key], async (tx) => {
        const batch = tx.multi();
        for (const [account, amount] of decide(await tx.get(key))) batch.incrby(account, amount);
        return batch;
      }),
    update: (key, change) => redis.update(key, change),
    batchReplyOf: (replies, index) => (replies as unknown[])[index],
    hashValueOf: (reply, _index, field) => (reply as Record<string, unknown>)[field],
    entryValueOf: (reply, index) => (reply as StreamEntry<unknown>[])[index]?.fields[LAST_FIELD],
  };
};
