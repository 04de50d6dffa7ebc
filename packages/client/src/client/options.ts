import type { ConnectionOptions } from 'node:tls';
import type { Credentials, ExpiringCredentials } from '../endpoint/settings';
import type { AddressMap } from '../routing/address-map';

/** Options for the calls made through one `with()`. */
export interface CallOptions {
  /** Gives stored values as Buffers. */
  binary?: boolean | undefined;
  /** Gives integer replies as bigints. */
  bigint?: boolean | undefined;
  /** Answers repeated reads from memory, until the server reports a change. */
  cache?: boolean | undefined;
  /** Milliseconds after which a call fails, whether or not it was sent. `Infinity` lifts the client's. */
  timeout?: number | undefined;
  signal?: AbortSignal | undefined;
  /** Put before every key, in place of the client's own prefix. */
  keyPrefix?: string | undefined;
  /** With `replica`, single reads go to the replicas of a cluster or of Sentinel, and may be stale. */
  readFrom?: 'primary' | 'replica' | undefined;
}

/** The `CallOptions` of a client or view, with the defaults filled in. */
export interface CallOptionsInForce {
  binary: boolean;
  bigint: boolean;
  cache: boolean;
  keyPrefix: string;
  readFrom: 'primary' | 'replica';
  /** Undefined if there is none. */
  timeout: number | undefined;
  /** The signal of each `with()` that gave one; undefined if none did. Any of them ends a call. */
  signals: AbortSignal[] | undefined;
}

/** Options that every kind of client takes. They win over what the URL says. */
export interface CommonOptions extends Pick<CallOptions, 'timeout' | 'keyPrefix' | 'readFrom'>, Credentials {
  /** Asked for each new connection and before `expiresAt`, for passwords and tokens that change. */
  credentials?: (() => ExpiringCredentials | Promise<ExpiringCredentials>) | undefined;
  /** Turns TLS on, with Node's options for `tls.connect` if it is an object. */
  tls?: boolean | ConnectionOptions | undefined;
  /** Shown in CLIENT LIST. */
  name?: string | undefined;
  /** Whether to send CLIENT SETINFO. Default: only without a username, as an ACL user may lack the permission. */
  libraryInfo?: boolean | undefined;
  /** Lets the process exit while the client has no call under way and no subscription. */
  unref?: boolean | undefined;
  /** Replies are the same on both. Default 3. */
  protocol?: 2 | 3 | undefined;
  /** The IP version to resolve host names to. Default 0, either. */
  family?: 0 | 4 | 6 | undefined;
  /** Milliseconds to connect and log in. Default 5,000. */
  connectTimeout?: number | undefined;
  /** Milliseconds that a server may owe a reply in silence before the connection is replaced. Default 5,000. */
  silenceTimeout?: number | undefined;
  /** Milliseconds that a command waits for a server that has gone away. Default 5,000. */
  reconnectWait?: number | undefined;
  /** Commands that may wait for a server that is away or slow. Default 100,000. */
  maxQueuedCommands?: number | undefined;
  /** Bytes that may wait for a server that is away or slow. Default 64 MiB. */
  maxQueuedBytes?: number | undefined;
  /** The memory that `with({ cache: true })` may use, in bytes. Default 32 MiB. */
  maxCacheBytes?: number | undefined;
  /** Bytes in one reply. Default 1 GiB. */
  maxReplySize?: number | undefined;
  /** Connections per server for `watch`, `update`, `groupCommit` and `durable`. Default 16. */
  maxTransactionConnections?: number | undefined;
  /** Connections per server for blocking commands. Default 1,024. */
  maxBlockingConnections?: number | undefined;
  /** Puts keys, values and replies into traces and diagnostics events. Passwords stay out. */
  traceArguments?: boolean | undefined;
  /** Turns an address that a cluster node or sentinel announces into one that this process can reach. */
  mapAddress?: AddressMap | undefined;
}

export interface SentinelOptions extends Credentials {
  /** The name under which the sentinels know the primary. */
  name: string;
  /** URLs or `host:port` of some sentinels. The port defaults to 26379. */
  nodes: readonly string[];
  /** For the sentinels themselves. Default: as for the data servers. */
  tls?: boolean | ConnectionOptions | undefined;
}

export interface ClientOptions extends CommonOptions {
  url?: string | undefined;
  host?: string | undefined;
  port?: number | undefined;
  /** A Unix socket. */
  path?: string | undefined;
  db?: number | undefined;
  /** Finds the primary through Redis Sentinel. The other options then apply to the data servers. */
  sentinel?: SentinelOptions | undefined;
  /** Allows the address of a cluster node or a sentinel, to administer that one process. */
  direct?: boolean | undefined;
}

export interface ClusterOptions extends CommonOptions {
  /** Valkey 9 has databases on a cluster too. Redis has only 0. */
  db?: number | undefined;
}
