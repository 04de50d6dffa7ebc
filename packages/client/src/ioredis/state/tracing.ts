import { tracingChannel } from 'node:diagnostics_channel';
import { ignore, keyPositions } from '../../internals';
import type { MethodCall } from '../calls/arguments';
import type { Lifecycle } from './lifecycle';

// Monitoring tools that were set up for ioredis listen on its channels. The core's own are published as well.
const commandChannel = tracingChannel('ioredis:command');
const batchChannel = tracingChannel('ioredis:batch');
const connectChannel = tracingChannel('ioredis:connect');

export const isTracingCommands = (): boolean => commandChannel.hasSubscribers;

function serverOf({ options: { path, host, port } }: Lifecycle): object {
  return path ? { serverAddress: path, serverPort: undefined } : { serverAddress: host, serverPort: port };
}

/** Of the arguments, only the keys are shown. */
export function traceCommand<Result>(
  lifecycle: Lifecycle,
  call: MethodCall,
  send: () => Promise<Result>,
): Promise<Result> {
  if (!isTracingCommands()) return send();
  const keys = new Set(keyPositions(call.command, call.args));
  const args = call.args.map((arg, at) => (keys.has(at) ? String(arg) : '?'));
  const context = { command: call.method.name, args, database: lifecycle.db, ...serverOf(lifecycle) };
  return commandChannel.tracePromise(send, context);
}

export function traceTransaction<Result>(
  lifecycle: Lifecycle,
  calls: MethodCall[],
  send: () => Promise<Result>,
): Promise<Result> {
  if (!batchChannel.hasSubscribers && !isTracingCommands()) return send();
  const context = {
    batchMode: 'MULTI',
    batchSize: calls.length,
    database: lifecycle.db,
    ...serverOf(lifecycle),
  };
  return batchChannel.tracePromise(() => {
    const result = send();
    for (const call of calls) traceCommand(lifecycle, call, () => result.then(ignore)).catch(ignore);
    return result;
  }, context);
}

export function traceConnect(lifecycle: Lifecycle): Promise<void> {
  const connect = (): Promise<void> => lifecycle.connect();
  if (!connectChannel.hasSubscribers) return connect();
  return connectChannel.tracePromise(connect, {
    ...serverOf(lifecycle),
    connectionEpoch: lifecycle.closings,
  });
}
