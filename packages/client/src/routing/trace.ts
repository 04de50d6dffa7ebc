import type { Call } from '../commands/command';
import type { Request } from '../connection/request';
import {
  type BatchEvent,
  batchChannel,
  type CommandEvent,
  commandChannel,
  type TracedCommand,
} from '../diagnostics';
import { now } from '../timers';

/** Publishes a request on its diagnostics channel when it settles, if anybody listens. */
export function trace(request: Request, withArguments: boolean): void {
  if (!commandChannel.hasSubscribers && !batchChannel.hasSubscribers) return;
  const describe = ({ command, args }: Call): TracedCommand =>
    withArguments ? { command: command.name, args } : { command: command.name };
  const start = now();
  request.observe((error) => {
    const { kind, calls } = request;
    const duration = now() - start;
    if (kind === 'command') {
      commandChannel.publish({ ...describe(calls[0] as Call), duration, error } satisfies CommandEvent);
    } else if (kind !== 'barrier' && batchChannel.hasSubscribers) {
      const atomic = kind === 'transaction';
      batchChannel.publish({ atomic, commands: calls.map(describe), duration, error } satisfies BatchEvent);
    }
  });
}
