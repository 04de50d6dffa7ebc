import type { Connection } from '../connection/connection';
import { NO_RESENDS } from '../connection/owner';
import type { Request } from '../connection/request';
import type { Address } from '../connection/socket';
import { ClosedError } from '../errors';
import { recoveryFor } from '../retry';
import { BlockingCalls } from './blocking-calls';
import { ConnectionPool } from './connection-pool';
import { Dialer, type Locator } from './dialer';
import type { EndpointHooks } from './hooks';
import { PooledConnection } from './reserved-connection';
import type { ConnectionStatus, EndpointSettings } from './settings';
import { SharedConnection } from './shared-connection';

/** One server: a connection that commands share, and separate pools for transactions and blocking calls. */
export class Endpoint {
  readonly label: string;
  readonly #dialer: Dialer;
  readonly #hooks: EndpointHooks;
  readonly #shared: SharedConnection;
  readonly #blocking: BlockingCalls;
  readonly #transactions: ConnectionPool;

  constructor(locator: Locator, settings: EndpointSettings, hooks: EndpointHooks = {}) {
    this.label = locator.label;
    this.#hooks = hooks;
    this.#dialer = new Dialer(locator, settings, {
      slow: () => hooks.troubled?.(),
      full: () => {
        this.#transactions.makeRoom();
        this.#blocking.pool.makeRoom();
      },
      lostWrites: (connection) => this.#shared.fenceOff(connection),
      renewing: (ms) => this.#blocking.restartLongCalls(ms),
    });
    this.#shared = new SharedConnection(locator, this.#dialer, settings, hooks);
    this.#blocking = new BlockingCalls(this.#dialer, this.#shared, settings, hooks);
    this.#transactions = new ConnectionPool({
      dialer: this.#dialer,
      max: settings.maxTransactionConnections,
      advice:
        'Do not nest watch() calls this deep, keep callbacks short, or raise maxTransactionConnections.',
      owner: {
        ...NO_RESENDS,
        answered: (request, connection) => this.#answeredOnReserved(request, connection),
      },
    });
  }

  get address(): Address | undefined {
    return this.#dialer.address;
  }

  get status(): ConnectionStatus {
    const { status } = this.#shared;
    return status === 'idle' && this.#dialer.isConnected ? 'ready' : status;
  }

  /** True while a request is waiting for a connection or a reply. */
  get isBusy(): boolean {
    return this.#shared.hasQueuedRequests || this.#dialer.isBusy;
  }

  /** True while a request for the shared connection may still run. */
  get hasCallsUnderWay(): boolean {
    return this.#shared.hasCallsUnderWay;
  }

  /** True while it is unreachable or overdue with a reply. */
  get isSuspect(): boolean {
    return this.#shared.isDown || this.#dialer.isSilent;
  }

  send(request: Request): void {
    if (request.blocksFor > 0) void this.#blocking.send(request);
    else this.#shared.send(request);
  }

  async reserve(patience: number): Promise<PooledConnection> {
    try {
      return new PooledConnection(await this.#transactions.acquire(patience), this.#transactions);
    } catch (error) {
      this.#hooks.troubled?.();
      throw error;
    }
  }

  /** A further connection, outside the pools. It ends with the endpoint at the latest. */
  dial(): Promise<Connection> {
    return this.#dialer.dial();
  }

  /** Drops every connection, as the address no longer holds the right server. Waiting requests go on waiting. */
  reset(reason: Error): void {
    this.#shared.hurry();
    this.#dialer.reset(reason);
  }

  /** Skips what is left of the pause before the next attempt to connect. */
  hurry(): void {
    this.#shared.hurry();
  }

  /**
   * Ends the shared connection, but lets a reply on its way arrive. If `reason` is a `ClosedError`, no new
   * connection is made.
   */
  hangUp(reason: Error): void {
    this.#shared.hangUp(reason);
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
    this.#dialer.reset(new ClosedError());
  }

  #answeredOnReserved(request: Request, connection: Connection): void {
    const error = request.replyError;
    // Retired first, so that the caller sees the failure with the reply.
    if (error !== undefined && (recoveryFor(error) === 'reconnect' || this.#hooks.diverts?.(error))) {
      connection.retireAfterReply(error);
    }
    request.complete();
  }
}
