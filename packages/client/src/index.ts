export type { CacheStats } from './cache/read-cache';
export type { BulkCommand, BulkOptions, BulkSource } from './client/bulk';
export { Client, type ClientStatus } from './client/client';
export { createClient, createCluster } from './client/create';
export type { Monitor, MonitorHandler } from './client/monitor';
export type { MonitoredCommand } from './client/monitor-line';
export type {
  CallOptions,
  CallOptionsInForce,
  ClientOptions,
  ClusterOptions,
  SentinelOptions,
} from './client/options';
export type { Message, MessageHandler, SubscribeOptions, Subscription } from './client/pubsub/subscription';
export type { ScanOptions } from './client/scan';
export { type CommandOptions, defineCommand, type KeyPlace } from './commands/define';
export type * from './commands/public-types';
export { defineScript, type Script } from './commands/script';
export type {
  BatchEvent,
  BatchTrace,
  CommandEvent,
  CommandTrace,
  ConnectionEvent,
  ConnectTrace,
  RetryEvent,
} from './diagnostics';
export type { Credentials, ExpiringCredentials, LifecycleEvents } from './endpoint/settings';
export * from './errors';
/** @internal For the package's other entry points, which share this one's copy of the core. */
export * as internals from './internals';
export * from './patterns';
export type { AddressMap, HostAndPort } from './routing/address-map';
export type { Atomic, AtomicCommit, AtomicResult } from './transactions/atomic-types';
export type { Commit, Committable, Multi, Outcome, Pipeline, WatchResult } from './transactions/batch-types';
export type { GroupPlan } from './transactions/group/group-commit';
export type { GroupMember } from './transactions/group/member';
export type { Updater } from './transactions/group/update';
export type {
  AlreadyCommitted,
  CommitOptions,
  Durability,
  Eviction,
  GroupOptions,
  UpdateOptions,
  WatchOptions,
} from './transactions/options';
export type { Bounds, Expectation } from './transactions/step/expectation';
export type { Unmet } from './transactions/step/outcome';
export type { Tx } from './transactions/watch/tx';
