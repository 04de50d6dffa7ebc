import type { Connection } from '../connection/connection';
import { callsForReconnect } from '../connection/refusals';
import type { Request } from '../connection/request';
import { ClosedError } from '../errors';
import { BlockingCalls } from './blocking-calls';
import { Dialer, type Locator, NO_RETRIES } from './dialer';
import type { EndpointHooks } from './hooks';
import { type Lease, PooledLease } from './lease';
import { LeasePool } from './lease-pool';
import type { EndpointSettings } from './settings';
import { SharedConnection } from './shared-connection';

/** One server: a connection that commands share, and separate pools for transactions and blocking calls. */
export class Endpoint {
  readonly label: string;
  readonly dialer: Dialer;
  readonly #hooks: EndpointHooks;
  readonly #shared: SharedConnection;
  readonly #blocking: BlockingCalls;
  readonly #transactions: LeasePool;

  constructor(locator: Locator, settings: EndpointSettings, hooks: EndpointHooks = {}) {
    this.label = locator.label;
    this.dialer = new Dialer(locator, settings, () => hooks.troubled?.());
    this.#hooks = hooks;
    this.#shared = new SharedConnection(locator.label, this.dialer, settings, hooks);
    this.#blocking = new BlockingCalls(this.dialer, settings, hooks);
    this.#transactions = new LeasePool({
      dialer: this.dialer,
      max: settings.maxTransactionConnections,
      advice:
        'Do not nest watch() calls this deep, keep callbacks short, or raise maxTransactionConnections.',
      owner: { ...NO_RETRIES, answered: (request, connection) => this.#answeredOnLease(request, connection) },
    });
  }

  /** True while a request is waiting for a connection or a reply. */
  get isBusy(): boolean {
    return this.#shared.isBusy || this.dialer.isBusy;
  }

  /** True while it is unreachable or overdue with a reply. */
  get isSuspect(): boolean {
    return this.#shared.isDown || this.dialer.isSilent;
  }

  send(request: Request): void {
    if (request.blocksFor > 0) void this.#blocking.send(request);
    else this.#shared.send(request);
  }

  async lease(patience: number): Promise<Lease> {
    try {
      return new PooledLease(await this.#transactions.acquire(patience), this.#transactions);
    } catch (error) {
      this.#hooks.troubled?.();
      throw error;
    }
  }

  /** Drops every connection, as the address no longer holds the right server. Waiting requests go on waiting. */
  reset(reason: Error): void {
    this.dialer.reset(reason);
    this.#shared.hurry();
  }

  /** Hands over the requests that are waiting for a connection. */
  evacuate(): Request[] {
    return this.#shared.evacuate().concat(this.#blocking.evacuate());
  }

  /** Ends what might never end by itself: blocked calls, and waits for a server that is away. */
  beginClose(): void {
    this.#blocking.close();
    this.#shared.beginClose();
  }

  close(): void {
    this.#blocking.close();
    this.#shared.close();
    this.#transactions.close();
    this.dialer.reset(new ClosedError());
  }

  #answeredOnLease(request: Request, connection: Connection): void {
    const { refusal } = request;
    const mustMove = refusal !== undefined && (callsForReconnect(refusal) || this.#hooks.diverts?.(refusal));
    // Marked first, so that the caller sees the failure with the reply.
    if (mustMove) connection.failure ??= refusal;
    request.complete();
  }
}
