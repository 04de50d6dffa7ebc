import { inspect } from 'node:util';
import Denque from 'denque';
import { retryDelay } from '../../retry';
import { now, sleep } from '../../timers';
import type { Acknowledger } from './acknowledger';
import type { Lifetime } from './lifetime';
import type { Membership } from './membership';
import type { ConsumedEntry } from './options';

const MAX_RETRY_FACTOR = 100;

export type MoveToDeadLetters = (entry: ConsumedEntry, reason: string) => Promise<void>;

/** The entries that a consumer holds, and the loops that run its handler on them. */
export class Workers {
  readonly #member: Membership;
  readonly #lifetime: Lifetime;
  readonly #acks: Acknowledger;
  readonly #moveToDeadLetters: MoveToDeadLetters;
  #queue = new Denque<ConsumedEntry>();
  readonly #running = new Set<{ id: string }>();
  #isSuspended = false;
  #lastSerialRedelivery: Promise<unknown> = Promise.resolve();
  #waiter: { below: number; wake(): void } | undefined;
  #finished = 0;
  #busyTime = 0;
  #busySince = 0;

  constructor(
    member: Membership,
    lifetime: Lifetime,
    acks: Acknowledger,
    moveToDeadLetters: MoveToDeadLetters,
  ) {
    this.#member = member;
    this.#lifetime = lifetime;
    this.#acks = acks;
    this.#moveToDeadLetters = moveToDeadLetters;
    lifetime.halted.addEventListener('abort', () => this.suspend());
  }

  get queued(): number {
    return this.#queue.length;
  }

  get runningIds(): string[] {
    return Array.from(this.#running, ({ id }) => id);
  }

  get queuedIds(): string[] {
    return this.#queue.toArray().map(({ id }) => id);
  }

  /** Every entry that is waiting, being handled, or being acknowledged. */
  heldIds(): Set<string> {
    return new Set([...this.queuedIds, ...this.runningIds, ...this.#acks.ids]);
  }

  add(entries: ConsumedEntry[]): void {
    if (this.#isSuspended) return;
    for (const entry of entries) this.#queue.push(entry);
    const { concurrency } = this.#member.settings;
    while (this.#running.size < concurrency && this.#queue.length > 0) void this.#work();
  }

  drop(ids: Set<string>): void {
    this.#queue = new Denque(this.#queue.toArray().filter(({ id }) => !ids.has(id)));
    this.#notify();
  }

  /** Starts no more entries. They stay pending on the server. */
  suspend(): void {
    this.#isSuspended = true;
    this.#queue.clear();
    this.#notify();
  }

  /** Resolves when fewer than `count` entries wait; for 0, when no handler runs either. One caller at a time. */
  untilBelow(count: number): Promise<void> {
    return new Promise((wake) => {
      this.#waiter = { below: count, wake };
      this.#notify();
    });
  }

  /** Entries finished per millisecond of work, lately. */
  measurePace(): number {
    if (this.#running.size > 0) this.#countBusyTime();
    const pace = this.#finished === 0 ? 0 : this.#finished / this.#busyTime;
    this.#finished /= 2;
    this.#busyTime /= 2;
    return pace;
  }

  #countBusyTime(): void {
    const time = now();
    this.#busyTime += time - this.#busySince;
    this.#busySince = time;
  }

  #notify(): void {
    const waiter = this.#waiter;
    if (waiter === undefined || (this.#queue.length >= waiter.below && this.#running.size > 0)) return;
    this.#waiter = undefined;
    waiter.wake();
  }

  async #work(): Promise<void> {
    const { handler } = this.#member.settings;
    const current = { id: '' };
    if (this.#running.add(current).size === 1) this.#busySince = now();
    for (let entry = this.#queue.shift(); entry !== undefined; entry = this.#queue.shift()) {
      current.id = entry.id;
      this.#notify();
      if (entry.deliveries > 1) {
        await this.#resume(entry);
      } else {
        try {
          await handler(entry);
          this.#acks.add(current.id);
        } catch (error) {
          await this.#retry(entry, error);
        }
      }
      this.#finished++;
    }
    this.#running.delete(current);
    if (this.#running.size === 0) this.#countBusyTime();
    this.#notify();
  }

  /** Handles an entry taken over from a dead consumer. The entry may be what killed that consumer. */
  async #resume(entry: ConsumedEntry): Promise<void> {
    if (entry.deliveries > this.#member.settings.maxDeliveries) {
      const last = { ...entry, deliveries: entry.deliveries - 1 };
      return this.#deadLetter(last, 'Its consumer died or stopped before acknowledging it.');
    }
    const redeliver = async () => {
      // If this entry kills the process, entries handled before it must not be counted as delivered again.
      await this.#acks.flush();
      return this.#redeliver(entry);
    };
    // For the same reason, entries that have outlived two consumers run one at a time.
    const attempt = entry.deliveries > 2 ? this.#lastSerialRedelivery.then(redeliver) : redeliver();
    if (entry.deliveries > 2) this.#lastSerialRedelivery = attempt;
    const failure = await attempt;
    if (failure !== undefined) await this.#retry(entry, failure.error);
  }

  /** The entry keeps its worker meanwhile, which is what keeps the order at a concurrency of 1. */
  async #retry(failed: ConsumedEntry, firstError: unknown): Promise<void> {
    const { maxDeliveries, retryDelay: first, report } = this.#member.settings;
    const { draining, halted } = this.#lifetime;
    let entry = failed;
    let failure: { error: unknown } | undefined = { error: firstError };
    while (failure !== undefined && !halted.aborted) {
      const { error } = failure;
      report(error, entry);
      if (entry.deliveries >= maxDeliveries)
        return this.#deadLetter(
          entry,
          error instanceof Error ? `${error.name}: ${error.message}` : inspect(error),
        );
      await sleep(retryDelay(entry.deliveries, { first, longest: first * MAX_RETRY_FACTOR }), draining);
      if (draining.aborted) return this.#leaveUnfinished();
      entry = { ...entry, deliveries: entry.deliveries + 1 };
      failure = await this.#redeliver(entry);
    }
  }

  async #redeliver(entry: ConsumedEntry): Promise<{ error: unknown } | undefined> {
    const isMine = await this.#lifetime.retry(() => this.#member.recordDelivery(entry));
    if (isMine === undefined) this.#leaveUnfinished();
    if (!isMine) return undefined;
    try {
      const { handler } = this.#member.settings;
      await handler(entry);
      this.#acks.add(entry.id);
      return undefined;
    } catch (error) {
      return { error };
    }
  }

  async #deadLetter(entry: ConsumedEntry, reason: string): Promise<void> {
    const isMoved = await this.#lifetime.retry(() => this.#moveToDeadLetters(entry, reason).then(() => true));
    if (!isMoved) this.#leaveUnfinished();
  }

  /** Where order is promised, nothing may overtake an entry that is left for the next consumer. */
  #leaveUnfinished(): void {
    if (this.#member.settings.concurrency === 1) this.suspend();
  }
}
