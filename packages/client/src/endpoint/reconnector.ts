import { withoutContext } from '../async-context';
import type { Connection } from '../connection/connection';
import { retryDelay } from '../retry';
import { sleep } from '../timers';
import type { Dialer } from './dialer';
import type { Emit } from './settings';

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
  readonly #emit: Emit;
  readonly #owner: ReconnectorOwner;
  #isRunning = false;
  /** Since a connection last did useful work. */
  #attempts = 0;
  #pause: AbortController | undefined;

  constructor(label: string, dialer: Dialer, emit: Emit, owner: ReconnectorOwner) {
    this.#label = label;
    this.#dialer = dialer;
    this.#emit = emit;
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
      if (this.#attempts++ > 0) await this.#wait();
      if (!owner.wantsConnection()) break;
      try {
        await owner.adopt(await this.#dialer.dial());
      } catch (error) {
        owner.attemptFailed(error as Error);
      }
    }
    this.#isRunning = false;
  }

  async #wait(): Promise<void> {
    const attempt = this.#attempts - 1;
    const delay = Math.round(retryDelay(attempt));
    this.#pause = new AbortController();
    const paused = sleep(delay, this.#pause.signal, true);
    this.#emit('reconnecting', { address: this.#label, attempt, delay });
    await paused;
    this.#pause = undefined;
  }
}
