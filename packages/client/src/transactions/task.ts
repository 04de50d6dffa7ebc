import type { CallSettings } from '../commands/command';
import { ignore } from '../connection/internal-commands';
import { type ActiveLimit, type Cancellable, limitCall } from '../deadline';
import type { ReservedConnection } from '../endpoint/reserved-connection';
import { ClosedError } from '../errors';
import type { Argument } from '../resp/types';
import type { Dispatcher } from '../routing/dispatcher';

/** One client's tasks that have not ended. */
export class Tasks {
  /** In no order. Not a Set: V8 keeps what a busy Set once held alive until its next full collection. */
  readonly #running: Task[] = [];

  constructor(readonly dispatcher: Dispatcher) {}

  add(task: Task): void {
    task.position = this.#running.push(task) - 1;
    this.dispatcher.beginTask();
  }

  remove(task: Task): void {
    const last = this.#running.pop() as Task;
    if (last !== task) this.#running[task.position] = last;
    last.position = task.position;
    this.dispatcher.endTask();
  }

  /** Closing the connections ends the tasks that wait for a server, but not those that wait for a user's code. */
  cancelAll(reason: Error): void {
    for (const task of [...this.#running]) task.cancel(reason);
  }
}

/** A call that takes several steps. `close()` waits for it, and its timeout or signal ends the current step. */
export class Task implements Cancellable {
  /** Its index among the running tasks. Set by `Tasks`. */
  position = -1;
  readonly #limit: ActiveLimit | undefined;
  readonly #tasks: Tasks;
  readonly #dispatcher: Dispatcher;
  #cancellation: Error | undefined;
  #interrupt: ((reason: Error) => void) | undefined;

  constructor(tasks: Tasks, settings: CallSettings) {
    this.#tasks = tasks;
    this.#dispatcher = tasks.dispatcher;
    tasks.add(this);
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

  /** Settles as `work` does, unless the call's timeout or signal ends it first. */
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
    this.#tasks.remove(this);
    this.#limit?.clear();
  }
}
