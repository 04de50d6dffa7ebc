import { type CallSettings, PLAIN } from '../commands/command';
import { ignore } from '../connection/internal-commands';
import { MAX_RESENDS } from '../endpoint/resend';
import { ClosedError, ConnectionError, OutcomeUnknownError, ReplyError, UsageError } from '../errors';
import type { Reply } from '../resp/types';
import { LostConnectionError, recoveryFor, retryDelay } from '../retry';
import type { Dispatcher } from '../routing/dispatcher';
import { now, sleep } from '../timers';
import { confirmOnOtherConnection } from './durability';
import { appliedNothing, Once } from './once/once';
import { isCrossSlot, OnceStore, usedInOtherSlot } from './once/store';
import { ALREADY_COMMITTED, type CommitOptions, type Durability } from './options';
import type { Step } from './step/compile';
import { migrationGuard } from './step/migration-guard';
import { explainRefusal, isUnmet, outcomeOf, type StepOutcome } from './step/outcome';
import { StepRequest } from './step/request';
import { type EvictionPolicy, QUESTION, StepRun, scriptArguments } from './step/run';
import { Task, type Tasks } from './task';

/** How long to try to learn what became of a lost commit. It outlasts a failover at Redis's default timers. */
const SETTLE_TIME = 60_000;

/** No later try could get an answer. */
const isLasting = (error: unknown): boolean =>
  error instanceof ClosedError ||
  error instanceof UsageError ||
  (error instanceof ReplyError && (error.code === 'NOPERM' || error.code === 'WRONGTYPE'));

/** Sends commit steps on the shared connection, and finds out what became of those whose replies were lost. */
export class Committer {
  readonly ids: OnceStore;
  readonly #tasks: Tasks;
  readonly #dispatcher: Dispatcher;
  readonly #isCluster: boolean;
  readonly #policy: EvictionPolicy = { safeUntil: 0 };

  constructor(tasks: Tasks, isCluster: boolean) {
    this.#tasks = tasks;
    this.#dispatcher = tasks.dispatcher;
    this.#isCluster = isCluster;
    this.ids = new OnceStore(tasks.dispatcher, isCluster);
  }

