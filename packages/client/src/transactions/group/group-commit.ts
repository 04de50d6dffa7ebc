import Denque from 'denque';
import { withoutContext } from '../../async-context';
import type { CallSettings } from '../../commands/command';
import type { DefaultFormat, Format, Key } from '../../commands/types';
import { Deadline } from '../../deadline';
import {
  ClosedError,
  ConflictError,
  ConnectionError,
  DurabilityError,
  PipewatchError,
  TimeoutError,
  UsageError,
} from '../../errors';
import type { Argument } from '../../resp/types';
import { now, setImmediate } from '../../timers';
import { Batch } from '../batch';
import type { Committable } from '../batch-types';
import type { TransactionContext } from '../context';
import type { GroupOptions } from '../options';
import type { AttemptOutcome, WatchJob } from '../watch/job';
import type { Tx } from '../watch/tx';
import { Watch } from '../watch/watch';
import { type GroupMember, Member } from './member';
import { ProcessQueue, QUEUE_TTL } from './process-queue';

/** Small enough that one EXEC holds the server for about a millisecond. */
const DEFAULT_MAX_SIZE = 512;
/** Milliseconds that deciding a group should take. The longer it does, the likelier a rival's write spoils it. */
export const GROUP_TIME = 100;

export interface GroupPlan<Request, Result, F extends Format = DefaultFormat> {
  /** As for `watch`. */
  keys: readonly Key[];
  /** As for `watch`. `once: true` settles a lost reply for the whole group. */
  options?: GroupOptions | undefined;
  /** The most requests in one transaction. Default 512. */
  maxSize?: number | undefined;
  /** Reads once, answers every member in order, and returns the writes if there are any. May run again. */
  decide(tx: Tx<F>, members: readonly GroupMember<Request, Result>[]): Promise<Committable | undefined>;
}

/** A plan as the client runs it. Its `decide` may also postpone the last members. */
export interface OwnPlan<Request, Result> extends Pick<GroupPlan<Request, Result>, 'options' | 'maxSize'> {
  decide(tx: Tx, members: readonly Member<Request, Result>[]): Promise<Committable | undefined>;
  /** `decide` puts the deadline on each member by itself, and so always ends. */
  limitsItself?: boolean;
  onIdle?(): void;
}

/**
 * A user's `decide` may run on after its deadline, and must not overwrite the answers of a later attempt. So it
 * answers through handles that stop working when that attempt begins.
 */
export function ownPlanFor<Request, Result>(plan: GroupPlan<Request, Result>): OwnPlan<Request, Result> {
  let latest: unknown;
  return {
    options: plan.options,
    maxSize: plan.maxSize,
    decide(tx, members) {
      latest = members;
      const handles = members.map(
        (member): GroupMember<Request, Result> => ({
          request: member.request,
          accept: (result) => void (latest === members && member.accept(result)),
          decline: (result) => void (latest === members && member.decline(result)),
          fail: (error) => void (latest === members && member.fail(error)),
        }),
      );
      return plan.decide(tx, handles);
    },
  };
}

/** Requests that wait for the same keys are read once, decided in order in memory, and committed by one EXEC. */
export class GroupCommit<Request, Result> {
  readonly #context: TransactionContext;
  readonly #plan: OwnPlan<Request, Result>;
  readonly #job: WatchJob;
  readonly #processes: ProcessQueue;
  readonly #maxSize: number;
  readonly #waiting = new Denque<Member<Request, Result>>();
  #group: Member<Request, Result>[] = [];
  /** The most members for the next attempt. Below `maxSize` after a slow group came to nothing. */
  #size: number;
  #decidingSince = 0;
  #isRetry = false;
  #isRunning = false;
  /** Requests that wait for the client's earlier calls before they may join a group. */
  #arriving = 0;
  /** The last decision was thrown away for a caller who gave up. Under overload, every decision might be. */
  #mustKeepDecision = false;
  #idleTimer: Deadline | undefined;

  constructor(
    context: TransactionContext,
    plan: OwnPlan<Request, Result>,
    keys: Argument[],
    settings: CallSettings,
  ) {
    this.#context = context;
    this.#plan = plan;
    this.#size = this.#maxSize = plan.maxSize ?? DEFAULT_MAX_SIZE;
    this.#processes = new ProcessQueue(context, settings.keyPrefix, keys);
    this.#job = {
      keys,
      work: (tx) => this.#decide(tx as unknown as Tx),
      options: plan.options ?? {},
      // One caller's timeout must not end the group.
      settings: { ...settings, timeout: undefined, signals: undefined },
      limitsItself: plan.limitsItself,
      onRetry: (outcome) => this.#beforeRetry(outcome),
      onDurabilityWait: () => {
        for (const member of this.#group) member.isCommitted = member.isAtStake;
      },
      turns: this.#processes,
    };
  }

