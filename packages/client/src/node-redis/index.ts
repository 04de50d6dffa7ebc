import { UsageError } from '../index';
import { RedisClient } from './client';
import type { RedisClientOptions } from './options';

export type { RedisClient as RedisClientType } from './client';
export type { RedisClientOptions } from './options';

/** As much of a node-redis client as connect-redis, @keyv/redis and the socket.io adapters use. */
export function createClient(options: RedisClientOptions = {}): RedisClient {
  return new RedisClient(options);
}

function refuse(name: string): never {
  throw new UsageError(
    `@pipewatch/client/node-redis has no ${name}(). For a cluster or Sentinel, use @pipewatch/client/ioredis.`,
  );
}

export const createCluster = (..._options: unknown[]): never => refuse('createCluster');
export const createSentinel = (..._options: unknown[]): never => refuse('createSentinel');
