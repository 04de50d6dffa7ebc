import type { Connection, ConnectionSettings } from '../connection/connection';

export interface Credentials {
  username?: string | undefined;
  password?: string | undefined;
}

export interface ExpiringCredentials extends Credentials {
  /** When a token stops working: a Date, or Unix milliseconds. Open connections log in again before then. */
  expiresAt?: Date | number | undefined;
}

/** `idle` is before the first call, and after a first attempt to connect has failed. */
export type ConnectionStatus = 'idle' | 'connecting' | 'ready' | 'reconnecting';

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
  readonly credentials: () => ExpiringCredentials | Promise<ExpiringCredentials>;
  readonly db: number;
  readonly name: string | undefined;
  readonly libraryInfo: boolean | undefined;
  readonly protocol: 2 | 3;
  /** The kind of server to expect; undefined accepts any. */
  readonly mode: 'standalone' | 'cluster' | 'sentinel' | undefined;
  readonly reconnectWait: number;
  readonly maxQueuedCommands: number;
  readonly maxQueuedBytes: number;
  readonly maxTransactionConnections: number;
  readonly maxBlockingConnections: number;
  readonly emit: Emit;
  /** Called for each connection that is made. */
  readonly onConnected: () => void;
  /** True for a refusal of the login that leaves the connection usable. */
  readonly excusesLogin?: (refusal: Error) => boolean;
  /** Runs after each handshake, and may turn the server down by throwing. */
  readonly prepare?: (connection: Connection) => Promise<void>;
  /**
   * Replaces the pause before every attempt of the shared connection but the first. With it, even a server that
   * has never answered is tried again. `hurry` fires when the pause should be cut short.
   */
  readonly pauseBeforeReconnect?: (hurry: AbortSignal) => Promise<void>;
}
