import type { Call } from '../commands/command';
import { CommandRequest } from '../connection/command-request';
import type { Sender } from '../connection/direct';
import { applyLimits, hasLimits, onSettled } from '../connection/limits';
import { MultiRequest } from '../connection/multi-request';
import type { Request } from '../connection/request';
import {
  type BatchEvent,
  batchChannel,
  type CommandEvent,
  commandChannel,
  type TracedCommand,
} from '../diagnostics';
import { ClosedError } from '../errors';
import { now, sleep } from '../timers';
import { CallOrder } from './call-order';
import type { Router } from './router';

const DRAIN_POLL = 2;

/** The one door through which callers' requests reach the router, and which `close` shuts. */
export class Dispatcher {
  readonly router: Router;
  readonly order = new CallOrder();
  /** New work is refused from here on. */
  isClosing = false;
  isClosed = false;
  /** Work in several steps that `close` waits for, such as a `watch`. */
  tasks = 0;
  readonly #traceArguments: boolean;

  constructor(router: Router, traceArguments: boolean) {
    this.router = router;
    this.#traceArguments = traceArguments;
  }

  submit(request: Request, via: Sender = this.router): void {
    if (this.isClosing) {
      request.refuse(new ClosedError());
      return;
    }
    this.trace(request);
    if (hasLimits(request.settings)) {
      applyLimits(request, request.settings);
      if (request.settled) return;
    }
    if (this.order.isEmpty) via.send(request);
    else this.order.send(request, via);
  }

  trace(request: Request): void {
    if (commandChannel.hasSubscribers || batchChannel.hasSubscribers) this.#publishWhenSettled(request);
  }

  /** Lets work under way finish, for `timeout` ms at most, then ends every connection. */
  async close(timeout: number): Promise<void> {
    this.isClosing = true;
    this.router.beginClose();
    const giveUpAt = now() + timeout;
    while ((this.tasks > 0 || !this.order.isEmpty || this.router.isBusy) && now() < giveUpAt)
      await sleep(DRAIN_POLL);
    this.isClosed = true;
    this.router.close();
  }

  #publishWhenSettled(request: Request): void {
    const describe = ({ command, args }: Call): TracedCommand =>
      this.#traceArguments ? { command: command.name, args } : { command: command.name };
    const start = now();
    onSettled(request, (error) => {
      const duration = now() - start;
      if (request instanceof CommandRequest) {
        commandChannel.publish({ ...describe(request), duration, error } satisfies CommandEvent);
      } else if (batchChannel.hasSubscribers) {
        const atomic = request instanceof MultiRequest;
        batchChannel.publish({
          atomic,
          commands: request.calls.map(describe),
          duration,
          error,
        } satisfies BatchEvent);
      }
    });
  }
}
