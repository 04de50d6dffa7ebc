import type { Client } from '../../client/client';
import { type RetryEvent, reportRetry } from '../../diagnostics';
import { ConflictError, DurabilityError } from '../../errors';
import { CONTENTION, isOutOfMemory, recoveryFor, retryDelay } from '../../retry';
import { now, sleep } from '../../timers';
import type { CommitOptions } from '../../transactions/options';
import { commitDraft } from './commit';
import { Draft } from './draft';
import { Forecast } from './forecast';
import { HEADER_FIELDS, type SaleKeys } from './layout';
import { PendingCall } from './pending-call';
import { release } from './rules/order-changes';
import { Buy } from './rules/purchase';
import { lapsedOrders, readSnapshot, type Snapshot } from './snapshot';
import type { FlashSaleOptions } from './types';

const DEFAULT_DEADLINE = 5000;
/** Taking holds back costs round trips, so a commit that can do without them leaves them this many milliseconds. */
const RELEASE_GRACE = 200;
/** Milliseconds by which an order's `createdAt` may always precede its commit. A slow link gets more. */
const MIN_CLOCK_SLACK = 25;

const ALWAYS_READ = [...HEADER_FIELDS, 'available', 'held'];

export const commitOptionsOf = ({ durable, eviction = 'refuse' }: FlashSaleOptions): CommitOptions => ({
  once: true,
  durable,
  eviction,
});

const isOverdue = ({ nextLapse, now }: Snapshot): boolean => nextLapse + RELEASE_GRACE <= now;
const unsettled = (calls: PendingCall[]): PendingCall[] => calls.filter((call) => !call.isSettled);

/** Takes a group of calls through reading, deciding and committing, again and again until each has its answer. */
export class GroupRunner {
  /** Set while lapsed holds are being taken back for calls that wait for them. */
  releasing: Promise<void> | undefined;
  readonly #keys: SaleKeys;
  readonly #commitOptions: CommitOptions;
  readonly #deadline: number;
  readonly #forecast = new Forecast();
  /** Milliseconds that the latest read or commit took. */
  #roundTrip = 0;
  /** Set from a commit that a full server refused, until one with new orders gets through. */
  #isAtMaxmemory = false;

  constructor(keys: SaleKeys, options: FlashSaleOptions) {
    this.#keys = keys;
    this.#commitOptions = commitOptionsOf(options);
    this.#deadline = options.deadline ?? DEFAULT_DEADLINE;
  }

