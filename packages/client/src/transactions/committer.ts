import type { CallSettings } from '../commands/command';
import { ignore, type Sender } from '../connection/internal-commands';
import { ClosedError, DurabilityError, OutcomeUnknownError, ReplyError, UsageError } from '../errors';
import type { Reply } from '../resp/types';
import { retryDelay } from '../retry';
import type { Dispatcher } from '../routing/dispatcher';
import { now, sleep } from '../timers';
import { confirmDurable } from './durability';
import { EvictionCheck, withEvictionCheck } from './eviction-check';
import { Once } from './once/once';
import { isCrossSlot, OnceStore, usedInOtherSlot } from './once/store';
import { ALREADY_COMMITTED, type CommitOptions, type Durability } from './options';
import { NO_PREAMBLE, type Preamble } from './step/call';
import { compile, type Step } from './step/compile';
import { explainRefusal, isFinal, isUnmet, outcomeOf, type StepOutcome } from './step/outcome';
import { StepRequest, type StepRun } from './step/request';
import { Task } from './task';

/** How long to try to learn what became of a lost commit. A failover at Sentinel's default timers takes 35 s. */
const SETTLE_TIME = 60_000;
const NO_COMMANDS = compile({ calls: [] });

/** No later try could get an answer. */
const isLasting = (error: unknown): boolean =>
  error instanceof ClosedError ||
  error instanceof UsageError ||
  (error instanceof ReplyError && (error.code === 'NOPERM' || error.code === 'WRONGTYPE'));

/** A call's run of a step, from its preamble to its outcome. */
export class CommitRun implements StepRun {
  readonly onLost: (() => void) | undefined;
  readonly #once: Once | undefined;
  readonly #eviction: EvictionCheck | undefined;

  constructor(
    readonly step: Step,
    readonly settings: CallSettings,
    options: CommitOptions,
    once: Once | undefined,
    eviction: EvictionCheck,
  ) {
    this.#once = once;
    this.#eviction = eviction.isDue(options) ? eviction : undefined;
    if (options.once !== undefined) this.onLost = () => once?.noteLost();
    else if (step.calls.every(({ command }) => command.access !== 'write')) this.onLost = ignore;
  }

  preamble(): Preamble {
    const once = this.#once;
    const preamble = (this.step === NO_COMMANDS ? once?.forQuestion() : once?.forCommit()) ?? NO_PREAMBLE;
    return this.#eviction === undefined ? preamble : withEvictionCheck(preamble);
  }

  /** Reads the script's reply, and throws if it tells of a failure. */
  conclude(replies: Reply[]): StepOutcome {
    if (isFinal(replies)) this.#once?.noteAnswered();
    const outcome = outcomeOf(this.step, replies);
    if (outcome !== ALREADY_COMMITTED) this.#eviction?.passed();
    return outcome;
  }
}

/** Sends commit steps, and finds out what became of those whose replies were lost. */
export class Committer {
  readonly ids: OnceStore;
  readonly #dispatcher: Dispatcher;
  readonly #eviction = new EvictionCheck();

  constructor(dispatcher: Dispatcher, isCluster: boolean) {
    this.#dispatcher = dispatcher;
    this.ids = new OnceStore(dispatcher, isCluster);
  }

