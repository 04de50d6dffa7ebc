import type { Call, CallSettings } from '../../commands/command';
import { runScript } from '../../commands/script';
import { CommandRequest } from '../../connection/command-request';
import { MAX_RESENDS } from '../../endpoint/resend';
import { OutcomeUnknownError } from '../../errors';
import type { Argument, Reply } from '../../resp/types';

/** What a request needs in order to send a commit step, perhaps more than once. */
export interface StepSource {
  readonly settings: CallSettings;
  readonly step: { readonly calls: readonly Call[] };
  /** The arguments of EVAL for the next send. */
  scriptArguments(): Argument[];
  /** Given where a second send cannot apply the step twice. Called for each send that goes unanswered. */
  readonly onLost: (() => void) | undefined;
}

/** A commit step as a request. With `onLost` it is sent again after a lost connection, in order, as a read is. */
export class StepRequest extends CommandRequest {
  declare args: readonly Argument[];
  readonly #source: StepSource;
  #answer: Reply | undefined;
  #missedScript = false;

  constructor(source: StepSource, resolve: (replies: Reply[]) => void, reject: (error: Error) => void) {
    super(runScript, source.scriptArguments(), source.settings, resolve, reject);
    this.#source = source;
  }

  get #isUnanswered(): boolean {
    return this.wasSent && this.#answer === undefined;
  }

  override get standsFor(): readonly Call[] {
    return this.#source.step.calls;
  }

  override get isSafeToResend(): boolean {
    return !this.mayHaveWritten || (this.#isUnanswered && this.#source.onLost !== undefined);
  }

  /**
   * True for a resend too: a new connection sends the source once, and sending it with every step would flood
   * it. Redirects can use up the resends, though, and NOSCRIPT would then be final.
   */
  override get mayGoByHash(): boolean {
    return !this.#missedScript && this.retries < MAX_RESENDS;
  }

  override takeReply(reply: Reply): boolean {
    this.#answer = reply;
    return super.takeReply(reply);
  }

  override rewind(isRetry?: boolean): void {
    if (this.#isUnanswered) this.#source.onLost?.();
    this.#missedScript ||= this.replyError?.code === 'NOSCRIPT';
    super.rewind(isRetry);
    this.#answer = undefined;
    this.args = this.#source.scriptArguments();
  }

  override complete(): void {
    if (this.replyError === undefined) this.succeed(this.#answer);
    else this.reject(this.replyError);
  }

  override fail(cause: Error): void {
    if (this.settled) return;
    if (this.#isUnanswered) this.#source.onLost?.();
    this.reject(this.isSafeToResend ? cause : new OutcomeUnknownError('The transaction', cause));
  }
}
