import { AsyncLocalStorage } from 'node:async_hooks';
import { withoutContext } from '../async-context';
import { Connection } from '../connection/connection';
import { ignore } from '../connection/internal-commands';
import type { Supervisor } from '../connection/owner';
import { type Address, formatAddress, isHangUp } from '../connection/socket';
import { connectTracing, serverOf } from '../diagnostics';
import { ClosedError, ConnectionError } from '../errors';
import { isLoading, isServerFull, NeverConnectedError, recoveryFor, replyErrorIn } from '../retry';
import { checkUpload } from './client-list';
import { handshake } from './handshake';
import { fetchCredentials, LoginRenewal } from './login';
import type { Credentials, EndpointSettings } from './settings';

/** Where an endpoint's server is. */
export interface Locator {
  /** For messages and events. */
  readonly label: string;
  /** A cluster or a sentinel gives the address, so a failure to connect is an outage and not a typing error. */
  readonly isAnnounced?: boolean;
  /** Given if it never changes. */
  readonly address?: Address;
  /** Asked before each connection. */
  locate(): Address | Promise<Address>;
  /** Runs after the handshake, and may turn the server down by throwing. */
  prepare?(connection: Connection): void | Promise<void>;
}

export function fixedLocator(address: Address): Locator {
  return { label: formatAddress(address), address, locate: () => address };
}

export interface DialerEvents {
  /** A reply is overdue. */
  slow?(): void;
  /** The server has turned a connection away for `maxclients`. */
  full?(): void;
  /** A connection has closed, and writes that it sent may still run. */
  lostWrites?(connection: Connection): void;
  /** AUTH is queued on every connection, and has `ms` to get through. */
  renewing?(ms: number): void;
}

/** Opens ready connections to one server, keeps them logged in, and can end them all. */
export class Dialer implements Supervisor {
  readonly #locator: Locator;
  readonly #settings: EndpointSettings;
  readonly #events: DialerEvents;
  readonly #connections = new Set<Connection>();
  readonly #renewal: LoginRenewal;
  /** How far the best attempt has come. */
  #contact: 'none' | 'located' | 'connected' | 'greeted' = 'none';
  #wasLoading = false;
  #address: Address | undefined;
  #inCallerContext: ((work: () => void) => void) | undefined;
  #lastReset: Error | undefined;

