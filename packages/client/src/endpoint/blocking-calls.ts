import type { Connection, ConnectionOwner } from '../connection/connection';
import { callsForReconnect } from '../connection/refusals';
import type { Request } from '../connection/request';
import { ClosedError, type ReplyError } from '../errors';
import { backoff, now, sleep } from '../timers';
import type { Dialer } from './dialer';
import type { EndpointHooks } from './hooks';
import { LeasePool } from './lease-pool';
import { canResend, salvage } from './resend';
import type { EndpointSettings } from './settings';

/** Besides the usual signs, a blocked call is thrown out when its primary becomes a replica. */
function mustReconnect(refusal: ReplyError): boolean {
  return callsForReconnect(refusal) || /^UNBLOCKED .*instance state changed/.test(refusal.message);
}

/** Runs each blocking request on a connection of its own, so that it holds up nothing else. */
export class BlockingCalls implements ConnectionOwner {
  readonly #dialer: Dialer;
  readonly #settings: EndpointSettings;
  readonly #hooks: EndpointHooks;
  readonly #pool: LeasePool;
  readonly #waiting = new Set<Request>();
  readonly #running = new Set<Request>();
  readonly #closing = new AbortController();

  constructor(dialer: Dialer, settings: EndpointSettings, hooks: EndpointHooks) {
    this.#dialer = dialer;
    this.#settings = settings;
    this.#hooks = hooks;
    this.#pool = new LeasePool({
      dialer,
      max: settings.maxBlockingConnections,
      advice: 'Raise maxBlockingConnections, or block on several keys in one command.',
      owner: this,
    });
  }

  async send(request: Request): Promise<void> {
    this.#waiting.add(request);
    const outcome = await this.#acquire(request).catch((error: Error) => error);
    const isWanted = this.#waiting.delete(request) && !request.settled;
    if (outcome instanceof Error) {
      if (isWanted) request.fail(outcome);
    } else if (outcome !== undefined) {
      if (isWanted) this.#start(request, outcome);
      else this.#pool.release(outcome);
    }
  }

  /** Hands over the requests that are waiting for a connection. */
  evacuate(): Request[] {
    const requests = [...this.#waiting];
    this.#waiting.clear();
    return requests;
  }

  close(): void {
    this.#closing.abort();
    this.#pool.close();
    for (const request of [...this.#waiting, ...this.#running]) request.cancel(new ClosedError());
  }

  answered(request: Request, connection: Connection): void {
    this.#finished(request);
    const { refusal } = request;
    if (refusal && mustReconnect(refusal) && connection.failure === undefined && canResend(request)) {
      connection.retire(refusal);
      salvage(request, refusal);
      void this.send(request);
      return;
    }
    this.#pool.release(connection);
    if (!this.#hooks.intercept?.(request)) request.complete();
  }

  closed(error: Error, unfinished: Request[]): void {
    for (const request of unfinished) {
      const wasInterrupted = request.interrupt === undefined;
      this.#finished(request);
      if (wasInterrupted) request.fail(error);
      else if (salvage(request, error)) void this.send(request);
    }
  }

  async #acquire(request: Request): Promise<Connection | undefined> {
    const { reconnectWait } = this.#settings;
    const giveUpAt = now() + reconnectWait;
    for (let failures = 1; !request.settled && this.#waiting.has(request); failures++) {
      if (this.#closing.signal.aborted) throw new ClosedError();
      try {
        return await this.#pool.acquire(request.blocksFor + reconnectWait);
      } catch (error) {
        if (!this.#dialer.isWorthWaiting(error) || now() > giveUpAt) throw error;
        this.#hooks.troubled?.();
        await sleep(backoff(failures, 50, 500), this.#closing.signal);
      }
    }
    return undefined;
  }

  #start(request: Request, connection: Connection): void {
    this.#running.add(request);
    // An element that the server has already popped must still reach the caller.
    request.interrupt = (reason) => {
      request.interrupt = undefined;
      connection.hangUp(reason);
    };
    connection.send(request);
  }

  #finished(request: Request): void {
    this.#running.delete(request);
    request.interrupt = undefined;
  }
}
