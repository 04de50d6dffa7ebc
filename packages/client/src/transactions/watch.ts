import type { Call, CallSettings } from '../commands/command';
import { MultiRequest } from '../connection/multi-request';
import { type ActiveLimit, type Cancellable, limitCall } from '../deadline';
import { reportRetry } from '../diagnostics';
import type { ReservedConnection } from '../endpoint/reserved-connection';
import {
  BatchError,
  ClosedError,
  ConflictError,
  ConnectionError,
  DurabilityError,
  ExecAbortError,
  OutcomeUnknownError,
  PipewatchError,
  ProtocolError,
  ReplyError,
} from '../errors';
import type { Argument } from '../resp/types';
import { CONTENTION, recoveryFor, retryDelay } from '../retry';
import type { Dispatcher } from '../routing/dispatcher';
import { now, setImmediate, sleep } from '../timers';
import { Attempt } from './attempt';
import { confirmDurable } from './durability';
import type { KeyQueue, Turn } from './key-queue';
import type { Line, Lines } from './line';
import { Marker } from './marker';
import { ALREADY_COMMITTED, type WatchOptions } from './options';
import { TxHandle } from './tx';

const DEFAULT_DEADLINE = 5000;
/** Not knowing is the worst outcome, so finding out gets longer than a retry does. */
const MIN_SETTLE_TIME = 15_000;

export interface TransactionContext {
  readonly dispatcher: Dispatcher;
  readonly keyQueue: KeyQueue;
  readonly lines: Lines;
}

export interface WatchJob {
  /** They choose the server. With a callback they are also watched, and queued for. */
  readonly keys: readonly Argument[];
  /** A callback, or the commands of a `multi()` that needs a lease for `once` or `durable`. */
  readonly work: ((tx: TxHandle) => unknown) | Call[];
  readonly options: WatchOptions;
  readonly settings: CallSettings;
  /** Called when an attempt is known to have committed nothing, and another may follow. */
  readonly onRetry?: () => void;
  /** Where to take turns with other processes. */
  readonly line?: Line;
}

/** Why an attempt has to be made again. */
class Again {
  constructor(
    readonly reason: 'conflict' | 'connection' | 'redirect' | 'out-of-turn',
    readonly error?: Error,
  ) {}

  static after(failure: Error): Again {
    if (failure instanceof ProtocolError || failure instanceof ClosedError) throw failure;
    return new Again(failure instanceof ReplyError ? 'redirect' : 'connection', failure);
  }
}

/** By an ACL, whether at once or inside a transaction. */
const isForbidden = (error: unknown): boolean =>
  error instanceof ReplyError && (error.code === 'NOPERM' || isForbidden(error.cause));

const CONFLICT = new Again('conflict');
const OUT_OF_TURN = new Again('out-of-turn');

/** Watch, read, multi, exec, retry. */
export class Watch implements Cancellable {
  #limit: ActiveLimit | undefined;
  resolve: (result: unknown) => void;
  reject: (error: Error) => void;
  readonly #dispatcher: Dispatcher;
  readonly #job: WatchJob;
  readonly #deadline: number;
  readonly #marker: Marker | undefined;
  #turn!: Turn;
  #attempts = 0;
  #cancelled: Error | undefined;
  #abandonCallback: ((reason: Error) => void) | undefined;
  #commit: MultiRequest | undefined;
  /** What is known of an EXEC that was sent. Whatever then ends the call must not claim "nothing applied". */
  #state: 'nothing' | 'in-doubt' | 'committed' = 'nothing';
  #result: unknown = ALREADY_COMMITTED;
  #wroteMarker = false;
  #madeProgress = false;

  private constructor(
    dispatcher: Dispatcher,
    job: WatchJob,
    resolve: (result: unknown) => void,
    reject: (error: Error) => void,
  ) {
    this.resolve = (result) => {
      this.#limit?.clear();
      resolve(result);
    };
    this.reject = (error) => {
      this.#limit?.clear();
      reject(error);
    };
    this.#dispatcher = dispatcher;
    this.#job = job;
    const { options, settings, keys } = job;
    this.#deadline = options.deadline ?? DEFAULT_DEADLINE;
    if (options.once !== undefined) {
      this.#marker = new Marker(options, settings.keyPrefix, dispatcher.router, keys);
    }
  }

