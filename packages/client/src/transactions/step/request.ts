import type { CallSettings } from '../../commands/command';
import { runScript } from '../../commands/script';
import { CommandRequest } from '../../connection/command-request';
import { OutcomeUnknownError } from '../../errors';
import type { Argument, Reply } from '../../resp/types';
import { type Preamble, stepArguments } from './call';
import type { Step } from './compile';

/** A commit step's run on the shared connection. */
export interface StepRun {
  readonly step: Step;
  readonly settings: CallSettings;
  preamble(): Preamble;
  /** Given where a second send cannot apply the step twice. Called for each send that goes unanswered. */
  readonly onLost: (() => void) | undefined;
}

/** A commit step as a request. With `onLost` it is sent again after a lost connection, in order, as a read is. */
export class StepRequest extends CommandRequest {
  declare args: readonly Argument[];
  readonly #run: StepRun;

  constructor(run: StepRun, resolve: (replies: Reply[]) => void, reject: (error: Error) => void) {
    super(runScript, stepArguments(run.step, run.preamble()), run.settings, resolve, reject);
    this.#run = run;
  }

  get #isUnanswered(): boolean {
    return this.wasSent && this.reply === null;
  }

  override get mayHaveWritten(): boolean {
    return super.mayHaveWritten && !(this.#isUnanswered && this.#run.onLost !== undefined);
  }

  override rewind(): void {
    if (this.#isUnanswered) this.#run.onLost?.();
    super.rewind();
    this.reply = null;
    this.args = stepArguments(this.#run.step, this.#run.preamble());
  }

  override complete(): void {
    if (this.replyError === undefined) this.succeed(this.reply);
    else this.reject(this.replyError);
  }

  override fail(cause: Error): void {
    if (this.settled) return;
    if (this.#isUnanswered) this.#run.onLost?.();
    this.reject(this.mayHaveWritten ? new OutcomeUnknownError('The transaction', cause) : cause);
  }
}