  /** Rejects with the error for the calls that are still unsettled. */
  async run(redis: Client, group: PendingCall[]): Promise<void> {
    const giveUpAt = now() + this.#deadline;
    const extraFields: string[] = [];
    let calledAt: number | undefined;
    let hasReleased = false;
    let conflicts = 0;
    const guessed = this.#decideUnread(redis, group, extraFields);
    if (guessed !== undefined) {
      if (await this.#commit(redis, guessed, group, conflicts)) return;
      conflicts++;
    }
    for (let calls = unsettled(group); calls.length > 0; calls = unsettled(calls)) {
      const number = this.#forecast.noteRead();
      const snapshot = await this.#read(redis, calls, extraFields);
      calledAt ??= snapshot.now;
      if (conflicts > 1) this.#refuseFromSnapshot(calls, snapshot, calledAt);
      calls = unsettled(calls);
      const draft = this.#decide(calls, snapshot, number, calledAt, extraFields);
      if (draft.missingFields.length > 0) continue;
      if (draft.needsRelease || (!hasReleased && draft.orderEntries.length > 0 && isOverdue(snapshot))) {
        await this.#releaseLapsed(redis, snapshot.now);
        hasReleased = true;
        continue;
      }
      for (const call of calls) if (!call.needsCommit) call.deliver();
      calls = unsettled(calls);
      if (calls.length === 0 || (await this.#commit(redis, draft, calls, conflicts))) return;
      if (++conflicts > 1 && now() >= giveUpAt) {
        throw new ConflictError(
          `${this.#keys.title} changed under each of ${conflicts} attempts, until the deadline of ${this.#deadline} ms.`,
          conflicts,
        );
      }
      if (conflicts > 2) await sleep(retryDelay(conflicts - 2, CONTENTION));
    }
  }

  /** Most purchases are a new user's first request, and can be committed on that assumption without a read. */
  #decideUnread(redis: Client, calls: PendingCall[], extraFields: string[]): Draft | undefined {
    const guess = this.#forecast.guess();
    if (guess === undefined || isOverdue(guess) || !calls.every(({ job }) => job instanceof Buy))
      return undefined;
    // A caller who gives up in an outage should learn that nothing was applied.
    if (redis.status !== 'ready') return undefined;
    const draft = this.#decide(calls, guess, 0, guess.now, extraFields);
    return draft.missingFields.length === 0 && calls.every(({ writes }) => writes) && draft.isAsAssumed
      ? draft
      : undefined;
  }

  /**
   * A refusal tells how many units are left, so the commit behind it fails whenever another process sells a unit.
   * Calls that are short of stock even without the rest of their group are answered now, and leave the group.
   */
  #refuseFromSnapshot(calls: PendingCall[], snapshot: Snapshot, calledAt: number): void {
    for (const call of calls.filter(({ isShort }) => isShort)) {
      const alone = new Draft(this.#keys, snapshot, [], calledAt);
      call.decide(alone, false);
      if (alone.jobIsShort && !alone.needsRelease) call.deliver();
    }
  }

  async #read(redis: Client, calls: PendingCall[], extraFields: string[]): Promise<Snapshot> {
    const fields = ALWAYS_READ.concat(extraFields);
    for (const { job } of calls) job.addFields(fields);
    const sentAt = now();
    const snapshot = await readSnapshot(redis, this.#keys, fields);
    this.#roundTrip = now() - sentAt;
    this.#forecast.noteSnapshot(snapshot);
    return snapshot;
  }

  #decide(calls: PendingCall[], snapshot: Snapshot, read: number, calledAt: number, extra: string[]): Draft {
    const draft = new Draft(this.#keys, snapshot, this.#forecast.commitsAfter(read), calledAt);
    const isDurable = this.#commitOptions.durable !== undefined;
    for (const call of calls) call.decide(draft, isDurable);
    draft.finish();
    this.#forecast.noteDecided(draft);
    for (const field of new Set(draft.missingFields)) extra.push(field);
    return draft;
  }

  /** Gives false if the sale was no longer as the draft needs it. */
  async #commit(redis: Client, draft: Draft, calls: PendingCall[], conflicts: number): Promise<boolean> {
    const hasOrders = draft.orderEntries.length > 0;
    // A full server takes no new orders, but those that it has can still be paid, cancelled and expired.
    const passesMaxmemory = this.#isAtMaxmemory && !hasOrders;
    if (hasOrders) {
      const slack = Math.max(MIN_CLOCK_SLACK, 4 * this.#roundTrip) * 2 ** Math.min(conflicts, 10);
      draft.isBefore(draft.now + Math.ceil(slack));
    }
    const isWrite = calls.some((call) => call.writes || call.mustBeDurable);
    for (const call of calls) call.isSent = call.writes;
    this.#forecast.noteCommitting(draft);
    const sentAt = now();
    try {
      const receipt = await commitDraft(
        redis,
        draft,
        isWrite ? this.#commitOptions : undefined,
        passesMaxmemory,
      );
      this.#roundTrip = now() - sentAt;
      if (receipt === undefined) {
        this.#forecast.noteFailed(draft);
        return this.#notApplied(calls, 'conflict', conflicts);
      }
      if (hasOrders) this.#isAtMaxmemory = false;
      this.#forecast.noteCommitted(draft, receipt);
      for (const call of calls) call.deliver();
    } catch (error) {
      this.#forecast.noteFailed(draft);
      // The client does not resend a lost commit behind later ones, but drafts may commit in any order.
      if (recoveryFor(error) !== 'none' && redis.status === 'ready')
        return this.#notApplied(calls, 'connection', conflicts);
      if (isOutOfMemory(error) && !passesMaxmemory) {
        this.#isAtMaxmemory = true;
        for (const { job } of calls) if (job instanceof Buy) job.outOfMemory = error;
        return this.#notApplied(calls, 'conflict', conflicts);
      }
      if (!(error instanceof DurabilityError)) throw error;
      for (const call of calls) call.deliver(error);
    }
    return true;
  }

  #notApplied(calls: PendingCall[], reason: RetryEvent['reason'], earlierFailures: number): false {
    reportRetry(reason, earlierFailures + 1);
    for (const call of calls) call.isSent = false;
    return false;
  }

  /** Takes back one batch of lapsed holds. Groups that ask meanwhile share it. */
  #releaseLapsed(redis: Client, until: number): Promise<void> {
    const releaseBatch = async (): Promise<void> => {
      const calls: PendingCall[] = [];
      const due = await lapsedOrders(redis, this.#keys, until);
      const outcomes = Promise.allSettled(
        due.map((key) => new Promise((resolve) => calls.push(new PendingCall(release(key), resolve)))),
      );
      await this.run(redis, calls);
      for (const outcome of await outcomes) {
        // The calls that follow wait for durability themselves, if they need it.
        if (outcome.status === 'rejected' && !(outcome.reason instanceof DurabilityError))
          throw outcome.reason;
      }
    };
    this.releasing ??= releaseBatch().finally(() => {
      this.releasing = undefined;
    });
    return this.releasing;
  }
}
