import type { Call, CallSettings, Command } from '../commands/command';
import { prepare } from '../commands/prepare';
import { accept, installCommands, refuse, type Surface } from '../commands/surface';
import { BatchError, OutcomeUnknownError, PipewatchError, UsageError } from '../errors';
import { refuseSurplus } from '../options-check';
import type { Outcome } from './batch-types';
import type { CommitOptions } from './options';
import type { Batched } from './step/compile';

/** What a batch does with its commands on `exec`. */
export type Executor = (
  calls: Call[],
  settings: CallSettings,
  options: CommitOptions | undefined,
) => Promise<unknown>;

const outcomeOf = (result: unknown): Outcome =>
  result instanceof PipewatchError
    ? { status: 'rejected', reason: result }
    : { status: 'fulfilled', value: result };

/** The builder behind `pipeline()`, `multi()` and `tx.multi()`. */
export class Batch implements Surface {
  protected readonly settings: CallSettings;
  readonly #execute: Executor;
  #calls: Call[] | undefined = [];
  /** Held back until the end, so that a batch with a bad command sends nothing, even if the error was caught. */
  #mistake: Error | undefined;

  constructor(settings: CallSettings, execute: Executor) {
    this.settings = settings;
    this.#execute = execute;
  }

  get length(): number {
    return this.#calls?.length ?? 0;
  }

  /** True if dropping it would lose something that the caller asked for. */
  get isPending(): boolean {
    return this.#calls !== undefined && (this.#calls.length > 0 || this.#mistake !== undefined);
  }

  exec(options?: CommitOptions, ...surplus: []): Promise<unknown> {
    try {
      refuseSurplus('exec(options)', surplus);
      return this.#execute(this.seal().calls, this.settings, options);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  async settle(...none: []): Promise<Outcome[]> {
    if (none.length > 0) throw new UsageError('settle() takes no options. For once or durable, use exec().');
    const { length } = this;
    try {
      return ((await this.exec()) as unknown[]).map(outcomeOf);
    } catch (error) {
      if (error instanceof UsageError) throw error;
      const hasResults = error instanceof BatchError || error instanceof OutcomeUnknownError;
      return ((hasResults && error.results) || new Array(length).fill(error)).map(outcomeOf);
    }
  }

  discard(): void {
    this.#calls = undefined;
  }

  /** Ends the building and gives the commands. */
  seal(): Batched {
    const calls = this.assertOpen();
    this.#calls = undefined;
    if (this.#mistake !== undefined) throw this.#mistake;
    return { calls };
  }

  [accept](command: Command, args: unknown[]): this {
    const calls = this.assertOpen();
    try {
      calls.push(prepare(command, args, this.settings));
    } catch (error) {
      this[refuse](error);
    }
    return this;
  }

  [refuse](error: unknown, index = this.length): this {
    const message = `Nothing was sent, because of the command at index ${Math.max(index, 0)}: ${(error as Error).message}`;
    this.#mistake ??= new UsageError(message);
    return this;
  }

  protected assertOpen(): Call[] {
    if (this.#calls !== undefined) return this.#calls;
    throw new UsageError('This batch was already executed or discarded. Start a new one.');
  }
}

installCommands(Batch);

/** Awaiting one of the client's own batches as if it were a command would quietly send nothing. */
export function refuseAwait(reject: (error: Error) => void): void {
  reject(
    new UsageError(
      'A pipeline(), multi() or atomic() was awaited, or returned from an async function, so nothing was sent. ' +
        'Call its exec(). In a watch() callback, return tx.multi().',
    ),
  );
}

export class ClientBatch extends Batch {
  // biome-ignore lint/suspicious/noThenProperty: this is what `await` calls.
  then(_resolve: unknown, reject: (error: Error) => void): void {
    refuseAwait(reject);
  }
}
