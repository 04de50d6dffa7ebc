import type { CallSettings } from '../commands/command';
import { ignore } from '../connection/internal-commands';
import { type ActiveLimit, type Cancellable, limitCall } from '../deadline';
import type { ReservedConnection } from '../endpoint/reserved-connection';
import { ClosedError } from '../errors';
import type { Argument } from '../resp/types';
import type { Dispatcher } from '../routing/dispatcher';

/** A call that takes several steps. `close()` waits for it, and its timeout or signal ends the current step. */
export class Task implements Cancellable {
  readonly #limit: ActiveLimit | undefined;
  readonly #dispatcher: Dispatcher;
  #cancellation: Error | undefined;
  #interrupt: ((reason: Error) => void) | undefined;

  constructor(dispatcher: Dispatcher, settings: CallSettings) {
    this.#dispatcher = dispatcher;
    dispatcher.beginTask();
    this.#limit = limitCall(this, settings);
  }

  get isOver(): boolean {
    return this.#cancellation !== undefined || this.#dispatcher.isClosed;
  }

  cancel(reason: Error): void {
    this.#cancellation ??= reason;
    this.#interrupt?.(reason);
  }

  /** Throws if the call was cancelled or the client is closed. */
  check(): void {
    if (this.#cancellation !== undefined) throw this.#cancellation;
    if (this.#dispatcher.isClosed) throw new ClosedError();
  }

  /** Makes a cancellation call `interrupt`, until the next step replaces it. */
  onCancel(interrupt: (reason: Error) => void): void {
    this.#interrupt = interrupt;
    if (this.#cancellation !== undefined) interrupt(this.#cancellation);
  }

  /** Settles as `work` does, unless the call is cancelled first. */
  wait<T>(work: Promise<T>): Promise<T> {
    if (this.#limit === undefined && this.#cancellation === undefined) return work;
    return new Promise((resolve, reject) => {
      this.onCancel(reject);
      work.then(resolve, reject);
    });
  }

  /** A connection to the server of `keys`, for this call alone. One that comes too late is given back. */
  async reserve(
    keys: readonly Argument[],
    patience: number,
    previous?: ReservedConnection,
  ): Promise<ReservedConnection> {
    const coming = this.#dispatcher.router.reserve(keys, patience, previous);
    try {
      return await this.wait(coming);
    } catch (error) {
      coming.then((connection) => connection.release(), ignore);
      throw error;
    }
  }

  end(): void {
    this.#dispatcher.endTask();
    this.#limit?.clear();
  }
}
