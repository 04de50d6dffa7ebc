import { Connection, type ConnectionOwner } from '../connection/connection';
import type { Address } from '../connection/socket';
import { ClosedError, ConnectionError } from '../errors';
import { within } from '../timers';
import { handshake, isLoading } from './handshake';
import type { Credentials, EndpointSettings } from './settings';

/** Where an endpoint's server is. */
export interface Locator {
  /** For messages and events. */
  readonly label: string;
  /** Asked before each connection. */
  locate(): Address | Promise<Address>;
  /** Runs after the handshake, and may turn the server down by throwing. */
  prepare?(connection: Connection): Promise<void>;
}

/** For connections on which nothing is ever sent again. */
export const NO_RETRIES: ConnectionOwner = {
  answered: (request) => request.complete(),
  closed(error, unfinished) {
    for (const request of unfinished) request.fail(error);
  },
};

/** Opens ready connections to one server, and can end them all. */
export class Dialer {
  /** Until the server has been reached once, a failure more likely means a wrong address than an outage. */
  hasConnected = false;
  readonly #locator: Locator;
  readonly #settings: EndpointSettings;
  readonly #onSlow: () => void;
  readonly #connections = new Set<Connection>();
  #lastReset: Error | undefined;

  constructor(locator: Locator, settings: EndpointSettings, onSlow: () => void = () => {}) {
    this.#locator = locator;
    this.#settings = settings;
    this.#onSlow = onSlow;
  }

  get isBusy(): boolean {
    return [...this.#connections].some((connection) => connection.isBusy);
  }

  get isSilent(): boolean {
    return [...this.#connections].some((connection) => connection.isOverdue);
  }

  /** The caller should set the connection's `owner` at once. */
  async dial(protocol = this.#settings.protocol): Promise<Connection> {
    const resetBefore = this.#lastReset;
    if (resetBefore instanceof ClosedError) throw resetBefore;
    const [address, credentials] = await Promise.all([this.#locator.locate(), this.#credentials()]);
    if (this.#lastReset !== resetBefore) throw this.#lastReset;

    const connection = this.#open(address);
    try {
      await handshake(connection, { ...this.#settings, protocol }, credentials);
      await this.#locator.prepare?.(connection);
      if (connection.failure) throw connection.failure;
    } catch (error) {
      connection.destroy(error as Error);
      throw error;
    }
    connection.markReady();
    this.hasConnected = true;
    return connection;
  }

  /** Ends every connection, those still being set up included. After a `ClosedError` it opens no more. */
  reset(reason: Error): void {
    if (!(this.#lastReset instanceof ClosedError)) this.#lastReset = reason;
    for (const connection of [...this.#connections]) connection.destroy(reason);
  }

  /** Whether a caller should wait for the next attempt after this failure. */
  isWorthWaiting(error: unknown): boolean {
    return error instanceof ConnectionError && error.transient && (this.hasConnected || isLoading(error));
  }

  #open(address: Address): Connection {
    try {
      const connection: Connection = new Connection(address, this.#settings, NO_RETRIES, {
        slow: this.#onSlow,
        gone: () => this.#connections.delete(connection),
      });
      this.#connections.add(connection);
      return connection;
    } catch (cause) {
      const message = `Could not connect to ${this.#locator.label}: ${(cause as Error).message}`;
      throw new ConnectionError(message, { cause, transient: false });
    }
  }

  async #credentials(): Promise<Credentials> {
    const { credentials, connectTimeout } = this.#settings;
    try {
      const late = (): Error => new Error(`No answer for ${connectTimeout} ms.`);
      return await within(connectTimeout, Promise.resolve(credentials()), late);
    } catch (cause) {
      throw new ConnectionError('The credentials provider failed; see `cause`.', { cause });
    }
  }
}