  /** Without a step, the run only asks whether the id of `once` is used. */
  prepare(step: Step | undefined, settings: CallSettings, options: CommitOptions, once?: Once): CommitRun {
    return new CommitRun(step ?? NO_COMMANDS, settings, options, once, this.#eviction);
  }

  /** Runs a step on the shared connection, in call order. */
  async commit(step: Step, settings: CallSettings, options: CommitOptions): Promise<StepOutcome> {
    const dispatcher = this.#dispatcher;
    if (options.once !== undefined || options.durable !== undefined)
      return await this.#commitWithId(step, settings, options);
    const run = this.prepare(step, settings, options);
    try {
      return run.conclude(
        await new Promise((resolve, reject) => dispatcher.submit(new StepRequest(run, resolve, reject))),
      );
    } catch (error) {
      throw explainRefusal(error);
    }
  }

  /** Sends `run` and reads its outcome. */
  async send(task: Task, run: CommitRun, via: Sender): Promise<StepOutcome> {
    task.check();
    try {
      return run.conclude(
        await new Promise((resolve, reject) => {
          const request = new StepRequest(run, resolve, reject);
          this.#dispatcher.trace(request);
          task.onCancel((reason) => request.cancel(reason));
          via.send(request);
        }),
      );
    } catch (error) {
      throw explainRefusal(error);
    }
  }

  /** Sends `run` until no earlier send of it can still commit. */
  async settle(task: Task, run: CommitRun, once: Once): Promise<StepOutcome> {
    const giveUpAt = now() + SETTLE_TIME;
    for (let failures = 1; ; failures++) {
      try {
        return await this.send(task, run, this.#dispatcher.router);
      } catch (error) {
        if (!once.isInDoubt) throw error;
        if (task.isOver || isLasting(error) || now() >= giveUpAt)
          throw new OutcomeUnknownError('The transaction', error as Error);
      }
      await task.wait(sleep(retryDelay(failures))).catch(ignore);
    }
  }

  /** Waits until the commit that recorded `once` is as safe as asked. It may have come by any connection. */
  async confirm(
    task: Task,
    once: Once,
    durable: Durability,
    settings: CallSettings,
    result: unknown,
  ): Promise<void> {
    const question = { step: NO_COMMANDS, settings, onLost: undefined, preamble: () => once.forDurability() };
    try {
      const lease = await task.lease([once.keys.set]);
      try {
        const asked = new Promise<Reply[]>((resolve, reject) =>
          lease.send(new StepRequest(question, resolve, reject)),
        );
        const [replies] = await task.wait(Promise.all([asked, confirmDurable(lease, durable, result)]));
        if (outcomeOf(NO_COMMANDS, replies) === ALREADY_COMMITTED) return;
      } finally {
        if (task.isOver) lease.discard(new ClosedError());
        lease.release();
      }
    } catch (error) {
      if (error instanceof DurabilityError) throw error;
      throw new DurabilityError(`the wait failed. ${(error as Error).message}`, result, error);
    }
    throw new DurabilityError('the primary that answers now does not have it.', result);
  }

  /** For an id that is bound to another slot, which `once.keys` now name. */
  async askOtherSlot(
    task: Task,
    once: Once,
    settings: CallSettings,
    options: CommitOptions,
  ): Promise<StepOutcome> {
    const outcome = await this.send(
      task,
      this.prepare(undefined, settings, options, once),
      this.#dispatcher.router,
    );
    if (outcome !== ALREADY_COMMITTED) throw usedInOtherSlot(once);
    return outcome;
  }

  /** `durable` alone needs an id too, by which another connection can tell that its server has the commit. */
  async #commitWithId(step: Step, settings: CallSettings, options: CommitOptions): Promise<StepOutcome> {
    if (this.#dispatcher.isClosing) throw new ClosedError();
    const task = new Task(this.#dispatcher, settings);
    const once = new Once(options);
    try {
      const outcome = await this.#locateAndSend(
        task,
        this.prepare(step, settings, options, once),
        once,
        options,
      );
      if (options.durable !== undefined && !isUnmet(outcome))
        await this.confirm(task, once, options.durable, settings, outcome);
      this.ids.forget(once);
      return outcome;
    } finally {
      task.end();
    }
  }

  async #locateAndSend(task: Task, run: CommitRun, once: Once, options: CommitOptions): Promise<StepOutcome> {
    const { order } = this.#dispatcher;
    const { step, settings } = run;
    task.check();
    const located = this.ids.locate(once, settings.keyPrefix, step.keys);
    try {
      if (located === undefined && order.isEmpty) return await this.settle(task, run, once);
      let isOwnSlot: boolean | Error = true;
      const ready = located
        ?.catch((error: Error) => error)
        .then((answer) => {
          isOwnSlot = answer;
        });
      return await new Promise((resolve, reject) => {
        task.onCancel(reject);
        order.hold(step.keys, ready, () => {
          if (isOwnSlot instanceof Error) reject(explainRefusal(isOwnSlot));
          else
            resolve(
              isOwnSlot ? this.settle(task, run, once) : this.askOtherSlot(task, once, settings, options),
            );
        });
      });
    } catch (error) {
      if (!isCrossSlot(error) || once.isInDoubt || !this.ids.noteShards(once)) throw error;
      return await this.#locateAndSend(task, run, once, options);
    }
  }
}