  constructor(locator: Locator, settings: EndpointSettings, events: DialerEvents = {}) {
    this.#locator = locator;
    this.#address = locator.address;
    this.#settings = settings;
    this.#events = events;
    this.#renewal = new LoginRenewal(settings, {
      connections: () => [...this.#connections].filter(({ isReady }) => isReady),
      renewing: (ms) => events.renewing?.(ms),
    });
  }

  /** Where the server was last found. */
  get address(): Address | undefined {
    return this.#address;
  }

  get hasConnected(): boolean {
    return this.#contact === 'connected' || this.#contact === 'greeted';
  }

  /** False while a failure to connect more likely means a wrong address than an outage. */
  get isAddressTrusted(): boolean {
    return this.#contact !== 'none' || this.#settings.pauseBeforeReconnect !== undefined;
  }

  get isConnected(): boolean {
    return [...this.#connections].some(({ isReady }) => isReady);
  }

  get isBusy(): boolean {
    return [...this.#connections].some(({ isBusy }) => isBusy);
  }

  get isSilent(): boolean {
    return [...this.#connections].some(({ isOverdue }) => isOverdue);
  }

  /**
   * Has the first connection traced in the present context. A cluster's nodes are first dialled for whichever
   * calls waited for the slot map, so they have no one caller.
   */
  traceFirstConnectHere(): void {
    if (connectTracing.hasSubscribers && !this.hasConnected && this.#settings.mode !== 'cluster')
      this.#inCallerContext = AsyncLocalStorage.snapshot();
  }

  /** The caller should give the connection its owner at once. */
  dial(): Promise<Connection> {
    return withoutContext(() => this.#dial().catch((error: Error) => Promise.reject(this.#failed(error))));
  }

  /** Ends every connection, those still being set up included. After a `ClosedError` it opens no more. */
  reset(reason: Error): void {
    if (!(this.#lastReset instanceof ClosedError)) this.#lastReset = reason;
    if (reason instanceof ClosedError) this.#renewal.stop();
    for (const connection of [...this.#connections]) connection.destroy(reason);
  }

  slow(): void {
    this.#events.slow?.();
  }

  async checkUpload(silent: Connection, bytes: number): Promise<'arriving' | number> {
    const via = await this.dial().catch(ignore);
    if (!via) return 0;
    const upload = await checkUpload(via, silent, bytes).catch(() => 0);
    via.destroy(new ClosedError());
    return upload;
  }

  closed(connection: Connection, hasWritesInDoubt: boolean): void {
    this.#connections.delete(connection);
    this.#wasLoading ||= isLoading(connection.failure);
    if (hasWritesInDoubt) this.#events.lostWrites?.(connection);
  }

  async #dial(): Promise<Connection> {
    const resetBefore = this.#lastReset;
    if (resetBefore instanceof ClosedError) throw resetBefore;
    const [address, credentials] = await Promise.all([
      this.#locator.locate(),
      fetchCredentials(this.#settings),
    ]);
    if (this.#contact === 'none' && this.#locator.isAnnounced) this.#contact = 'located';
    if (this.#lastReset !== resetBefore) throw this.#lastReset;

    this.#address = address;
    const connecting = this.#connect(address, credentials, true).catch((error: Error) => {
      if (!this.#mayHaveHungUpOnHello(error)) throw error;
      return this.#connect(address, credentials, false).catch((second: Error) => {
        throw replyErrorIn(second) ? second : error;
      });
    });
    this.#trace(address, connecting);
    const connection = await connecting;
    if (this.#contact !== 'greeted') this.#contact = connection.session.hello ? 'greeted' : 'connected';
    this.#wasLoading = false;
    this.#renewal.loggedIn(credentials);
    this.#settings.onConnected();
    return connection;
  }

  async #connect(address: Address, credentials: Credentials, sendsHello: boolean): Promise<Connection> {
    const connection = this.#open(address);
    try {
      await handshake(connection, this.#settings, credentials, {
        sendsHello,
        checksLoading: this.#wasLoading,
      });
      await this.#locator.prepare?.(connection);
      await this.#settings.prepare?.(connection);
      if (connection.failure) throw connection.failure;
    } catch (error) {
      connection.destroy(error as Error);
      throw error;
    }
    connection.markReady();
    return connection;
  }

  #trace(address: Address, connecting: Promise<Connection>): void {
    const inContext = this.#inCallerContext ?? withoutContext;
    this.#inCallerContext = undefined;
    if (!connectTracing.hasSubscribers) return;
    const context = { ...serverOf(address), database: this.#settings.db };
    inContext(() => connectTracing.tracePromise(() => connecting.then(ignore), context).catch(ignore));
  }

  #open(address: Address): Connection {
    try {
      const connection = new Connection(address, this.#settings, this);
      this.#connections.add(connection);
      return connection;
    } catch (cause) {
      const message = `Could not connect to ${this.#locator.label}: ${(cause as Error).message}`;
      throw new ConnectionError(message, { cause, transient: false });
    }
  }

  #mayHaveHungUpOnHello(error: Error): boolean {
    if (this.#contact === 'greeted' || this.#locator.isAnnounced || error === this.#lastReset) return false;
    return recoveryFor(error) === 'wait' && isHangUp(error.cause);
  }

  #failed(error: Error): Error {
    if (isServerFull(error)) this.#events.full?.();
    // A server that says why it refuses is at the right address.
    if (this.isAddressTrusted || recoveryFor(error) !== 'wait' || replyErrorIn(error)) return error;
    return new NeverConnectedError(error.message, { cause: error.cause });
  }
}
