import { type Pace, retry, retryDelay } from '../../retry';
import { sleep } from '../../timers';
import { isClientFinished } from '../client-finished';

/** Slower than the client's own pace, as each failure is reported. */
const PACE: Pace = { first: 50, longest: 2000 };

/** A consumer runs, then drains, then is halted. Closing its client halts it at once. */
export class Lifetime {
  readonly #draining = new AbortController();
  readonly #halted = new AbortController();
  readonly draining: AbortSignal = this.#draining.signal;
  readonly halted: AbortSignal = this.#halted.signal;
  readonly #report: (error: unknown) => void;

  constructor(report: (error: unknown) => void) {
    this.#report = report;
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
    return sleep(retryDelay(failures, PACE), this.draining);
  }

  /**
   * Repeats a step that is safe to repeat until it works, and reports each failure. Gives undefined if the consumer
   * is halted, or if the step fails while it drains and then once more.
   */
  async retry<T>(step: () => Promise<T>): Promise<T | undefined> {
    const shouldRetry = (error: unknown): boolean => {
      this.failed(error);
      return !this.halted.aborted;
    };
    const attempt = (): Promise<T> | undefined => (this.halted.aborted ? undefined : step());
    const untilDraining = () => retry(attempt, { signal: this.draining, pace: PACE, shouldRetry });
    return untilDraining()
      .catch(untilDraining)
      .catch(() => undefined);
  }
}
