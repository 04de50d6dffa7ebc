import { rejectWithCallerStack } from '../../caller-stack';
import { type ActiveLimit, type CallLimits, type Cancellable, limitCall } from '../../deadline';
import { DurabilityError, OutcomeUnknownError } from '../../errors';
import { waitFailed } from '../durability';

/** One request in a group. Its answer reaches the caller only once the group's transaction is through. */
export interface GroupMember<Request, Result> {
  readonly request: Request;
  /** Answers a request whose writes are in the batch. */
  accept(result: Result): void;
  /** Answers a request that writes nothing. */
  decline(result: Result): void;
  /** Fails this request alone. */
  fail(error: unknown): void;
}

type Verdict = 'undecided' | 'accepted' | 'declined' | 'failed' | 'refused' | 'postponed';

export class Member<Request, Result> implements GroupMember<Request, Result>, Cancellable {
  verdict: Verdict = 'undecided';
  /** Its writes may be on their way to the server. */
  isAtStake = false;
  /** Its writes are applied, and its answer waits only until they are durable. */
  isCommitted = false;
  /** Its caller has been answered, for instance because it gave up. */
  isSettled = false;
  /** It joined its group after the group's first attempt. */
  isLate = false;
  #answer: unknown;
  #onSettled: (() => void) | undefined;
  readonly #resolve: (result: unknown) => void;
  readonly #reject: (error: unknown) => void;
  readonly #limit: ActiveLimit | undefined;

  constructor(
    readonly request: Request,
    limits: CallLimits,
    resolve: (result: never) => void,
    reject: (error: unknown) => void,
  ) {
    this.#resolve = resolve as (result: unknown) => void;
    this.#reject = reject;
    this.#limit = limitCall(this, limits);
  }

  accept(result: Result): void {
    this.#decide('accepted', result);
  }

  decline(result: Result): void {
    this.#decide('declined', result);
  }

  fail(error: unknown): void {
    this.#decide('failed', error);
  }

  /** As `fail`, for an error of the client's. */
  refuse(error: Error): void {
    this.#decide('refused', error);
  }

  /** Leaves the request to the next group. */
  postpone(): void {
    this.verdict = 'postponed';
  }

  /** Settles as `work` does, or with undefined as soon as the caller has been answered. */
  untilSettled(work: PromiseLike<unknown>): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#onSettled = () => resolve(undefined);
      work.then(resolve, reject);
      if (this.isSettled) this.#onSettled();
    });
  }

  cancel(reason: Error): void {
    if (this.isCommitted) this.reject(waitFailed(reason, this.#answer));
    else this.reject(this.isAtStake ? new OutcomeUnknownError('The transaction', reason) : reason);
  }

  /** Gives the caller its answer. `shortfall` says that the commit is less durable than asked. */
  deliver(shortfall?: DurabilityError): void {
    if (this.verdict === 'failed') this.rejectAsIs(this.#answer);
    else if (this.verdict === 'refused') this.reject(this.#answer);
    else if (shortfall !== undefined && this.verdict === 'accepted') {
      this.reject(new DurabilityError(shortfall.shortfall, this.#answer, shortfall.cause));
    } else if (this.#settle()) this.#resolve(this.#answer);
  }

  /** For an error of the client's, whose stack is to name the caller. */
  reject(error: unknown): void {
    if (this.#settle()) rejectWithCallerStack(this.#resolve, error);
  }

  /** For what the user's own code threw. */
  rejectAsIs(error: unknown): void {
    if (this.#settle()) this.#reject(error);
  }

  #decide(verdict: Verdict, answer: unknown): void {
    this.verdict = verdict;
    this.#answer = answer;
  }

  #settle(): boolean {
    if (this.isSettled) return false;
    this.isSettled = true;
    this.#limit?.clear();
    this.#onSettled?.();
    return true;
  }
}
