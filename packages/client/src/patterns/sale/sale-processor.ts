import Denque from 'denque';
import { withoutContext } from '../../async-context';
import type { Client } from '../../client/client';
import type { Format } from '../../commands/public-types';
import type { CallLimits } from '../../deadline';
import { ConnectionError, QueueFullError } from '../../errors';
import { setImmediate } from '../../timers';
import { diagnose } from './diagnosis';
import type { Job } from './draft';
import { GroupRunner } from './group-runner';
import type { SaleKeys } from './layout';
import { PendingCall } from './pending-call';
import { PLAIN_READS } from './snapshot';
import type { FlashSaleOptions } from './types';

/** Small enough that this process and the server each have a group to work on. */
const GROUP_SIZE = 128;
const MAX_GROUPS = 16;
/** With this many groups under way, a group that is not full waits for more calls. */
const ENOUGH_GROUPS = 4;
const MAX_WAITING = 1_000_000;

/** Gathers the calls that one client makes on a sale into groups, in order of arrival. */
export class SaleProcessor {
  readonly #redis: Client;
  readonly #keys: SaleKeys;
  readonly #options: FlashSaleOptions;
  readonly #runner: GroupRunner;
  readonly #waiting = new Denque<PendingCall>();
  #groups = 0;
  #isStartPlanned = false;
  /**
   * Set while there are calls: a view that `close()` lets finish, and the function to call when all are done.
   */
  #busy: { redis: Client; end(): void } | undefined;

  /** `redis` has no timeout and no signal, as it serves every caller. */
  constructor(redis: Client, keys: SaleKeys, options: FlashSaleOptions) {
    this.#redis = redis;
    this.#keys = keys;
    this.#options = options;
    this.#runner = new GroupRunner(keys, options);
  }

  /** `limits` are those of `view`, which the call was made on. */
  submit<Result>(job: Job<Result>, view: Client<Format>, limits: CallLimits): Promise<Result> {
    return new Promise((resolve) => {
      const call = new PendingCall(job, resolve, limits);
      const { status } = this.#redis;
      if (status === 'closing' || status === 'closed') return this.#runWhileClosing(view, call);
      if (this.#waiting.length >= MAX_WAITING)
        return call.fail(new QueueFullError(`${this.#keys.title} already has ${MAX_WAITING} calls waiting.`));
      if (this.#busy === undefined) this.#becomeBusy();
      if (this.#waiting.push(call) === GROUP_SIZE) withoutContext(() => this.#start(false));
      this.#planStart();
    });
  }

  /** Only a view from `finishBeforeClose` still takes calls. Its limits are one caller's, so the call runs alone. */
  #runWhileClosing(view: Client<Format>, call: PendingCall): void {
    const runner = new GroupRunner(this.#keys, this.#options);
    withoutContext(() =>
      view.with(PLAIN_READS).finishBeforeClose((redis) => runner.run(redis, [call])),
    ).catch((error) => call.fail(error));
  }

  #becomeBusy(): void {
    void this.#redis.finishBeforeClose(
      (redis) =>
        new Promise<void>((end) => {
          this.#busy = { redis, end };
        }),
    );
  }

  /** Calls from all the sockets that are ready in this turn of the event loop get to join the group. */
  #planStart(): void {
    if (this.#isStartPlanned) return;
    this.#isStartPlanned = true;
    withoutContext(() => setImmediate(this.#startPlanned));
  }

  readonly #startPlanned = (): void => {
    this.#isStartPlanned = false;
    this.#start(true);
    if (this.#groups > 0) return;
    this.#busy?.end();
    this.#busy = undefined;
  };

  #start(mayBePartial: boolean): void {
    const waiting = this.#waiting;
    // Units that come back go to the calls that have waited for them, not to newcomers.
    while (this.#groups < MAX_GROUPS && this.#runner.releasing === undefined) {
      if (waiting.length < (mayBePartial && this.#groups < ENOUGH_GROUPS ? 1 : GROUP_SIZE)) return;
      const calls: PendingCall[] = [];
      while (calls.length < GROUP_SIZE && !waiting.isEmpty()) {
        const call = waiting.shift() as PendingCall;
        if (!call.isSettled) calls.push(call);
      }
      if (calls.length > 0) void this.#run(this.#busy?.redis ?? this.#redis, calls);
    }
  }

  async #run(redis: Client, calls: PendingCall[]): Promise<void> {
    this.#groups++;
    try {
      await this.#runner.run(redis, calls);
    } catch (failure) {
      const error = await diagnose(redis, this.#keys, failure);
      for (const call of calls) call.fail(error);
      // Each later group would wait out the outage again.
      if (error instanceof ConnectionError && redis.status !== 'ready')
        while (!this.#waiting.isEmpty()) this.#waiting.shift()?.fail(error);
    }
    this.#groups--;
    this.#planStart();
  }
}
