import type { Connection } from '../connection/connection';
import type { Sender } from '../connection/internal-commands';
import type { Request } from '../connection/request';
import type { Address } from '../connection/socket';
import type { Endpoint } from '../endpoint/endpoint';
import type { ReservedConnection } from '../endpoint/reserved-connection';
import type { ConnectionStatus } from '../endpoint/settings';
import type { Argument } from '../resp/types';

/** One primary. It takes requests that mean something on that server only. */
export interface Primary extends Sender {
  /** A further connection, outside the pools. */
  dial(): Promise<Connection>;
}

/** All that the rest of the client knows about where its servers are. */
export interface Router {
  readonly status: ConnectionStatus;
  /** True while a request is waiting for a connection or a reply. */
  readonly isBusy: boolean;
  /** False if every request sent so far to the server of `keys` has been answered. */
  hasCallsUnderWay(keys: readonly Argument[]): boolean;
  /** For traces: the one primary that a request is for, if that is known. */
  addressFor(request: Request): Address | undefined;
  /** Why a pipeline cannot run. For one that goes in parts, this has to be known before the first is sent. */
  refusalOfPipeline?(pipeline: Request): Error | undefined;
  /** Sends a command, a pipeline or a transaction. Failures settle the request; it never throws. */
  send(request: Request): void;
  /** A connection to the server of `keys`. `previous` is the one on which the last attempt failed, if any. */
  reserve(
    keys: readonly Argument[],
    patience: number,
    previous?: ReservedConnection,
  ): Promise<ReservedConnection>;
  /** The server of a sharded channel, or one for ordinary channels. */
  endpointFor(channel: string | undefined, isRetry: boolean): Promise<Endpoint>;
  primaries(): Promise<Primary[]>;
  /** Ends blocked calls and waits for a server that is away, which might never end by themselves. */
  beginClose(): void;
  close(): void;
}
