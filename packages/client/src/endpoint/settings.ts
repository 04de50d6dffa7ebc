import type { ConnectionSettings } from '../connection/connection';

export interface Credentials {
  username?: string | undefined;
  password?: string | undefined;
}

/** What happens to the connection that commands share. A cluster has one for each node. */
export interface LifecycleEvents {
  /** Connected and logged in, for the first time or again. */
  ready: [address: string];
  disconnect: [error: Error, address: string];
  /** A connection attempt failed, and another follows after `delay` ms. */
  reconnecting: [info: { address: string; attempt: number; delay: number }];
  /** Something failed that no caller was waiting for, such as a connection attempt. */
  error: [error: Error];
  close: [];
}

export type Emit = <Name extends keyof LifecycleEvents>(name: Name, ...args: LifecycleEvents[Name]) => void;

/** The client's options with defaults filled in; `ClientOptions` describes each. */
export interface EndpointSettings extends ConnectionSettings {
  readonly credentials: () => Credentials | Promise<Credentials>;
  readonly db: number;
  readonly name: string | undefined;
  readonly protocol: 2 | 3;
  /** The kind of server to expect; undefined accepts any. */
  readonly mode: 'standalone' | 'cluster' | 'sentinel' | undefined;
  readonly reconnectWait: number;
  readonly maxQueuedCommands: number;
  readonly maxQueuedBytes: number;
  readonly maxTransactionConnections: number;
  readonly maxBlockingConnections: number;
  readonly emit: Emit;
}
