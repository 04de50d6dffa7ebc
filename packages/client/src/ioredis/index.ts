import { Cluster } from './cluster';
import { Command } from './command';
import { Redis } from './redis';

export { ReplyError } from '../index';
export { MaxRetriesPerRequestError, WatchError } from './errors';
export type {
  ClusterNode,
  ClusterOptions,
  DNSLookupFunction,
  NatMap,
  NodeRole,
  RedisOptions,
  RedisOptions as CommonRedisOptions,
  SentinelAddress,
} from './options';
export { Pipeline } from './pipeline';
export { ScanStream, type ScanStreamOptions } from './scan-stream';
export type { RedisStatus, RedisStatus as ClusterStatus } from './state/lifecycle';
export type {
  Callback,
  ChainableCommander,
  ClientContext,
  RedisCommander,
  RedisKey,
  RedisValue,
  Result,
} from './types';
export { Cluster, Command, Redis };
export default Redis;

Object.assign(Redis, { Cluster, Command });

/** A callback that logs the reply or the error. */
export function print(error: Error | null | undefined, reply?: unknown): void {
  console.log(error ? `Error: ${error}` : `Reply: ${reply}`);
}
