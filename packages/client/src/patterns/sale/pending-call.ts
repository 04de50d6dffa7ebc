import { rejectWithCallerStack } from '../../caller-stack';
import { type ActiveLimit, type CallLimits, limitCall } from '../../deadline';
import { DurabilityError, OutcomeUnknownError } from '../../errors';
import { type Draft, type Job, NOT_READ } from './draft';

/** A caller who waits for a job, under a timeout and signals of its own. */
export class PendingCall {
  readonly job: Job;
  isSettled = false;
  /** Of the latest decision: whether it writes, must be durable, and holds only if the draft commits. */
  writes = false;
  mustBeDurable = false;
  needsCommit = false;
  /** True if the latest decision was a refusal for lack of stock. */
  isShort = false;
  /** True while a commit with the call's writes is on its way. */
  isSent = false;
  #outcome: unknown;
  #hasFailed = false;
  readonly #resolve: (outcome: unknown) => void;
  readonly #limit: ActiveLimit | undefined;

  constructor(job: Job, resolve: (outcome: never) => void, limits?: CallLimits) {
    this.job = job;
    this.#resolve = resolve as (outcome: unknown) => void;
    this.#limit = limits && limitCall(this, limits);
  }

  decide(draft: Draft, isDurable: boolean): void {
    const mark = draft.beginJob();
    try {
      this.#outcome = this.job.decide(draft);
      this.#hasFailed = false;
    } catch (error) {
      if (error === NOT_READ) return;
      this.#outcome = error;
      this.#hasFailed = true;
    }
    this.writes = draft.jobWrites;
    this.isShort = draft.jobIsShort;
    // What an earlier commit wrote may not be safe yet. Waiting for a new commit waits for all before it.
    this.mustBeDurable = isDurable && (draft.jobWrites || draft.jobReportsChange);
    this.needsCommit = this.writes || this.mustBeDurable || draft.jobIsTentative;
    if (!this.needsCommit) draft.dropGuardsFrom(mark);
  }

  /** Gives the caller the latest decision. `shortfall` is for a commit that was not confirmed as durable. */
  deliver(shortfall?: DurabilityError): void {
    if (this.#hasFailed) this.fail(this.#outcome);
    else if (shortfall !== undefined && this.mustBeDurable)
      this.fail(new DurabilityError(shortfall.shortfall, this.#outcome, shortfall.cause));
    else if (this.#settle()) this.#resolve(this.#outcome);
  }

  fail(error: unknown): void {
    if (this.#settle()) rejectWithCallerStack(this.#resolve, error);
  }

  cancel(reason: Error): void {
    this.fail(this.isSent ? new OutcomeUnknownError("The sale's commit", reason) : reason);
  }

  #settle(): boolean {
    if (this.isSettled) return false;
    this.isSettled = true;
    this.#limit?.clear();
    return true;
  }
}
