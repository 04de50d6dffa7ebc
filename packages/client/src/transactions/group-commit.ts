import Denque from 'denque';
import type { CallSettings } from '../commands/command';
import type { DefaultFormat, Format, Key } from '../commands/types';
import { type ActiveLimit, type Cancellable, limitCall } from '../deadline';
import {
  ClosedError,
  ConnectionError,
  DurabilityError,
  OutcomeUnknownError,
  PipewatchError,
  UsageError,
} from '../errors';
import type { Argument } from '../resp/types';
import { clearTimeout, setImmediate, setTimeout } from '../timers';
import { Batch } from './batch';
import type { Committable } from './batch-types';
import { LINE_TTL, Line } from './line';
import type { WatchOptions } from './options';
import type { Tx } from './tx';
import { type TransactionContext, Watch, type WatchJob } from './watch';

/** Small enough that one EXEC holds the server for about a millisecond. */
const DEFAULT_MAX_SIZE = 512;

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

export interface GroupPlan<Request, Result, F extends Format = DefaultFormat> {
  /** As for `watch`. */
  keys: readonly Key[];
  /** As for `watch`. `once: true` settles a lost reply for the whole group. */
  options?: (Omit<WatchOptions, 'once' | 'onceTtl'> & { once?: true | undefined }) | undefined;
  /** The most requests in one transaction. Default 512. */
  maxSize?: number | undefined;
  /** Reads once, answers every member in order, and returns the writes if there are any. May run again. */
  decide(tx: Tx<F>, members: readonly GroupMember<Request, Result>[]): Promise<Committable | undefined>;
}

type Verdict = 'undecided' | 'accepted' | 'declined' | 'failed';

class Member<Request, Result> implements GroupMember<Request, Result>, Cancellable {
  limit: ActiveLimit | undefined;
  verdict: Verdict = 'undecided';
  answer: unknown;
  /** Its writes may be on their way to the server. */
  isAtStake = false;
  isCancelled = false;

  constructor(
    readonly request: Request,
    readonly onResult: (result: unknown) => void,
    readonly onError: (error: Error) => void,
  ) {}

  resolve(result: unknown): void {
    this.limit?.clear();
    this.onResult(result);
  }

  reject(error: Error): void {
    this.limit?.clear();
    this.onError(error);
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

  cancel(reason: Error): void {
    this.isCancelled = true;
    this.reject(this.isAtStake ? new OutcomeUnknownError('The transaction', reason) : reason);
  }

  deliver(shortfall: DurabilityError | undefined): void {
    if (this.verdict === 'failed') this.reject(this.answer as Error);
    else if (shortfall === undefined || this.verdict === 'declined') this.resolve(this.answer);
    else this.reject(new DurabilityError(shortfall.shortfall, this.answer, shortfall.cause));
  }

  #decide(verdict: Verdict, answer: unknown): void {
    this.verdict = verdict;
    this.answer = answer;
  }
}

/** Requests that wait for the same keys are read once, decided in order in memory, and committed by one EXEC. */
export class GroupCommit<Request, Result> {
  readonly #context: TransactionContext;
  readonly #plan: GroupPlan<Request, Result>;
  readonly #job: WatchJob;
  readonly #onIdle: (() => void) | undefined;
  readonly #waiting = new Denque<Member<Request, Result>>();
  #group: Member<Request, Result>[] = [];
  #isRunning = false;
  /** The last decision was thrown away for a caller who gave up. Under overload, every one might be. */
  #mustKeepDecision = false;
  /** What `decide` threw, which says nothing of the group's own commit or connection. */
  #thrown: unknown;
  #lingering: NodeJS.Timeout | undefined;

  constructor(
    context: TransactionContext,
    plan: GroupPlan<Request, Result>,
    keys: Argument[],
    settings: CallSettings,
    onIdle?: () => void,
  ) {
    this.#context = context;
    this.#plan = plan;
    this.#onIdle = onIdle;
    this.#job = {
      keys,
      work: (tx) => this.#decide(tx as unknown as Tx),
      options: plan.options ?? {},
      onRetry: () => {
        for (const member of this.#group) member.isAtStake = false;
      },
      line: new Line(context.dispatcher.router, context.lines, settings.keyPrefix, keys),
      // One caller's timeout must not end the group.
      settings: { ...settings, timeout: undefined, signals: undefined },
    };
  }