  prepare(step: Step, settings: CallSettings, options: CommitOptions, once?: Once): StepRun {
    const guardKey = this.#isCluster ? migrationGuard(step, settings.keyPrefix) : undefined;
    return new StepRun(step, settings, options, once, this.#policy, guardKey);
  }

  /** Runs a step in call order. */
  commit(step: Step, settings: CallSettings, options: CommitOptions): Promise<StepOutcome> {
    if (options.once !== undefined || options.durable !== undefined)
      return this.#commitWithId(step, settings, options);
    const run = this.prepare(step, settings, options);
    return outcomeOfSending(run, (request) => this.#dispatcher.submit(request));
  }

  /** Whether the id of `once` is used. After a false, no earlier send of this call can still commit. */
  async hasCommitted(task: Task, once: Once, options: CommitOptions): Promise<boolean> {
    return (await this.#settle(task, this.prepare(QUESTION, PLAIN, options, once))) === ALREADY_COMMITTED;
  }

  /** For an id that is bound to another slot, which `once.keys` now name. */
  async askOtherSlot(task: Task, once: Once, options: CommitOptions): Promise<StepOutcome> {
    if (await this.hasCommitted(task, once, options)) return ALREADY_COMMITTED;
    throw usedInOtherSlot(once);
  }

  /** Waits until the commit that recorded `once` is as safe as asked. It may have come by any connection. */
  confirm(task: Task, once: Once, durable: Durability, result: unknown): Promise<void> {
    const question = {
      step: QUESTION,
      settings: PLAIN,
      onLost: undefined,
      scriptArguments: () => scriptArguments(QUESTION, once.forDurability()),
    };
    return confirmOnOtherConnection(task, once.keys.set, durable, result, async (connection) => {
      const replies = await new Promise<Reply[]>((resolve, reject) =>
        connection.send(new StepRequest(question, resolve, reject)),
      );
      return outcomeOf(QUESTION, replies) === ALREADY_COMMITTED;
    });
  }

  /** `durable` alone needs an id too, by which another connection can tell that its server has the commit. */
  async #commitWithId(step: Step, settings: CallSettings, options: CommitOptions): Promise<StepOutcome> {
    if (this.#dispatcher.refuses(settings)) throw new ClosedError();
    const task = new Task(this.#tasks, settings);
    const once = new Once(options);
    const run = this.prepare(step, settings, options, once);
    const { order } = this.#dispatcher;
    const commit = order.noteCommit(step.keys);
    const isLatest = (): boolean => order.isLatest(step.keys, commit);
    try {
      const outcome = await this.#sendInOrder(task, run, once, options, isLatest).catch((error) => {
        if (!isCrossSlot(error) || !this.ids.noteShards(once)) throw error;
        return this.#sendInOrder(task, run, once, options, isLatest);
      });
      if (isUnmet(outcome)) {
        this.ids.abandon(once);
        return outcome;
      }
      if (options.durable !== undefined) await this.confirm(task, once, options.durable, outcome);
      this.ids.forget(once);
      return outcome;
    } catch (error) {
      if (appliedNothing(error)) this.ids.abandon(once);
      throw error;
    } finally {
      order.forgetCommit(step.keys, commit);
      task.end();
    }
  }

  /** Later calls on the step's keys wait while the place of its id is being found. */
  #sendInOrder(
    task: Task,
    run: StepRun,
    once: Once,
    options: CommitOptions,
    isLatest: () => boolean,
  ): Promise<StepOutcome> {
    const { order } = this.#dispatcher;
    task.check();
    const locating = this.ids.locate(once, run.settings.keyPrefix, run.step.keys);
    if (locating === undefined && order.isEmpty) return this.#settle(task, run, isLatest);
    return new Promise((resolve, reject) => {
      let send = (): void => resolve(this.#settle(task, run, isLatest));
      let stopHolding = ignore;
      const ready =
        locating &&
        new Promise<void>((done) => {
          stopHolding = done;
          locating.then(
            (isOwnSlot) => {
              if (!isOwnSlot) send = () => resolve(this.askOtherSlot(task, once, options));
              done();
            },
            (error) => {
              send = () => reject(error);
              done();
            },
          );
        });
      task.onCancel((reason) => {
        reject(reason);
        stopHolding();
      });
      order.hold(run.step.keys, ready, () => {
        if (!task.isOver) send();
      });
    });
  }

  /**
   * Sends `run`, and goes on while an earlier send of it is in doubt. Once a later call has named one of its
   * keys it is too late to commit in order, so the client only asks whether an earlier send committed.
   */
  async #settle(task: Task, run: StepRun, isLatest?: () => boolean): Promise<StepOutcome> {
    const { router } = this.#dispatcher;
    let current = run;
    let giveUpAt: number | undefined;
    for (let failures = 1; ; failures++) {
      try {
        task.check();
        const outcome = await outcomeOfSending(current, (request) => {
          this.#dispatcher.announce(request);
          task.onCancel((reason) => request.cancel(reason));
          router.send(request);
        });
        if (current === run || outcome === ALREADY_COMMITTED) return outcome;
        throw new ConnectionError(
          'The transaction was lost on its way, and later calls have used its keys. Nothing was applied.',
        );
      } catch (error) {
        // The connection resends a script only if no later write has run, on any key. A question has no place
        // in that order, and a cluster keeps it for each key only.
        const mayFollowOthers = current.step === QUESTION || (this.#isCluster && isLatest?.() === true);
        if (recoveryFor(error) === 'resend-script' && mayFollowOthers && failures <= MAX_RESENDS) continue;
        if (!run.once?.isInDoubt) {
          // The connection does not resend a question behind a failed commit, as both name the set of ids.
          if (run.step === QUESTION && error instanceof LostConnectionError && failures <= MAX_RESENDS)
            continue;
          throw error;
        }
        giveUpAt ??= now() + SETTLE_TIME;
        if (task.isOver || isLasting(error) || now() >= giveUpAt)
          throw new OutcomeUnknownError('The transaction', error as Error);
      }
      await task.wait(sleep(retryDelay(failures))).catch(ignore);
      if (isLatest?.() === false) current = this.prepare(QUESTION, PLAIN, {}, run.once);
    }
  }
}

function outcomeOfSending(run: StepRun, send: (request: StepRequest) => void): Promise<StepOutcome> {
  return new Promise((resolve, reject) => {
    const conclude = (replies: Reply[]): void => {
      try {
        resolve(run.conclude(replies));
      } catch (error) {
        reject(error);
      }
    };
    send(new StepRequest(run, conclude, (error) => reject(explainRefusal(error, run.keys))));
  });
}
