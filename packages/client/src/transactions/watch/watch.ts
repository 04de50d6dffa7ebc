import { rejectWithCallerStack } from '../../caller-stack';
import { ignore } from '../../connection/internal-commands';
import { reportRetry } from '../../diagnostics';
import type { ReservedConnection } from '../../endpoint/reserved-connection';
import { ClosedError, ConflictError, ConnectionError, ProtocolError, ReplyError } from '../../errors';
import { CONTENTION, recoveryFor, retryDelay } from '../../retry';
import { now, sleep } from '../../timers';
import type { TransactionContext } from '../context';
import { appliedNothing, Once } from '../once/once';
import { isCrossSlot } from '../once/store';
import { ALREADY_COMMITTED } from '../options';
import { Task } from '../task';
import { Attempt, type WatchCall } from './attempt';
import { type AttemptOutcome, DEFAULT_DEADLINE, type Ended, type WatchJob } from './job';
import type { Turn } from './key-queue';

/** Runs a job for a caller, whom an error's stack names. What the callback itself throws is passed on as it is. */
export function watchFor(context: TransactionContext, job: WatchJob): Promise<unknown> {
  if (context.dispatcher.refuses(job.settings)) throw new ClosedError();
  return new Promise((resolve, reject) => {
    const fail = (error: unknown): void => rejectWithCallerStack(resolve, error);
    new Watch(context, job).run(true).then((ended) => {
      if (ended.kind !== 'threw') resolve(ended.result);
      else if (ended.isOwn) reject(ended.error);
      else fail(ended.error);
    }, fail);
  });
}

/** Makes attempts at a job, each in its turn, until one ends the job or the deadline passes. */
export class Watch implements WatchCall {
  readonly task: Task;
  readonly turn: Turn;
  readonly once: Once | undefined;
  readonly #deadline: number;
  #giveUpAt: number | undefined;
  #attempts = 0;
  #conflicts = 0;
  #outages = 0;
  #previous: ReservedConnection | undefined;
  /** Set while this call waits for its turn. */
  #waiting: Promise<ReservedConnection | undefined> | undefined;