  submit(request: Request, limits: CallSettings): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#context.dispatcher.isClosing) throw new ClosedError();
      const member = new Member<Request, Result>(request, resolve as (result: unknown) => void, reject);
      member.limit = limitCall(member, limits);
      this.#context.dispatcher.afterEarlierCalls(this.#job.keys, () => {
        this.#waiting.push(member);
        if (!this.#isRunning) void this.#drain();
      });
    });
  }

  async #drain(): Promise<void> {
    const { dispatcher } = this.#context;
    this.#isRunning = true;
    clearTimeout(this.#lingering);
    dispatcher.beginTask();
    while (this.#fill() > 0) {
      try {
        await Watch.run(this.#context, this.#job);
        const group = this.#group.splice(0);
        const deliver = (): void => {
          for (const member of group) member.deliver(undefined);
        };
        // The callers take their answers while the server does the next group's reads.
        if (this.#waiting.isEmpty()) deliver();
        else setImmediate(deliver);
      } catch (error) {
        this.#failGroup(error);
      }
    }
    dispatcher.endTask();
    this.#isRunning = false;
    if (this.#onIdle === undefined) return;
    // Its place in line is worth keeping for the next request.
    if (this.#job.line?.isWorthKeeping) this.#lingering = setTimeout(this.#onIdle, LINE_TTL).unref();
    else this.#onIdle();
  }

  /** Tops the group up. Each attempt does, so that a retry serves those who came meanwhile as well. */
  #fill(): number {
    const { maxSize = DEFAULT_MAX_SIZE } = this.#plan;
    const group = this.#group.filter((member) => !member.isCancelled);
    while (group.length < maxSize) {
      const member = this.#waiting.shift();
      if (member === undefined) break;
      if (!member.isCancelled) group.push(member);
    }
    for (const member of group) {
      member.verdict = 'undecided';
      member.isAtStake = false;
    }
    this.#group = group;
    return group.length;
  }

  async #decide(tx: Tx): Promise<unknown> {
    while (this.#fill() > 0) {
      const group = this.#group;
      const isFinal = this.#mustKeepDecision;
      if (isFinal) for (const member of group) member.isAtStake = true;
      let batch: Committable | undefined;
      try {
        batch = await this.#plan.decide(tx, group);
      } catch (error) {
        this.#thrown = error;
        throw error;
      }
      this.#mustKeepDecision =
        !isFinal && group.some((member) => member.isCancelled && member.verdict === 'accepted');
      if (this.#mustKeepDecision) {
        // That caller was told that nothing was applied, so the rest are decided again without it.
        if (batch instanceof Batch) batch.discard();
        continue;
      }
      for (const member of group) {
        if (member.verdict === 'undecided') throw new UsageError('decide() must answer every member.');
        member.isAtStake = member.verdict === 'accepted';
        if (member.isAtStake && !(batch instanceof Batch)) {
          throw new UsageError('decide() accepted a request, so it must return its tx.multi().');
        }
      }
      return batch;
    }
    return undefined;
  }

  #failGroup(error: unknown): void {
    const group = this.#group.splice(0);
    if (error === this.#thrown) {
      for (const member of group) member.reject(error as Error);
      return;
    }
    const mayHaveApplied = error instanceof PipewatchError && error.applied !== 'no';
    const sparesOthers = mayHaveApplied && group.some((member) => member.isAtStake);
    for (const member of group) {
      if (error instanceof DurabilityError) member.deliver(error);
      // It wrote nothing, but its answer rested on the writes before it, so it is decided again.
      else if (sparesOthers && !member.isAtStake) this.#group.push(member);
      else member.reject(error as Error);
    }
    // With the server away, each further group would wait just as long for the same answer.
    if (error instanceof ConnectionError) {
      for (let member = this.#waiting.shift(); member; member = this.#waiting.shift()) member.reject(error);
    }
  }
}
