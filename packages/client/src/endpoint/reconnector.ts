import { withoutContext } from '../async-context';
import type { Connection } from '../connection/connection';
import { retryDelay } from '../retry';
import { sleep } from '../timers';
import type { Dialer } from './dialer';
import type { EndpointSettings } from './settings';

export interface ReconnectorOwner {
  /** Whether another attempt is of any use. */
  wantsConnection(): boolean;
  /** Takes the connection, or throws to count the attempt as failed. */
  adopt(connection: Connection): Promise<void>;
  attemptFailed(error: Error): void;
}

/** Dials until it has a connection, with pauses that grow for as long as no connection does useful work. */
export class Reconnector {
  readonly #label: string;
  readonly #dialer: Dialer;
  readonly #settings: EndpointSettings;
  readonly #owner: ReconnectorOwner;
  #isRunning = false;
  #hasDialed = false;
  /** Attempts to connect since a connection last did useful work. */
  #attempts = 0;
  #pause: AbortController | undefined;

  constructor(label: string, dialer: Dialer, settings: EndpointSettings, owner: ReconnectorOwner) {
    this.#label = label;
    this.#dialer = dialer;
    this.#settings = settings;
    this.#owner = owner;
  }

  get isRunning(): boolean {
    return this.#isRunning;
  }

  start(): void {
    if (this.#isRunning) return;
    this.#dialer.traceFirstConnectHere();
    withoutContext(() => void this.#run());
  }

  /** The next attempt is made without a pause. */
  resetPauses(): void {
    this.#attempts = 0;
    this.#pause?.abort();
  }

  async #run(): Promise<void> {
    const owner = this.#owner;
    this.#isRunning = true;
    while (owner.wantsConnection()) {
      const pause = this.#nextPause();
      if (pause !== undefined) await pause;
      this.#pause = undefined;
      if (!owner.wantsConnection()) break;
      this.#hasDialed = true;
      try {
        await owner.adopt(await this.#dialer.dial());
      } catch (error) {
        owner.attemptFailed(error as Error);
      }
    }
    this.#isRunning = false;
  }

  #nextPause(): Promise<void> | undefined {
    const { pauseBeforeReconnect, emit } = this.#settings;
    this.#pause = new AbortController();
    if (pauseBeforeReconnect) return this.#hasDialed ? pauseBeforeReconnect(this.#pause.signal) : undefined;
    const attempt = this.#attempts++;
    if (attempt === 0) return undefined;
    const delay = Math.round(retryDelay(attempt));
    const paused = sleep(delay, this.#pause.signal, true);
    emit('reconnecting', { address: this.#label, attempt, delay });
    return paused;
  }
}
