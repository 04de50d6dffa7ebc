import { ConnectionError, ReplyError } from '../../index';
import { Deadline } from '../../internals';
import type { MethodRequest } from '../calls/requests';
import type { Lifecycle } from './lifecycle';

const DEFAULT_GRACE = 100;

/**
 * Gives null for a blocking command that outlasts its own time, or `blockingTimeout` if it has none. The command
 * is also ended on the server, where it would otherwise pop an element that nobody receives.
 */
export function withBlockingTimeout(
  lifecycle: Lifecycle,
  request: MethodRequest,
  result: Promise<unknown>,
): Promise<unknown> {
  const { blockingTimeout = 0, blockingTimeoutGrace = DEFAULT_GRACE } = lifecycle.options;
  const own = request.command.blockingTime?.(request.args) ?? 0;
  const hasOwnLimit = own > 0 && Number.isFinite(own) && lifecycle.isConnected;
  let hasExpired = false;
  const deadline = new Deadline(hasOwnLimit ? own + blockingTimeoutGrace : blockingTimeout, () => {
    const reason = new ConnectionError('A blocked command outlasted blockingTimeout.');
    hasExpired = true;
    if (request.wasSent) lifecycle.hangUp(reason);
    // Until the server has hung up too, it may still answer with an element.
    if (lifecycle.isCluster || !request.mayHaveWritten) request.cancel(reason);
  });
  return result
    .catch((error: Error) => (hasExpired && !(error instanceof ReplyError) ? null : Promise.reject(error)))
    .finally(() => deadline.clear());
}
