import type { CallSettings, Command } from '../commands/command';
import { accept, refuse } from '../commands/surface';
import { UsageError } from '../errors';
import type { AtomicResult } from './atomic-types';
import { ClientBatch } from './batch';
import type { Committer } from './committer';
import { type CommitOptions, checkCommitOptions } from './options';
import { canUndo, compile, type Step } from './step/compile';
import { addExpectation, type Instructions } from './step/expectation';
import { isUnmet, type StepOutcome, unmetError } from './step/outcome';

const NO_OPTIONS: CommitOptions = {};

/** The builder behind `atomic()`. */
export class AtomicBatch extends ClientBatch {
  readonly #settings: CallSettings;
  readonly #committer: Committer;
  readonly #checks: (Instructions | undefined)[] = [];
  #last: Command | undefined;

  constructor(settings: CallSettings, committer: Committer) {
    super(settings, () => Promise.reject(new UsageError('atomic() has no settle(). Use tryExec().')));
    this.#settings = settings;
    this.#committer = committer;
  }

  expect(expected: unknown, ...surplus: []): this {
    try {
      if (this.#last === undefined)
        throw new UsageError('expect() goes after the command whose reply it checks.');
      if (surplus.length > 0) throw new UsageError('expect() takes one argument. For a list, give an array.');
      this.#checks[this.length - 1] ??= { codes: '', args: [] };
      addExpectation(this.#checks[this.length - 1] as Instructions, this.#last, expected);
    } catch (error) {
      this[refuse](error);
    }
    return this;
  }

  override async exec(options?: CommitOptions): Promise<unknown> {
    const step = this.#compile();
    const outcome = await this.#commit(step, options);
    if (isUnmet(outcome)) throw unmetError(step, outcome);
    return outcome;
  }

  async tryExec(options?: CommitOptions): Promise<AtomicResult<unknown>> {
    const outcome = await this.#commit(this.#compile(), options);
    return isUnmet(outcome) ? outcome : { ok: true, replies: outcome };
  }

  override [accept](command: Command, args: unknown[]): this {
    this.#last = command;
    if (canUndo(command)) return super[accept](command, args);
    return this[refuse](new UsageError(`${command.name} cannot be undone, so atomic() does not offer it.`));
  }

  #compile(): Step {
    return compile({ calls: this.seal(), checks: this.#checks });
  }

  #commit(step: Step, options = NO_OPTIONS): Promise<StepOutcome> | StepOutcome {
    if (options !== NO_OPTIONS) checkCommitOptions(options);
    return this.#committer.commit(step, this.#settings, options);
  }
}
