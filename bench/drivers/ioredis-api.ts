import type { Cluster, Redis } from 'ioredis';
import { consumerLoop, pooledWatch } from './by-hand';
import { type Driver, HOST, methodOf, type Target, TIME_LIMIT } from './driver';

type Entry = [id: string, fields: string[]];

/** ioredis itself, or Pipewatch's drop-in for it. */
export interface Library {
  Redis: typeof Redis;
  Cluster: typeof Cluster;
}

function open(
  { Redis, Cluster }: Library,
  { port, ca, cluster }: Target,
  enableAutoPipelining: boolean,
): Redis {
  if (cluster) return new Cluster([{ host: HOST, port }], { enableAutoPipelining }) as unknown as Redis;
  return new Redis({ host: HOST, port, enableAutoPipelining, ...(ca ? { tls: { ca } } : {}) });
}

export async function connectWith(
  library: Library,
  target: Target,
  autoPipelining: boolean,
): Promise<Driver> {
  const redis = open(library, target, autoPipelining);
  await redis.ping();
  let scripts = 0;
  const raw: Driver['raw'] = (name, ...args) => redis.call(name as string, args);
  return {
    raw,
    forBullMq: () => redis.duplicate({ maxRetriesPerRequest: null }),
    method: (name) => methodOf(redis, name),
    get: (key, binary) => (binary ? redis.getBuffer(key) : redis.get(key)),
    async limitedGets() {
      const timed = redis.duplicate({ commandTimeout: TIME_LIMIT });
      await timed.ping();
      return { 'client-timeout': (key) => timed.get(key) };
    },
    set: (key, value) => redis.set(key, value),
    mget: (keys, binary) => (binary ? redis.mgetBuffer(keys) : redis.mget(keys)),
    lrange: (key, binary) => (binary ? redis.lrangeBuffer(key, 0, -1) : redis.lrange(key, 0, -1)),
    hgetall: (key, binary) => (binary ? redis.hgetallBuffer(key) : redis.hgetall(key)),
    xrange: (key, binary) => (binary ? redis.xrangeBuffer(key, '-', '+') : redis.xrange(key, '-', '+')),
    setAll(keys, value) {
      // Its cluster client refuses a pipeline that spans nodes.
      if (target.cluster) return Promise.all(keys.map((key) => redis.set(key, value)));
      const pipeline = redis.pipeline();
      for (const key of keys) pipeline.set(key, value);
      return pipeline.exec();
    },
    multi: (key, value, counter) => redis.multi().set(key, value).incr(counter).get(key).exec(),
    script(lua, numberOfKeys) {
      const name = `benchscript${scripts++}`;
      redis.defineCommand(name, { lua, numberOfKeys });
      const run = methodOf(redis, name);
      return (keys, args) => run(...keys, ...args);
    },
    async subscribe(channel, onMessage) {
      await open(library, target, false)
        .on('message', (_channel, message) => onMessage(message))
        .subscribe(channel);
    },
    consume: consumerLoop<Entry>({
      raw,
      async read(stream, group, count) {
        const reply = await redis.xreadgroup('GROUP', group, 'c', 'COUNT', count, 'STREAMS', stream, '>');
        return (reply as [string, Entry[]][])[0]?.[1] ?? [];
      },
      idOf: ([id]) => id,
      lastValueOf: ([, fields]) => fields.at(-1),
      ack: (stream, group, ids) => redis.xack(stream, group, ...ids),
    }),
    ...pooledWatch(async () => {
      const own = open(library, target, autoPipelining);
      return {
        watchAndGet: async (key) => (await Promise.all([own.watch(key), own.get(key)]))[1],
        async commit(writes) {
          const multi = own.multi();
          for (const write of writes) 'set' in write ? multi.set(...write.set) : multi.incrby(...write.add);
          return (await multi.exec()) !== null;
        },
      };
    }),
    batchReplyOf: (replies, index) =>
      target.cluster ? (replies as unknown[])[index] : (replies as unknown[][])[index]?.[1],
    hashValueOf: (reply, _index, field) => (reply as Record<string, unknown>)[field],
    entryValueOf: (reply, index) => (reply as Entry[])[index]?.[1].at(-1),
  };
}
