import { types } from 'node:util';
import { isIncomplete } from '../../commands/prepare';
import { ownQuery, tell } from '../../connection/internal-commands';
import { Deadline } from '../../deadline';
import type { ReservedConnection } from '../../endpoint/reserved-connection';
import { TimeoutError } from '../../errors';
import type { TransactionContext } from '../context';
import { confirmDurable } from '../durability';
import type { Once } from '../once/once';
import { ALREADY_COMMITTED } from '../options';
import type { Batched } from '../step/compile';
import type { Task } from '../task';
import { commitUnderWatch } from './commit';
import { type AttemptOutcome, DEFAULT_DEADLINE, type Ended, type WatchJob } from './job';
import type { Turn } from './key-queue';
import { WatchedReads } from './reads';
import { finish, TxHandle, writesFor } from './tx';

const UNWATCH = ownQuery('UNWATCH');
/** Added to a callback's time, so that a call nested in it fails first, with an error that says more. */
const CALLBACK_GRACE = 300;
const NO_WRITES: Batched = { calls: [] };

/** What all the attempts of one call share. */
export interface WatchCall {
  readonly context: TransactionContext;
  readonly job: WatchJob;
  readonly task: Task;
  readonly turn: Turn;
  readonly once: Once | undefined;
}

/** One try at a transaction on one connection: watch, run the callback, commit. */
export class Attempt {
  readonly #call: WatchCall;
  readonly #connection: ReservedConnection;
  readonly #reads: WatchedReads;
  readonly #isFirst: boolean;
  #sentExec = false;
  #isReleased = false;

  constructor(call: WatchCall, connection: ReservedConnection, isFirst: boolean) {
    this.#call = call;
    this.#connection = connection;
    this.#reads = new WatchedReads(connection, call.context);
    this.#isFirst = isFirst;
  }

  async run(): Promise<AttemptOutcome> {
    const { job, task, turn } = this.#call;
    const reads = this.#reads;
    try {
      task.check();
      turn.begin();
      job.turns?.waitOn(this.#connection);
      reads.watch(job.keys);
      const tx = new TxHandle(reads, job.settings, this.#call.context.dispatcher.catalog);
      const answer = await this.#callBack(job.work, tx);
      tx[finish]();
      const confirmation = reads.confirmation();
      if (confirmation !== undefined) await task.wait(confirmation);
      if (turn.isBlocked) await task.wait(turn.lenderFinished);
      if (turn.isBlocked) return { kind: 'again' };
      task.check();
      const { failure } = this.#connection;
      if (failure !== undefined) return { kind: 'outage', error: failure };
      if (reads.fault !== undefined) throw reads.fault;
      if (answer.kind === 'too-slow') return answer;

      const writes = answer.kind === 'returned' ? tx[writesFor](answer.result) : undefined;
      if (writes !== undefined) return await this.#commit(writes);
      if (!reads.mayBeTorn) return answer;
      const check = await this.#exec(NO_WRITES);
      return check.kind === 'committed' ? answer : check;
    } finally {
      this.#release();
    }
  }

  /** Never rejects. A callback that is given up on runs on, but its `tx` is dead and its answer is dropped. */
  #callBack(
    callback: (tx: TxHandle) => unknown,
    tx: TxHandle,
  ): Ended | Promise<Ended | Extract<AttemptOutcome, { kind: 'too-slow' }>> {
    const { job, task } = this.#call;
    const threw = (error: unknown): Ended => ({
      kind: 'threw',
      error,
      isOwn: !this.#reads.failedWith(error),
    });
    let result: unknown;
    try {
      result = callback(tx);
    } catch (error) {
      return threw(error);
    }
    if (
      !types.isPromise(result) &&
      typeof (result as PromiseLike<unknown> | undefined)?.then !== 'function'
    ) {
      return { kind: 'returned', result };
    }
    return new Promise((resolve) => {
      const limit = job.options.deadline ?? DEFAULT_DEADLINE;
      // A callback that waits for a silent server is not to blame: the failure of its read tells that apart.
      const expire = (): void =>
        void this.#reads.answered.then(() => resolve({ kind: 'too-slow', error: tooSlow(limit) }));
      // The grace has a timer of its own, so that a stall which delays a nested call's deadline delays it too.
      const beginGrace = (): void => {
        deadline = new Deadline(CALLBACK_GRACE, expire);
      };
      let deadline = job.limitsItself ? undefined : new Deadline(limit, beginGrace);
      const end = (answer: Ended): void => {
        deadline?.clear();
        resolve(answer);
      };
      task.onCancel((reason) => end(threw(reason)));
      Promise.resolve(result).then(
        (value) => end({ kind: 'returned', result: value }),
        (error) => end(threw(error)),
      );
    });
  }

  async #commit(writes: Batched): Promise<AttemptOutcome> {
    const { job, task, once, context } = this.#call;
    const outcome = await this.#exec(writes.calls.some(isIncomplete) ? await this.#complete(writes) : writes);
    const { durable } = job.options;
    if (outcome.kind !== 'committed' || durable === undefined) return outcome;
    job.onDurabilityWait?.();
    if (once !== undefined && outcome.result === ALREADY_COMMITTED) {
      this.#release();
      await context.committer.confirm(task, once, durable, outcome.result);
    } else {
      await confirmDurable(task, this.#connection, durable, outcome.result);
    }
    return outcome;
  }

  async #complete(writes: Batched): Promise<Batched> {
    const { catalog } = this.#call.context.dispatcher;
    const learning = catalog.learn(writes.calls);
    if (learning !== undefined) await this.#call.task.wait(learning);
    return { ...writes, calls: catalog.complete(writes.calls) };
  }

  /** With `NO_WRITES`, it only finds out whether the watched keys have changed. */
  async #exec(writes: Batched): Promise<AttemptOutcome> {
    const { job, task, turn } = this.#call;
    const connection = this.#connection;
    const reads = this.#reads;
    if (reads.fields !== undefined) {
      try {
        const isFresh = await task.wait(
          reads.fields.guard(job.settings.keyPrefix, (keys) => reads.watch(keys)),
        );
        if (!isFresh) return { kind: 'conflict' };
      } catch (error) {
        if (connection.failure === undefined) throw error;
        return { kind: 'outage', error: connection.failure };
      }
      if (reads.fault !== undefined) throw reads.fault;
    }
    return await commitUnderWatch(this.#call, connection, writes === NO_WRITES ? undefined : writes, () => {
      this.#sentExec = true;
      if (job.options.durable !== undefined) return;
      // Nothing more is sent on this connection, so the next transaction can share the write. After a conflict
      // another is likely, and the next transaction would only be started in vain.
      if (this.#isFirst && turn.lend(connection)) this.#isReleased = true;
      else this.#release();
    });
  }

  #release(): void {
    if (this.#isReleased) return;
    this.#isReleased = true;
    const connection = this.#connection;
    this.#reads.fields?.stop();
    if (this.#reads.hasWatches && !this.#sentExec)
      tell(connection, UNWATCH, [], (error) => connection.discard(error));
    connection.release();
  }
}

function tooSlow(limit: number): Error {
  return new TimeoutError(
    `The callback took over ${limit} ms, so nothing was committed. The deadline option sets that limit. ` +
      'For slow work, use leaseLock().',
  );
}
