import type { Connection } from '../connection/connection';
import type { Sender } from '../connection/internal-commands';
import type { ConnectionOwner } from '../connection/owner';
import type { Request } from '../connection/request';
import { ClosedError } from '../errors';
import { recoveryFor, retry } from '../retry';
import { now } from '../timers';
import { BlockedCall, Unblocker } from './blocked-call';
import { BlockingCheck } from './blocking-check';
import { ConnectionPool } from './connection-pool';
import type { Dialer } from './dialer';
import type { EndpointHooks } from './hooks';
import { canResend, keepResendable, rewindForResend } from './resend';
import type { EndpointSettings } from './settings';

/** Runs each blocking command on a connection of its own, so that it holds up nothing else. */
export class BlockingCalls implements ConnectionOwner {
  readonly pool: ConnectionPool;
  readonly #settings: EndpointSettings;
  readonly #hooks: EndpointHooks;
  readonly #unblocker: Unblocker;
  readonly #check: BlockingCheck;
  /** The requests that have no connection yet, each with the controller that ends its wait. */
  readonly #waiting = new Map<Request, AbortController>();
  readonly #blocked = new Map<Request, BlockedCall>();

  constructor(dialer: Dialer, shared: Sender, settings: EndpointSettings, hooks: EndpointHooks) {
    this.#settings = settings;
    this.#hooks = hooks;
    this.#unblocker = new Unblocker(shared);
    this.#check = new BlockingCheck(shared, settings.silenceTimeout);
    this.pool = new ConnectionPool({
      dialer,
      max: settings.maxBlockingConnections,
      advice: 'Raise maxBlockingConnections, or block on several keys in one command.',
      owner: this,
    });
  }

  /** `endsAt` is for a call that has blocked for part of its time already. */
  async send(request: Request, endsAt?: number): Promise<void> {
    const wait = new AbortController();
    this.#waiting.set(request, wait);
    request.onCancel((reason) => this.#stopWaiting(request).fail(reason));
    const outcome = await this.#acquire(request, wait.signal).catch((error: Error) => error);
    const isWanted = this.#waiting.get(request) === wait;
    if (isWanted) this.#waiting.delete(request);
    if (outcome instanceof Error) {
      if (isWanted) request.fail(outcome);
    } else if (!isWanted || request.settled) {
      this.pool.release(outcome);
    } else if (outcome.failure !== undefined) {
      void this.send(request, endsAt);
    } else {
      const call = new BlockedCall(request, outcome, endsAt ?? now() + request.blocksFor, this.#unblocker);
      this.#blocked.set(request, call);
      this.#check.add(call);
      if (endsAt !== undefined) call.timeOutAfter(endsAt - now());
    }
  }

  /** Hands over the requests that are waiting for a connection. */
  evacuate(): Request[] {
    return [...this.#waiting.keys()].map((request) => this.#stopWaiting(request));
  }

  /** Sends calls again that could block for over `ms`, so that the AUTH queued behind each gets through. */
  restartLongCalls(ms: number): void {
    for (const call of this.#blocked.values()) {
      if (call.endsAt > now() + ms / 2) call.interrupt();
    }
  }

  close(): void {
    for (const request of [...this.#waiting.keys(), ...this.#blocked.keys()])
      request.cancel(new ClosedError());
    this.pool.close();
  }

  answered(request: Request, connection: Connection): void {
    const call = this.#blocked.get(request);
    if (call === undefined) {
      request.complete();
      return;
    }
    const { replyError } = request;
    const mustReconnect = recoveryFor(replyError) === 'reconnect' && canResend(request);
    if (mustReconnect) connection.retireAfterReply(replyError as Error);
    this.#end(call);

    if (call.cancelReason !== undefined && replyError !== undefined && !request.mayHaveWritten) {
      request.reject(call.cancelReason);
    } else if (call.wasUnblocked && call.cancelReason === undefined) {
      request.rewind(false);
      void this.send(request, call.endsAt);
    } else if (mustReconnect) {
      rewindForResend(request);
      void this.send(request);
    } else if (!this.#hooks.intercept?.(request)) {
      request.complete();
    }
  }

  closed(error: Error, unanswered: Request[]): void {
    for (const request of unanswered) {
      const call = this.#blocked.get(request);
      if (call !== undefined) this.#end(call);
      if (call?.cancelReason !== undefined) request.fail(call.cancelReason);
    }
    for (const request of keepResendable(unanswered, error)) {
      rewindForResend(request);
      void this.send(request);
    }
  }

  #acquire(request: Request, signal: AbortSignal): Promise<Connection> {
    const { reconnectWait } = this.#settings;
    const shouldRetry = (error: unknown): boolean => {
      const isOutage = recoveryFor(error) === 'wait';
      if (isOutage) this.#hooks.troubled?.();
      return isOutage;
    };
    const acquire = (): Connection | Promise<Connection> =>
      this.pool.acquire(request.blocksFor + reconnectWait, signal);
    return retry(acquire, { limit: reconnectWait, signal, shouldRetry });
  }

  #stopWaiting(request: Request): Request {
    this.#waiting.get(request)?.abort();
    this.#waiting.delete(request);
    request.onCancel(undefined);
    return request;
  }

  #end(call: BlockedCall): void {
    this.#blocked.delete(call.request);
    this.#check.remove(call);
    const unblocking = call.end();
    if (unblocking === undefined) this.pool.release(call.connection);
    else void unblocking.then(() => this.pool.release(call.connection));
  }
}
