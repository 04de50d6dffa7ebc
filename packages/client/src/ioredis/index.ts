import { Redis } from './redis';

export { ReplyError } from '../index';
export { Cluster } from './cluster';
export { Command } from './command';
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
export { Redis };
export default Redis;

/** A callback that logs the reply or the error. */
export function print(error: Error | null | undefined, reply?: unknown): void {
  console.log(error ? `Error: ${error}` : `Reply: ${reply}`);
}
