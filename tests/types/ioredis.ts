import type { Client } from '@pipewatch/client';
import Redis, {
  type Callback,
  type ChainableCommander,
  Cluster,
  type RedisOptions,
  type Result,
} from '@pipewatch/client/ioredis';
import { Queue } from 'bullmq';

declare module '@pipewatch/client/ioredis' {
  interface RedisCommander<Context> {
    addCapped(key: string, cap: number, callback?: Callback<number>): Result<number, Context>;
  }
}

const options: RedisOptions = {
  host: 'h',
  retryStrategy: (times) => times * 50,
  reconnectOnError: (error) => error.message === '',
};
const redis: Redis = new Redis(6379, 'host', options);
const either: Redis | Cluster = Math.random()
  ? new Redis('redis://host')
  : new Cluster([{ host: 'h', port: 1 }], { redisOptions: options });
const nested: Cluster = new Redis.Cluster(['redis://host']);

export const replies = {
  get: (await either.get('k')) satisfies string | null,
  getBuffer: (await nested.getBuffer('k')) satisfies Buffer | null,
  set: (await redis.set('k', 1, 'EX', 60, 'NX')) satisfies 'OK' | null,
  setGet: (await redis.set('k', 1, 'GET'))?.toUpperCase(),
  mget: (await redis.mget(['a', 'b'])) satisfies (string | null)[],
  del: (await redis.del(...['a', 'b'])) satisfies number,
  hset: (await redis.hset('k', { a: 1 })) satisfies number,
  hgetall: (await redis.hgetall('k')) satisfies Record<string, string>,
  zadd: (await redis.zadd('k', 'NX', 1, 'a')) satisfies number,
  zscore: (await redis.zscore('k', 'a')) satisfies string | null,
  zrange: (await redis.zrange('k', 0, -1, 'WITHSCORES')) satisfies string[],
  lpop: (await redis.lpop('k')) satisfies string | null,
  lpopCount: (await redis.lpop('k', 2)) satisfies string[] | null,
  blpop: (await redis.blpop('k', 0)) satisfies [string, string] | null,
  scan: (await redis.scan('0', 'MATCH', '*')) satisfies [string, string[]],
  xread: (await redis.xread('STREAMS', 'k', '$')) satisfies [string, [string, string[]][]][] | null,
  ping: (await redis.ping()) satisfies 'PONG',
  evaluated: (await redis.eval('return 1', 0)) as number,
  own: (await redis.addCapped('k', 1)) satisfies number,
  batch: (await redis.multi().set('k', 1).addCapped('k', 1).exec()) satisfies
    | [Error | null, unknown][]
    | null,
  pipeline: redis.pipeline([['get', 'k']]) satisfies ChainableCommander,
  native: redis.native satisfies Client,
};

redis.get('k', (error, value) => error ?? value?.length);
redis.subscribe('a', 'b', (error, count) => error ?? count);
redis
  .on('message', (channel, message) => channel.length + message.length)
  .on('error', (error) => error.message);
redis.scanStream({ match: '*' }).on('data', (keys: string[]) => keys);
redis.duplicate({ db: 1 }).status satisfies string;
new Queue('jobs', { connection: redis });

export class Service extends Redis {
  constructor() {
    super({ lazyConnect: true });
  }
}

// @ts-expect-error A reply is text.
(await redis.get('k')) satisfies number | null;
// @ts-expect-error An object would be stored as "[object Object]".
redis.set('k', { a: 1 });
// @ts-expect-error There is no such command.
redis.gett('k');
