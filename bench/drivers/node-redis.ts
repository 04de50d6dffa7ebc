import { createHash } from 'node:crypto';
import { createClient, createCluster, RESP_TYPES, WatchError } from 'redis';
import { consumerLoop, pooledWatch } from './by-hand';
import { type Connect, type Driver, HOST, LAST_FIELD, methodOf, type Target, TIME_LIMIT } from './driver';

type Entry = { id: string; message: Record<string, unknown> };

const single = ({ port, ca }: Target) =>
  createClient({ socket: ca ? { host: HOST, port, tls: true, ca } : { host: HOST, port } }).connect();

async function open(target: Target): ReturnType<typeof single> {
  if (!target.cluster) return single(target);
  const cluster = createCluster({ rootNodes: [{ url: `redis://${HOST}:${target.port}` }] });
  return (await cluster.connect()) as unknown as ReturnType<typeof single>;
}

export const connect: Connect = async (target) => {
  const redis = await open(target);
  const bytes = redis.withTypeMapping({ [RESP_TYPES.BLOB_STRING]: Buffer });
  const raw: Driver['raw'] = (...args) => redis.sendCommand(args);
  return {
    raw,
    method: (name) => methodOf(redis, name),
    get: (key, binary) => (binary ? bytes.get(key) : redis.get(key)),
    async limitedGets() {
      const socket = { host: HOST, port: target.port };
      const timed = await createClient({ socket, commandOptions: { timeout: TIME_LIMIT } }).connect();
      const view = redis.withCommandOptions({ timeout: TIME_LIMIT });
      return {
        'client-timeout': (key) => timed.get(key),
        'view-timeout': (key) => view.get(key),
        'call-timeout': (key) => redis.withCommandOptions({ timeout: TIME_LIMIT }).get(key),
        'call-signal': (key) => redis.withAbortSignal(new AbortController().signal).get(key),
      };
    },
    async cachedReads() {
      const socket = { host: HOST, port: target.port };
      const cached = await createClient({ socket, RESP: 3, clientSideCache: {} }).connect();
      return { get: (key) => cached.get(key), hgetall: (key) => cached.hGetAll(key) };
    },
    set: (key, value) => redis.set(key, value),
    mget: (keys, binary) => (binary ? bytes.mGet(keys) : redis.mGet(keys)),
    lrange: (key, binary) => (binary ? bytes.lRange(key, 0, -1) : redis.lRange(key, 0, -1)),
    hgetall: (key, binary) => (binary ? bytes.hGetAll(key) : redis.hGetAll(key)),
    xrange: (key, binary) => (binary ? bytes.xRange(key, '-', '+') : redis.xRange(key, '-', '+')),
    setAll(keys, value) {
      // Its cluster client sends a whole pipeline to one node.
      if (target.cluster) return Promise.all(keys.map((key) => redis.set(key, value)));
      const pipeline = redis.multi();
      for (const key of keys) pipeline.set(key, value);
      return pipeline.execAsPipeline();
    },
    multi: (key, value, counter) => redis.multi().set(key, value).incr(counter).get(key).exec(),
    script(source) {
      const sha = createHash('sha1').update(source).digest('hex');
      void redis.scriptLoad(source);
      return (keys, args) => redis.evalSha(sha, { keys, arguments: args });
    },
    subscribe: async (channel, onMessage) => (await single(target)).subscribe(channel, onMessage),
    consume: consumerLoop<Entry>({
      raw,
      async read(key, group, COUNT) {
        const reply = await redis.xReadGroup(group, 'c', { key, id: '>' }, { COUNT });
        return (reply as { messages: Entry[] }[] | null)?.[0]?.messages ?? [];
      },
      idOf: (entry) => entry.id,
      lastValueOf: (entry) => entry.message[LAST_FIELD],
      ack: (stream, group, ids) => redis.xAck(stream, group, ids),
    }),
    ...pooledWatch(async () => {
      const own = await single(target);
      return {
        watchAndGet: async (key) => (await Promise.all([own.watch(key), own.get(key)]))[1],
        commit(writes) {
          const multi = own.multi();
          for (const write of writes) 'set' in write ? multi.set(...write.set) : multi.incrBy(...write.add);
          return multi.exec().then(
            () => true,
            (error) => (error instanceof WatchError ? false : Promise.reject(error)),
          );
        },
      };
    }),
    batchReplyOf: (replies, index) => (replies as unknown[])[index],
    hashValueOf: (reply, _index, field) => (reply as Record<string, unknown>)[field],
    entryValueOf: (reply, index) => (reply as Entry[])[index]?.message[LAST_FIELD],
  };
};
