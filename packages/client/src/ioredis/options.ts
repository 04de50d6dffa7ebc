import type { SrvRecord } from 'node:dns';
import type { ConnectionOptions } from 'node:tls';
import type { ClientOptions, HostAndPort } from '../index';

/** Gives the milliseconds to wait before the next attempt. Anything but a number gives up. */
// biome-ignore lint/suspicious/noConfusingVoidType: a strategy that only logs returns nothing.
export type RetryStrategy = (times: number, reason?: Error) => number | null | undefined | void;
/** `true` or 1 reconnects. 2 also sends the command again, if it is certain to have changed nothing. */
export type ReconnectOnError = (error: Error) => boolean | 0 | 1 | 2;
export type NatMap = Record<string, HostAndPort> | ((address: string) => HostAndPort | null);
export type NodeRole = 'master' | 'slave' | 'all';
export type ClusterNode = string | number | { host?: string | undefined; port?: number | undefined };
export type DNSLookupFunction = (
  hostname: string,
  callback: (error: NodeJS.ErrnoException | null | undefined, address: string, family?: number) => void,
) => void;

export interface ScriptDefinition {
  lua: string;
  /** Left out, each call gives the number as its first argument. */
  numberOfKeys?: number | undefined;
  readOnly?: boolean | undefined;
}

export interface SentinelAddress {
  host: string;
  port: number;
  family?: number;
}

type Optional<T> = { [Name in keyof T]?: T[Name] | undefined };

interface SharedOptions {
  keyPrefix: string;
  lazyConnect: boolean;
  enableOfflineQueue: boolean;
  enableReadyCheck: boolean;
  natMap: NatMap | null;
  scripts: Record<string, ScriptDefinition>;
  /** Prepared by HIMPORT PREPARE on every connection. Redis 8.10. */
  himportFieldsets: readonly { name: string | Buffer; fields: readonly (string | Buffer)[] }[];
  /** Commands are always pipelined. */
  enableAutoPipelining: boolean;
  autoPipeliningIgnoredCommands: string[];
  /** Takes a stack at each call, which is slow. Without it, a stack names the functions that await the call. */
  showFriendlyErrorStack: boolean;
  /** Options of the native client, such as `credentials` or `maxQueuedCommands`. They win over the others. */
  pipewatch: ClientOptions;
}

export interface RedisOptions
  extends Optional<
    SharedOptions & {
      host: string;
      port: number;
      path: string;
      family: number;
      tls: ConnectionOptions;
      username: string;
      password: string;
      db: number;
      connectionName: string;
      clientInfoTag: string;
      disableClientInfo: boolean;
      protocol: 2 | 3;
      replyMapping: 'legacy' | 'resp3';
      stringNumbers: boolean;
      readOnly: boolean;
      monitor: boolean;
      keepAlive: number;
      noDelay: boolean;
      connectTimeout: number;
      commandTimeout: number;
      socketTimeout: number;
      blockingTimeout: number;
      blockingTimeoutGrace: number;
      disconnectTimeout: number;
      maxLoadingRetryTime: number;
      maxRetriesPerRequest: number | null;
      retryStrategy: RetryStrategy | null;
      reconnectOnError: ReconnectOnError | null;
      autoResubscribe: boolean;
      /** Only reads are ever sent again. */
      autoResendUnfulfilledCommands: boolean;
      maintNotifications: 'auto' | 'disabled';
      name: string;
      role: 'master' | 'slave' | 'slave-master';
      sentinels: Partial<SentinelAddress>[];
      sentinelUsername: string;
      sentinelPassword: string;
      sentinelTLS: ConnectionOptions;
      enableTLSForSentinelMode: boolean;
      sentinelRetryStrategy: RetryStrategy | null;
      sentinelCommandTimeout: number;
      /** The sentinels are always followed. */
      failoverDetector: boolean;
      updateSentinels: boolean;
    }
  > {}

export interface ClusterOptions
  extends Optional<
    SharedOptions & {
      redisOptions: RedisOptions;
      scaleReads: NodeRole;
      clusterRetryStrategy: RetryStrategy | null;
      dnsLookup: DNSLookupFunction;
      /** Takes the host names of the startup nodes for names of SRV records. */
      useSRVRecords: boolean;
      resolveSrv: (
        name: string,
        callback: (error: Error | null | undefined, records?: SrvRecord[]) => void,
      ) => void;
      /** With the longest of the delays, this sets how long a command waits for its slot. */
      maxRedirections: number;
      retryDelayOnFailover: number;
      retryDelayOnClusterDown: number;
      retryDelayOnTryAgain: number;
      retryDelayOnMoved: number;
      slotsRefreshTimeout: number;
      slotsRefreshInterval: number;
      /** Sharded channels always work. */
      shardedSubscribers: boolean;
    }
  > {}

export const REDIS_DEFAULTS: RedisOptions = {
  host: 'localhost',
  port: 6379,
  family: 0,
  db: 0,
  keyPrefix: '',
  protocol: 3,
  replyMapping: 'legacy',
  role: 'master',
  keepAlive: 30_000,
  connectTimeout: 10_000,
  disconnectTimeout: 2000,
  maxLoadingRetryTime: 10_000,
  maxRetriesPerRequest: 20,
  retryStrategy: (times) => Math.min(25 * 2 ** times, 5000) + Math.floor(Math.random() * 200),
  sentinelRetryStrategy: (times) => Math.min(10 * times, 1000),
  lazyConnect: false,
  enableOfflineQueue: true,
  enableReadyCheck: true,
  autoResubscribe: true,
  autoResendUnfulfilledCommands: true,
  stringNumbers: false,
};

export const CLUSTER_DEFAULTS: ClusterOptions = {
  clusterRetryStrategy: (times) => Math.min(100 + 2 * times, 2000),
  scaleReads: 'master',
  maxRedirections: 16,
  retryDelayOnFailover: 100,
  retryDelayOnClusterDown: 100,
  retryDelayOnTryAgain: 100,
  retryDelayOnMoved: 0,
  lazyConnect: false,
  enableOfflineQueue: true,
  enableReadyCheck: true,
};
