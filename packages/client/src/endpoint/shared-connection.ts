import type { Connection, ConnectionOwner } from '../connection/connection';
import { callsForReconnect } from '../connection/refusals';
import type { Request } from '../connection/request';
import { ClosedError } from '../errors';
import { backoff, sleep } from '../timers';
import type { Dialer } from './dialer';
import { isLoading } from './handshake';
import type { EndpointHooks } from './hooks';
import { OfflineQueue } from './offline-queue';
import { canResend, salvage } from './resend';
import type { EndpointSettings } from './settings';

const FIRST_DELAY = 50;
const MAX_DELAY = 500;
/** A server that says it is loading is alive, and a large data set takes a while. */
const LOADING_WAIT = 60_000;

/** The connection that ordinary commands share. It is replaced whenever it breaks. */
export class SharedConnection implements ConnectionOwner {
  readonly #label: string;
  readonly #dialer: Dialer;
  readonly #settings: EndpointSettings;
  readonly #hooks: EndpointHooks;
  readonly #queue: OfflineQueue;
  #connection: Connection | undefined;
  /** True from the first attempt to connect until there is neither a connection nor a wish for one. */
  #active = false;
  #closing = false;
  /** Attempts since a connection last did useful work. */
  #failures = 0;
  #pause = new AbortController();
  /** Answered on a retiring connection, and to be sent again on its successor. */
  #bounced: Request[] = [];

  constructor(label: string, dialer: Dialer, settings: EndpointSettings, hooks: EndpointHooks) {
    this.#label = label;
    this.#dialer = dialer;
    this.#settings = settings;
    this.#hooks = hooks;
    this.#queue = new OfflineQueue(settings);
  }

  get isDown(): boolean {
    return this.#queue.isInOutage;
  }

  get isBusy(): boolean {
    return !this.#queue.isEmpty;
  }

  send(request: Request): void {
    const connection = this.#connection;
    if (connection !== undefined) {
      connection.send(request);
    } else if (this.#closing && this.isDown) {
      request.fail(new ClosedError());
    } else {
      this.#queue.add(request);
      if (!this.#active) void this.#connect();
    }
  }

  /** Hands over the requests that are waiting for a connection. */
  evacuate(): Request[] {
    return this.#queue.take();
  }

  /** Skips what is left of the delay before the next attempt. */
  hurry(): void {
    this.#failures = 0;
    this.#pause.abort();
    this.#pause = new AbortController();
  }

  /** Stops waiting for a server that is away. */
  beginClose(): void {
    this.#closing = true;
    if (this.isDown) this.#queue.attemptFailed(new ClosedError(), 0);
    this.hurry();
  }

  close(): void {
    this.#queue.attemptFailed(new ClosedError(), 0);
    this.beginClose();
  }

  answered(request: Request, connection: Connection): void {
    if (request.refusal !== undefined && callsForReconnect(request.refusal) && canResend(request)) {
      this.#connection = undefined;
      this.#bounced.push(request);
      connection.retire(request.refusal);
      return;
    }
    if (connection.failure === undefined) {
      this.#failures = 0;
    } else if (this.#bounced.length > 0) {
      // Order comes first. A read goes again after the writes before it; a write that got through
      // ends their chance.
      if (canResend(request)) return void this.#bounced.push(request);
      if (request.mayHaveWritten) for (const earlier of this.#bounced.splice(0)) earlier.complete();
    }
    if (!this.#hooks.intercept?.(request)) request.complete();
  }

  closed(error: Error, unfinished: Request[]): void {
    this.#connection = undefined;
    const bounced = this.#bounced.splice(0);
    if (unfinished.some((request) => request.mayHaveWritten))
      for (const request of bounced) request.complete();
    const newer = this.#queue.take();
    for (const request of bounced.concat(unfinished, newer))
      if (salvage(request, error)) this.#queue.add(request);
    if (error instanceof ClosedError) {
      this.close();
      return;
    }
    this.#settings.emit('disconnect', error, this.#label);
    void this.#connect();
    this.#hooks.troubled?.();
  }

  async #connect(): Promise<void> {
    this.#active = true;
    while (!this.#closing || this.isBusy) {
      if (this.#failures++ > 0) await this.#wait();
      if (this.#closing && !this.isBusy) break;
      try {
        return this.#adopt(await this.#dialer.dial());
      } catch (error) {
        this.#attemptFailed(error as Error);
      }
      if (!this.#dialer.hasConnected && !this.isBusy) break;
    }
    this.#active = false;
    if (!this.#closing) this.#queue.take();
  }

  #wait(): Promise<void> {
    const attempt = this.#failures - 1;
    const delay = Math.round(backoff(attempt, FIRST_DELAY, MAX_DELAY));
    const paused = sleep(delay, this.#pause.signal);
    this.#settings.emit('reconnecting', { address: this.#label, attempt, delay });
    return paused;
  }

  #adopt(connection: Connection): void {
    if (connection.failure !== undefined) throw connection.failure;
    connection.owner = this;
    this.#connection = connection;
    for (const request of this.#queue.take()) this.send(request);
    this.#settings.emit('ready', this.#label);
  }

  #attemptFailed(error: Error): void {
    const { reconnectWait, emit } = this.#settings;
    let wait = this.#dialer.isWorthWaiting(error) ? reconnectWait : 0;
    if (isLoading(error)) wait = Math.max(reconnectWait, LOADING_WAIT);
    this.#queue.attemptFailed(error, this.#closing ? 0 : wait);
    if (this.#closing) return;
    emit('error', error);
    this.#hooks.troubled?.();
  }
}