  constructor(
    readonly context: TransactionContext,
    readonly job: WatchJob,
  ) {
    this.#deadline = job.options.deadline ?? DEFAULT_DEADLINE;
    this.task = new Task(context.tasks, job.settings);
    this.turn = context.keyQueue.join(job.keys, this.#deadline);
    if (job.options.once !== undefined) this.once = new Once(job.options);
  }

  async run(followsEarlierCalls: boolean): Promise<Ended> {
    const { task, once, job } = this;
    let madeProgress = false;
    try {
      const earlierCalls = followsEarlierCalls ? this.#earlierCalls() : undefined;
      if (earlierCalls !== undefined) await task.wait(earlierCalls);
      if (once !== undefined && (await this.#isRepeat(once))) {
        madeProgress = true;
        return await this.#alreadyCommitted(once);
      }
      for (;;) {
        let outcome = await this.#attempt();
        if (once !== undefined && outcome.kind !== 'committed') outcome = await this.#askOnce(once, outcome);
        if (outcome.kind === 'committed' || outcome.kind === 'returned' || outcome.kind === 'threw') {
          madeProgress = true;
          if (once === undefined) return outcome;
          if (outcome.kind === 'committed') this.context.committer.ids.forget(once);
          else this.context.committer.ids.abandon(once);
          return outcome;
        }
        this.turn.endLoan();
        await this.#prepareRetry(outcome);
      }
    } catch (error) {
      if (once !== undefined && appliedNothing(error)) this.context.committer.ids.abandon(once);
      // The server's refusal is an answer too, and no reason for those behind to give up.
      madeProgress =
        !task.isOver && (error instanceof ReplyError || (error as Error).cause instanceof ReplyError);
      throw error;
    } finally {
      job.turns?.leave();
      this.#leaveTurn(madeProgress);
      task.end();
    }
  }

  #earlierCalls(): Promise<void> | undefined {
    let haveRun = false;
    let proceed = ignore;
    this.context.dispatcher.afterEarlierCalls(this.job.keys, () => {
      haveRun = true;
      proceed();
    });
    return haveRun
      ? undefined
      : new Promise((resolve) => {
          proceed = resolve;
        });
  }

  async #attempt(): Promise<AttemptOutcome> {
    const { task, turn, once, job, context } = this;
    let connection: ReservedConnection | undefined;
    if (turn.isBlocked) {
      this.#waiting = turn.wait();
      connection = await task.wait(this.#waiting);
      this.#waiting = undefined;
    }
    try {
      connection ??= await task.reserve(job.keys, this.#deadline, this.#previous);
    } catch (error) {
      if (recoveryFor(error) !== 'wait') throw error;
      return { kind: 'outage', error: error as Error };
    } finally {
      this.#giveUpAt ??= now() + this.#deadline;
      this.#previous = connection;
    }
    try {
      return await new Attempt(this, connection, ++this.#attempts === 1).run();
    } catch (error) {
      if (once === undefined || !isCrossSlot(error) || !context.committer.ids.noteShards(once)) throw error;
      turn.endLoan();
      return (await this.#isRepeat(once)) ? await this.#alreadyCommitted(once) : { kind: 'again' };
    }
  }

  /** Finds where the id is stored, and whether an earlier call has used it. */
  async #isRepeat(once: Once): Promise<boolean> {
    const { task, job } = this;
    const { committer } = this.context;
    const locating = committer.ids.locate(once, job.settings.keyPrefix, job.keys);
    if (locating !== undefined && !(await task.wait(locating))) {
      await committer.askOtherSlot(task, once, job.options);
      return true;
    }
    return once.name !== undefined && (await committer.hasCommitted(task, once, job.options));
  }

  /** Settles a lost reply. Also, a callback may have declined only because a call with the same id committed. */
  async #askOnce(once: Once, outcome: AttemptOutcome): Promise<AttemptOutcome> {
    const hasDeclined = outcome.kind === 'returned' || outcome.kind === 'threw';
    if (outcome.kind === 'lost') once.noteLost();
    else if (!hasDeclined || once.name === undefined) return outcome;
    this.turn.endLoan();
    if (await this.context.committer.hasCommitted(this.task, once, this.job.options))
      return await this.#alreadyCommitted(once);
    if (outcome.kind !== 'lost') return outcome;
    return { kind: 'outage', error: new ConnectionError((outcome.error.cause as Error).message) };
  }

  async #alreadyCommitted(once: Once): Promise<Ended> {
    const { durable } = this.job.options;
    if (durable !== undefined) {
      this.job.onDurabilityWait?.();
      await this.context.committer.confirm(this.task, once, durable, ALREADY_COMMITTED);
    }
    return { kind: 'committed', result: ALREADY_COMMITTED };
  }

  /** Waits until the next attempt is due, or throws if there is to be none. */
  async #prepareRetry(outcome: Exclude<AttemptOutcome, Ended>): Promise<void> {
    const { turns, onRetry } = this.job;
    if (outcome.kind === 'lost') throw outcome.error;
    const willBeShorter = onRetry?.(outcome) === true;
    // Time spent behind this client's own calls is no part of the deadline either.
    if (willBeShorter || outcome.kind === 'again') this.#giveUpAt = undefined;
    if (outcome.kind === 'conflict') return await this.#afterConflict();
    if (outcome.kind === 'too-slow' && !willBeShorter) throw outcome.error;
    if (outcome.kind === 'outage' && outcome.error instanceof ReplyError) turns?.refused();
    else turns?.leave();
    if (outcome.kind === 'outage') await this.#afterOutage(outcome.error);
  }

  async #afterConflict(): Promise<void> {
    const { retries = Number.POSITIVE_INFINITY } = this.job.options;
    const conflicts = ++this.#conflicts;
    if (conflicts > retries || this.#isOverdue) {
      const limit = conflicts > retries ? `retries: ${retries}` : `deadline: ${this.#deadline} ms`;
      throw new ConflictError(
        `The watched keys changed before the commit in each of ${conflicts} attempts (${limit}). ` +
          'A write from inside the callback that bypasses tx.multi() counts too.',
        this.#attempts,
      );
    }
    reportRetry('conflict', this.#attempts);
    if (conflicts > 1) await this.task.wait(sleep(retryDelay(conflicts - 1, CONTENTION)));
    await this.job.turns?.join();
  }

  async #afterOutage(error: Error): Promise<void> {
    if (error instanceof ProtocolError || error instanceof ClosedError) throw error;
    // Noticing a silent peer can use the whole deadline, so the first loss is always worth another try.
    const isRepeated = ++this.#outages > 1;
    if (isRepeated && this.#isOverdue) throw error;
    if (isRepeated && this.context.dispatcher.isClosing) throw new ClosedError();
    reportRetry(error instanceof ReplyError ? 'redirect' : 'connection', this.#attempts);
    if (isRepeated) await this.task.wait(sleep(retryDelay(this.#outages - 1)));
    this.task.check();
  }

  get #isOverdue(): boolean {
    return now() >= (this.#giveUpAt ?? Number.POSITIVE_INFINITY);
  }

  /** A call that ends before its turn keeps its place until then, so that those behind it stay in order. */
  #leaveTurn(madeProgress: boolean): void {
    const { turn } = this;
    const waiting = this.#waiting ?? (turn.isBlocked && this.#attempts === 0 ? turn.wait() : undefined);
    if (waiting === undefined) turn.leave(madeProgress);
    else void waiting.then((lent) => lent?.release(), ignore).then(() => turn.leave(madeProgress));
  }
}