  submit(request: Request, limits: CallSettings): Promise<Result> {
    return new Promise((resolve, reject) => {
      const { dispatcher } = this.#context;
      if (dispatcher.refuses(limits)) throw new ClosedError();
      const member = new Member<Request, Result>(request, limits, resolve, reject);
      this.#arriving++;
      dispatcher.afterEarlierCalls(this.#job.keys, () => {
        this.#arriving--;
        this.#waiting.push(member);
        // A group serves many callers, so it runs in the async context of none.
        if (!this.#isRunning) withoutContext(() => void this.#drain());
      });
    });
  }

  async #drain(): Promise<void> {
    const { dispatcher } = this.#context;
    this.#isRunning = true;
    this.#idleTimer?.clear();
    dispatcher.beginTask();
    while (this.#fill() > 0) {
      try {
        const ended = await new Watch(this.#context, this.#job).run(false);
        if (ended.kind !== 'threw') this.#deliver();
        else
          for (const member of this.#takeGroup()) member[ended.isOwn ? 'rejectAsIs' : 'reject'](ended.error);
      } catch (error) {
        this.#failGroup(error);
      }
    }
    dispatcher.endTask();
    this.#isRunning = false;
    const goIdle = (): void => {
      if (this.#arriving === 0) this.#plan.onIdle?.();
    };
    if (this.#processes.isWorthKeeping) this.#idleTimer = new Deadline(QUEUE_TTL, goIdle);
    else goIdle();
  }

  /** Tops the group up. Each attempt does, so that a retry serves those who came meanwhile as well. */
  #fill(): number {
    const group = this.#group.filter((member) => !member.isSettled);
    while (group.length > this.#size) this.#waiting.unshift(group.pop() as Member<Request, Result>);
    while (group.length < this.#size) {
      const member = this.#waiting.shift();
      if (member === undefined) break;
      member.isLate = this.#isRetry;
      if (!member.isSettled) group.push(member);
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
      this.#decidingSince = now();
      const batch = await this.#plan.decide(tx, group);
      // The attempt was given up on.
      if (group !== this.#group) return undefined;
      this.#mustKeepDecision =
        !isFinal && group.some((member) => member.isSettled && member.verdict === 'accepted');
      if (!this.#mustKeepDecision) return this.#checkDecision(batch);
      // That caller was told that nothing was applied, so the rest are decided again without it.
      if (batch instanceof Batch) batch.discard();
    }
    return undefined;
  }

  #checkDecision(batch: Committable | undefined): Committable | undefined {
    const group = this.#group;
    while (group.at(-1)?.verdict === 'postponed') {
      const member = group.pop() as Member<Request, Result>;
      member.isAtStake = false;
      this.#waiting.unshift(member);
    }
    for (const member of group) {
      if (member.verdict === 'undecided' && !member.isSettled)
        throw new UsageError('decide() must answer every member.');
      member.isAtStake = member.verdict === 'accepted';
      if (member.isAtStake && !(batch instanceof Batch)) {
        throw new UsageError('decide() accepted a request, so it must return its tx.multi().');
      }
    }
    return batch;
  }

  /** True if the group was slow, and the next attempt will have fewer members. */
  #beforeRetry({ kind }: AttemptOutcome): boolean {
    // A copy, by which a `decide` that is still running can tell that it was given up on.
    const group = [...this.#group];
    this.#group = group;
    this.#isRetry = true;
    for (const member of group) member.isAtStake = false;
    const time = now() - this.#decidingSince;
    if ((kind !== 'conflict' && kind !== 'too-slow') || group.length < 2 || time < 2 * GROUP_TIME)
      return false;
    // How long a group that ran out of time would have taken is not known.
    this.#size = kind === 'too-slow' ? 1 : Math.max(1, Math.floor((group.length * GROUP_TIME) / time));
    return true;
  }

  #takeGroup(): Member<Request, Result>[] {
    const group = this.#group;
    this.#group = [];
    this.#isRetry = false;
    return group;
  }

  #deliver(): void {
    const group = this.#takeGroup();
    this.#size = Math.min(this.#maxSize, 2 * this.#size);
    const deliver = (): void => {
      for (const member of group) member.deliver();
    };
    // The callers take their answers while the server does the next group's reads.
    if (this.#waiting.isEmpty()) deliver();
    else setImmediate(deliver);
  }

  #failGroup(error: unknown): void {
    const group = this.#takeGroup();
    const mayHaveApplied = error instanceof PipewatchError && error.applied !== 'no';
    const sparesOthers = mayHaveApplied && group.some((member) => member.isAtStake);
    for (const member of group) {
      // A member that wrote nothing is decided again, as its answer rested on the writes before it.
      const isSpared = sparesOthers ? !member.isAtStake : member.isLate && error instanceof ConflictError;
      member.isLate = false;
      if (error instanceof DurabilityError) member.deliver(error);
      else if (isSpared) this.#group.push(member);
      else member.reject(error);
    }
    // With the server away, all connections busy or `decide` hung, each further group would wait just as long for the same answer.
    if (!(error instanceof ConnectionError || error instanceof TimeoutError)) return;
    for (let member = this.#waiting.shift(); member; member = this.#waiting.shift()) member.reject(error);
  }
}
