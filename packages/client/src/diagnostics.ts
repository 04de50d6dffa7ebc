import { channel } from 'node:diagnostics_channel';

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

/** Published on `pipewatch:connection` for every socket, leased ones included. */
export interface ConnectionEvent {
  state: 'ready' | 'closed';
  address: string;
  error?: Error;
}

export const commandChannel = channel('pipewatch:command');
export const batchChannel = channel('pipewatch:batch');
export const connectionChannel = channel('pipewatch:connection');
const retryChannel = channel('pipewatch:retry');

export function reportRetry(reason: RetryEvent['reason'], attempt: number): void {
  if (retryChannel.hasSubscribers) retryChannel.publish({ reason, attempt } satisfies RetryEvent);
}
