import {
  Batch,
  ClusterBatch,
  Decoder,
  GlideClient,
  GlideClientConfiguration,
  GlideClusterClient,
  InfBoundary,
  Logger,
  Script,
} from '@valkey/valkey-glide';
import { consumerLoop, pooledWatch } from './by-hand';
import { type Connect, type Driver, HOST, methodOf, type Target } from './driver';

type Fields = [field: unknown, value: unknown][];
type Entry = [id: string, fields: Fields | null];

const BYTES = { decoder: Decoder.Bytes };
const { NegativeInfinity, PositiveInfinity } = InfBoundary;

function configuration({ port, ca }: Target): GlideClientConfiguration {
  const tls = { useTLS: true, advancedConfiguration: { tlsAdvancedConfiguration: { rootCertificates: ca } } };
  // Its defaults, 250 ms and 1,000 requests in flight, fail the large and the crowded workloads outright.
  return {
    addresses: [{ host: HOST, port }],
    requestTimeout: 10_000,
    inflightRequestsLimit: 200_000,
    ...(ca ? tls : {}),
  };
}

async function open(target: Target): Promise<GlideClient> {
  if (!target.cluster) return GlideClient.createClient(configuration(target));
  const { addresses, requestTimeout, inflightRequestsLimit } = configuration(target);
  const cluster = await GlideClusterClient.createClient({ addresses, requestTimeout, inflightRequestsLimit });
  return cluster as unknown as GlideClient;
}

export const connect: Connect = async (target) => {
  Logger.init('error');
  const redis = await open(target);
  const raw: Driver['raw'] = (...args) => redis.customCommand(args);
  return {
    raw,
    method: (name) => methodOf(redis, name),
    get: (key, binary) => redis.get(key, binary ? BYTES : undefined),
    // Glide always has a timeout.
    limitedGets: async () => ({ 'client-timeout': (key) => redis.get(key) }),
    set: (key, value) => redis.set(key, value),
    mget: (keys, binary) => redis.mget(keys, binary ? BYTES : undefined),
    lrange: (key, binary) => redis.lrange(key, 0, -1, binary ? BYTES : undefined),
    hgetall: (key, binary) => redis.hgetall(key, binary ? BYTES : undefined),
    xrange: (key, binary) =>
      redis.xrange(key, NegativeInfinity, PositiveInfinity, binary ? BYTES : undefined),
    setAll(keys, value) {
      const batch = target.cluster ? (new ClusterBatch(false) as unknown as Batch) : new Batch(false);
      for (const key of keys) batch.set(key, value);
      return redis.exec(batch, true);
    },
    multi: (key, value, counter) => redis.exec(new Batch(true).set(key, value).incr(counter).get(key), true),
    script(source) {
      const script = new Script(source);
      return (keys, args) => redis.invokeScript(script, { keys, args });
    },
    async subscribe(channel, onMessage) {
      await GlideClient.createClient({
        ...configuration(target),
        pubsubSubscriptions: {
          channelsAndPatterns: { [GlideClientConfiguration.PubSubChannelModes.Exact]: new Set([channel]) },
          callback: ({ message }) => onMessage(message as string),
        },
      });
    },
    consume: consumerLoop<Entry>({
      raw,
      async read(stream, group, count) {
        const reply = await redis.xreadgroup(group, 'c', { [stream]: '>' }, { count });
        return Object.entries(reply?.[0]?.value ?? {});
      },
      idOf: ([id]) => id,
      lastValueOf: ([, fields]) => fields?.at(-1)?.[1],
      ack: (stream, group, ids) => redis.xack(stream, group, ids),
    }),
    ...pooledWatch(async () => {
      const own = await open(target);
      return {
        async watchAndGet(key) {
          const replies = await own.exec(new Batch(false).customCommand(['WATCH', key]).get(key), true);
          return replies?.[1] as string | null;
        },
        async commit(writes) {
          const batch = new Batch(true);
          for (const write of writes) 'set' in write ? batch.set(...write.set) : batch.incrBy(...write.add);
          return (await own.exec(batch, true)) !== null;
        },
      };
    }),
    batchReplyOf: (replies, index) => (replies as unknown[])[index],
    hashValueOf: (reply, index) => (reply as { value: unknown }[])[index]?.value,
    entryValueOf: (reply, _index, id) => (reply as Record<string, Fields>)[id]?.at(-1)?.[1],
  };
};