  static run({ dispatcher, keyQueue }: TransactionContext, job: WatchJob): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const watch = new Watch(dispatcher, job, resolve, reject);
      watch.#limit = limitCall(watch, job.settings);
      dispatcher.afterEarlierCalls(job.keys, () => {
        if (watch.#cancelled === undefined) void watch.#run(keyQueue);
      });
    });
  }

  cancel(reason: Error): void {
    this.#cancelled = reason;
    if (this.#commit?.mayHaveWritten && this.#state === 'nothing') this.#state = 'in-doubt';
    this.reject(this.#truthfully(reason));
    this.#commit?.fail(reason);
    this.#abandonCallback?.(reason);
  }

  async #run(keyQueue: KeyQueue): Promise<void> {
    const { keys, work, line } = this.#job;
    const { router } = this.#dispatcher;
    const turn = keyQueue.join(Array.isArray(work) ? [] : keys, this.#deadline);
    this.#turn = turn;
    this.#dispatcher.beginTask();
    let previous: ReservedConnection | undefined;
    let giveUpAt: number | undefined;
    let conflicts = 0;
    let outages = 0;
    try {
      for (;;) {
        let lease = turn.isBlocked ? await turn.wait() : undefined;
        let outcome: unknown;
        try {
          lease ??= await router.reserve(keys, this.#deadline, previous);
        } catch (error) {
          if (recoveryFor(error) !== 'wait') throw error;
          outcome = Again.after(error as Error);
        }
        giveUpAt ??= now() + this.#deadline;
        if (lease !== undefined) outcome = await this.#attempt(lease);
        if (!(outcome instanceof Again)) {
          this.#madeProgress = true;
          this.resolve(outcome);
          return;
        }
        previous = lease;
        if (this.#state === 'nothing') this.#job.onRetry?.();
        if (outcome.reason === 'redirect') line?.avoid();
        else if (outcome !== CONFLICT) line?.leave();
        // Time spent behind this client's own calls is no part of the deadline.
        if (outcome === OUT_OF_TURN) giveUpAt = undefined;
        else if (outcome === CONFLICT) await this.#afterConflict(++conflicts, giveUpAt);
        else await this.#afterOutage(outcome, ++outages, giveUpAt);
      }
    } catch (error) {
      this.reject(this.#truthfully(error as Error));
    } finally {
      if (this.#marker?.isPrivate && this.#wroteMarker && this.#state !== 'in-doubt') {
        this.#marker.remove(router);
      }
      line?.leave();
      turn.leave(this.#madeProgress);
      this.#dispatcher.endTask();
    }
  }

  async #attempt(lease: ReservedConnection): Promise<unknown> {
    const { keys, work, settings, options, line } = this.#job;
    const marker = this.#marker;
    const attempt = new Attempt(lease, this.#dispatcher, settings);
    try {
      this.#stopIfOver();
      this.#turn.begin();
      this.#attempts++;
      line?.wait(lease);
      const watched = Array.isArray(work) ? [] : keys;
      attempt.watch(marker === undefined ? watched : [...watched, marker.key]);

      let returned: unknown;
      let threw = false;
      let isRepeat = false;
      try {
        if (marker !== undefined && (!marker.isPrivate || this.#state === 'committed')) {
          attempt.reads++;
          isRepeat = await marker.isSet(lease);
          // A failover can undo a commit that was not yet durable.
          if (!isRepeat) this.#state = 'nothing';
        }
        if (!isRepeat && !Array.isArray(work)) returned = await this.#callBack(work, attempt);
      } catch (error) {
        threw = true;
        returned = error;
      }
      attempt.endCallback();
      if (!attempt.isConfirmed) await attempt.confirmation();
      // The turn that lent this lease has its reply by now, but may be a few microtasks from leaving.
      if (this.#turn.isBlocked) await new Promise((resolve) => setImmediate(resolve));
      if (this.#turn.isBlocked) return OUT_OF_TURN;
      this.#stopIfOver();
      if (lease.failure !== undefined) return Again.after(lease.failure);
      if (attempt.fault !== undefined) throw attempt.fault;

      if (isRepeat) {
        // Writing the marker again gives WAIT something of this connection's to wait for.
        return options.durable ? await this.#conclude(attempt, [], true) : ALREADY_COMMITTED;
      }
      const calls = threw ? undefined : Array.isArray(work) ? [...work] : attempt.callsFor(returned);
      if (calls !== undefined) return await this.#conclude(attempt, calls, false);

      // One read is a consistent view by itself. More may straddle a rival's write.
      const stale = attempt.reads > 1 ? await this.#validate(attempt) : undefined;
      if (stale !== undefined) return stale;
      this.#madeProgress = true;
      if (threw) throw returned;
      return returned;
    } finally {
      attempt.release();
    }
  }

  #callBack(callback: (tx: TxHandle) => unknown, attempt: Attempt): unknown {
    if (this.#limit === undefined) return callback(new TxHandle(attempt));
    return new Promise((resolve, reject) => {
      this.#stopIfOver();
      this.#abandonCallback = reject;
      Promise.resolve(callback(new TxHandle(attempt))).then(resolve, reject);
    });
  }

  async #validate(attempt: Attempt): Promise<Again | undefined> {
    try {
      return (await this.#exec(attempt, [], [])) === null ? CONFLICT : undefined;
    } catch (error) {
      if (attempt.lease.failure === undefined) throw error;
      return Again.after(attempt.lease.failure);
    }
  }

  async #conclude(attempt: Attempt, calls: Call[], isRepeat: boolean): Promise<unknown> {
    const { line, options } = this.#job;
    const { durable } = options;
    const hidden = line?.passing() ?? [];
    if (this.#marker !== undefined) {
      hidden.push(this.#marker.write);
      this.#wroteMarker = true;
    }
    let replies: unknown;
    try {
      replies = await this.#exec(attempt, calls, hidden);
    } catch (error) {
      if (error instanceof OutcomeUnknownError) return this.#settle(error);
      const { failure } = attempt.lease;
      if (failure !== undefined && !this.#commit?.mayHaveWritten) return Again.after(failure);
      if (line?.holdsBaton && error instanceof ExecAbortError && isForbidden(error)) {
        line.avoid();
        return OUT_OF_TURN;
      }
      this.#madeProgress = true;
      if (!(error instanceof BatchError)) throw error;
      line?.passed();
      throw (await this.#marker?.withdrawAfter(error, this.#dispatcher.router)) ?? error;
    }
    if (replies === null) return CONFLICT;
    line?.passed();
    this.#state = 'committed';
    if (!isRepeat) this.#result = replies;
    if (durable !== undefined) await confirmDurable(attempt.lease, durable, this.#result);
    return this.#result;
  }

  /** `hidden` are the client's own commands, whose replies the caller does not see. */
  #exec(attempt: Attempt, calls: Call[], hidden: Call[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const request = new MultiRequest(calls, this.#job.settings, resolve, reject);
      for (const call of hidden) calls.push(call);
      this.#commit = request;
      attempt.commit(request);
      if (request.settled || this.#job.options.durable !== undefined) return;
      // Nothing more is sent on this lease, so the next transaction can share the write. After a conflict
      // another is likely, and the next in line would only be started in vain.
      if (this.#attempts === 1 && this.#turn.lend(attempt.lease)) attempt.disown();
      else attempt.release();
    });
  }

  /** EXEC was sent and its reply lost. */
  async #settle(lost: OutcomeUnknownError): Promise<unknown> {
    const marker = this.#marker;
    if (this.#state === 'committed') return Again.after(lost.cause as Error);
    this.#state = 'in-doubt';
    const giveUpAt = now() + Math.max(this.#deadline, MIN_SETTLE_TIME);
    for (let failures = 1; marker !== undefined && now() < giveUpAt; failures++) {
      if (this.#cancelled !== undefined || this.#dispatcher.isClosed) break;
      const committed = await marker.settle(this.#dispatcher.router).catch((error: Error) => error);
      if (typeof committed === 'boolean') {
        this.#commit = undefined;
        this.#state = committed ? 'committed' : 'nothing';
        if (committed && this.#job.options.durable === undefined) return ALREADY_COMMITTED;
        return new Again('connection', new ConnectionError((lost.cause as Error).message));
      }
      if (committed instanceof ClosedError || isForbidden(committed)) break;
      await sleep(retryDelay(failures));
    }
    throw lost;
  }

  async #afterConflict(conflicts: number, giveUpAt: number): Promise<void> {
    const { retries = Number.POSITIVE_INFINITY } = this.#job.options;
    if (conflicts > retries || now() >= giveUpAt) {
      const limit = conflicts > retries ? `retries: ${retries}` : `deadline: ${this.#deadline} ms`;
      throw new ConflictError(
        `The watched keys changed before the commit in each of ${conflicts} attempts (${limit}). ` +
          'A write from inside the callback that bypasses tx.multi() counts too.',
        this.#attempts,
      );
    }
    reportRetry('conflict', this.#attempts);
    if (conflicts > 1) await sleep(retryDelay(conflicts - 1, CONTENTION));
    if (this.#job.line !== undefined) await this.#job.line.join();
  }

  async #afterOutage({ reason, error }: Again, outages: number, giveUpAt: number): Promise<void> {
    // Noticing a silent peer can use the whole deadline, so the first loss is always worth another try.
    if (outages > 1 && now() >= giveUpAt) throw error;
    if (outages > 1 && this.#dispatcher.isClosing) throw new ClosedError();
    reportRetry(reason === 'redirect' ? reason : 'connection', this.#attempts);
    if (outages > 1) await sleep(retryDelay(outages - 1));
    this.#stopIfOver();
  }

  #stopIfOver(): void {
    if (this.#cancelled !== undefined) throw this.#cancelled;
    if (this.#dispatcher.isClosed) throw new ClosedError();
  }

  /** The error to end with, given what became of any EXEC. */
  #truthfully(error: Error): Error {
    if (this.#state === 'nothing' || (error instanceof PipewatchError && error.applied !== 'no'))
      return error;
    return this.#state === 'in-doubt'
      ? new OutcomeUnknownError('The transaction', error)
      : new DurabilityError(`the wait ended early. ${error.message}`, this.#result, error);
  }
}
