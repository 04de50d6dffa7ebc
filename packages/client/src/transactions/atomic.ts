import { rejectWithCallerStack } from '../caller-stack';
import type { CallSettings, Command } from '../commands/command';
import { accept, refuse } from '../commands/surface';
import { UsageError } from '../errors';
import { refuseSurplus } from '../options-check';
import type { AtomicResult } from './atomic-types';
import { Batch, refuseAwait } from './batch';
import type { Committer } from './committer';
import { type CommitOptions, checkCommitOptions } from './options';
import { type Batched, canUndo, compile, type Step } from './step/compile';
import { addExpectation, type Instructions } from './step/expectation';
import { isUnmet, repliesOf, type StepOutcome } from './step/outcome';

const NO_OPTIONS: CommitOptions = {};

/** The builder behind `tx.atomic()`. */
export class AtomicBatch extends Batch {
  readonly #checks: (Instructions | undefined)[] = [];
  #last: Command | undefined;

  expect(expected: unknown, ...surplus: []): this {
    try {
      if (this.#last === undefined)
        throw new UsageError('expect() goes after the command whose reply it checks.');
      if (surplus.length > 0) throw new UsageError('expect() takes one argument. For a list, give an array.');
      const at = this.assertOpen().length - 1;
      this.#checks[at] ??= { codes: '', args: [] };
      addExpectation(this.#checks[at], this.#last, expected);
    } catch (error) {
      this[refuse](error, this.length - 1);
    }
    return this;
  }

  tryExec(options?: CommitOptions): Promise<unknown> {
    return this.exec(options);
  }

  override seal(): Batched {
    return { calls: super.seal().calls, checks: this.#checks };
  }

  override [accept](command: Command, args: unknown[]): this {
    this.#last = command;
    if (canUndo(command)) return super[accept](command, args);
    return this[refuse](new UsageError(`${command.name} cannot be undone, so atomic() does not offer it.`));
  }
}

const refuseSettle = (): Promise<never> =>
  Promise.reject(new UsageError('atomic() has no settle(). Use tryExec().'));

const resultOf = (_step: Step, outcome: StepOutcome): AtomicResult<unknown> =>
  isUnmet(outcome) ? outcome : { ok: true, replies: outcome };

/** The builder behind the client's `atomic()`. */
export class ClientAtomicBatch extends AtomicBatch {
  readonly #committer: Committer;

  constructor(settings: CallSettings, committer: Committer) {
    super(settings, refuseSettle);
    this.#committer = committer;
  }

  override exec(options?: CommitOptions, ...surplus: []): Promise<unknown> {
    return this.#commit(repliesOf, options, surplus);
  }

  override tryExec(options?: CommitOptions, ...surplus: []): Promise<unknown> {
    return this.#commit(resultOf, options, surplus);
  }

  override settle(): Promise<never> {
    return refuseSettle();
  }

  // biome-ignore lint/suspicious/noThenProperty: this is what `await` calls.
  then(_resolve: unknown, reject: (error: Error) => void): void {
    refuseAwait(reject);
  }

  #commit(read: StepReader, options = NO_OPTIONS, surplus: []): Promise<unknown> {
    try {
      refuseSurplus('exec(options)', surplus);
      if (options !== NO_OPTIONS) checkCommitOptions(options);
      return commitFor(this.#committer, this.seal(), this.settings, options, read);
    } catch (error) {
      return Promise.reject(error);
    }
  }
}

type StepReader = (step: Step, outcome: StepOutcome) => unknown;

/** Commits a batch through the commit step, for a caller whom an error's stack should name. */
export function commitFor(
  committer: Committer,
  batch: Batched,
  settings: CallSettings,
  options: CommitOptions,
  read: StepReader = repliesOf,
): Promise<unknown> {
  const step = compile(batch);
  return new Promise((resolve) => {
    const fail = (error: unknown): void => rejectWithCallerStack(resolve, error);
    committer.commit(step, settings, options).then((outcome) => {
      try {
        resolve(read(step, outcome));
      } catch (error) {
        fail(error);
      }
    }, fail);
  });
}
