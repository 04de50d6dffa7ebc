import { channel, tracingChannel } from 'node:diagnostics_channel';
import { withoutContext } from './async-context';

interface Finished {
  /** Milliseconds from the call to its outcome. */
  duration: number;
  error: unknown;
}

export interface TracedCommand {
  command: string;
  /** Present only with the client option `traceArguments`. */
  args?: readonly (string | Uint8Array)[];
}

/** Published on `pipewatch:command` as each command settles. */
export interface CommandEvent extends Finished, TracedCommand {}

/** Published on `pipewatch:batch` as each pipeline or transaction settles. */
export interface BatchEvent extends Finished {
  atomic: boolean;
  commands: TracedCommand[];
}

/** Published on `pipewatch:retry` before a command is sent again or a `watch` callback runs again. */
export interface RetryEvent {
  reason: 'conflict' | 'connection' | 'redirect';
  /** The number of the attempt that failed, from 1. */
  attempt: number;
}

/** Published on `pipewatch:connection` for every socket, reserved ones included. */
export interface ConnectionEvent {
  state: 'ready' | 'closed';
  address: string;
  error?: Error;
}

/** The context of the tracing channel `pipewatch:connect`, and what the other two have in common. */
export interface ConnectTrace {
  /** A host or a socket's path. Undefined until a server is chosen, and for work that several nodes share. */
  serverAddress: string | undefined;
  serverPort: number | undefined;
  database: number;
  /** Set before the `error` event. */
  error?: Error;
}

/** The context of the tracing channel `pipewatch:command`. */
export interface CommandTrace extends ConnectTrace {
  command: string;
  /** Each is `'?'` without the client option `traceArguments`. */
  args: readonly (string | Uint8Array)[];
  /** Set before `asyncStart`, and only with `traceArguments`. */
  result?: unknown;
}

/** The context of the tracing channel `pipewatch:batch`. */
export interface BatchTrace extends ConnectTrace {
  /** `MULTI` stands for any transaction. */
  batchMode: 'MULTI' | 'PIPELINE';
  batchSize: number;
  commands: Pick<CommandTrace, 'command' | 'args'>[];
  /** Set before `asyncStart`, and only with `traceArguments`. */
  result?: unknown;
}

export const commandChannel = channel('pipewatch:command');
export const batchChannel = channel('pipewatch:batch');
const connectionChannel = channel('pipewatch:connection');
const retryChannel = channel('pipewatch:retry');

export const commandTracing = tracingChannel<unknown, CommandTrace>('pipewatch:command');
export const batchTracing = tracingChannel<unknown, BatchTrace>('pipewatch:batch');
export const connectTracing = tracingChannel<unknown, ConnectTrace>('pipewatch:connect');

export function serverOf(
  address: { host: string; port: number } | { path: string } | undefined,
): Pick<ConnectTrace, 'serverAddress' | 'serverPort'> {
  if (address !== undefined && 'path' in address)
    return { serverAddress: address.path, serverPort: undefined };
  return { serverAddress: address?.host, serverPort: address?.port };
}

export function reportRetry(reason: RetryEvent['reason'], attempt: number): void {
  if (!retryChannel.hasSubscribers) return;
  const publish = (): void => retryChannel.publish({ reason, attempt } satisfies RetryEvent);
  // A conflict is met by the transaction's own caller. A lost connection may be noticed by any caller.
  if (reason === 'conflict') publish();
  else withoutContext(publish);
}

export function reportConnection(event: ConnectionEvent): void {
  if (connectionChannel.hasSubscribers) withoutContext(() => connectionChannel.publish(event));
}
