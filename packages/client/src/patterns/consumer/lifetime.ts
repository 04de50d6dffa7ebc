import { setMaxListeners } from 'node:events';
import { retryDelay } from '../../retry';
import { sleep } from '../../timers';
import { isClientFinished } from '../client-finished';

/** A consumer runs, then drains, then is halted. Closing its client halts it at once. */
export class Lifetime {
  readonly #draining = new AbortController();
  readonly #halted = new AbortController();
  readonly draining: AbortSignal = this.#draining.signal;
  readonly halted: AbortSignal = this.#halted.signal;
  readonly #report: (error: unknown) => void;

  constructor(report: (error: unknown) => void) {
    this.#report = report;
    // Every handler that waits to retry listens.
    setMaxListeners(0, this.draining, this.halted);
  }

  drain(): void {
    this.#draining.abort();
  }

  readonly halt = (): void => {
    this.#halted.abort();
    this.drain();
  };

  /** Reports a failed call to Redis, unless it only says that the client is finished with. */
  readonly failed = (error: unknown): void => {
    if (this.halted.aborted) return;
    if (isClientFinished(error)) this.halt();
    else this.#report(error);
  };

  pause(failures: number): Promise<void> {
    return sleep(retryDelay(failures, { first: 50, longest: 2000 }), this.draining);
  }

  /** Repeats a step that is safe to repeat until it works. Draining leaves it one more try, then gives undefined. */
  async retry<T>(step: () => Promise<T>): Promise<T | undefined> {
    for (let failures = 1, isLast = false; !this.halted.aborted; failures++) {
      try {
        return await step();
      } catch (error) {
        this.failed(error);
      }
      if (isLast) break;
      await this.pause(failures);
      isLast = this.draining.aborted;
    }
    return undefined;
  }
}
