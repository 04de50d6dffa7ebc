import { keyId } from '../../commands/key-positions';
import { Deadline } from '../../deadline';
import type { ReservedConnection } from '../../endpoint/reserved-connection';
import { ConflictError } from '../../errors';
import type { Argument } from '../../resp/types';
import { now } from '../../timers';

/** The last turn in the queue of each key. */
type Tails = Map<string, Turn>;

const NO_LENDER = Promise.resolve();

interface Waiter {
  resolve(connection: ReservedConnection | undefined): void;
  reject(error: Error): void;
}

/** One call's place in the queues of its keys. */
export class Turn {
  readonly #tails: Tails;
  readonly #keys: string[];
  readonly #patience: number;
  readonly #followers: Turn[] = [];
  /** Earlier turns that share a key and have not left. */
  #blockers = 0;
  /** The blockers that have begun. Only these can stall: the others have a time limit of their own. */
  #runningBlockers = 0;
  /** When the queue ahead last moved. A long queue that moves is no reason to give up. */
  #since = now();
  #hasBegun = false;
  #hasLeft = false;
  #waiter: Waiter | undefined;
  #lenderFinished: Promise<void> = NO_LENDER;
  #endLoan: (() => void) | undefined;
  #deadline: Deadline | undefined;

  constructor(tails: Tails, keys: string[], patience: number) {
    this.#tails = tails;
    this.#keys = keys;
    this.#patience = patience;
    for (const key of keys) {
      const ahead = tails.get(key);
      tails.set(key, this);
      if (ahead === undefined || ahead === this || ahead.#followers.at(-1) === this) continue;
      ahead.#followers.push(this);
      this.#blockers++;
      if (ahead.#hasBegun) this.#runningBlockers++;
    }
  }

  get isBlocked(): boolean {
    return this.#blockers > 0;
  }

  /** For a turn that started on a lent connection: resolves when the lender has left, or has to try again. */
  get lenderFinished(): Promise<void> {
    return this.#lenderFinished;
  }

  /** Resolves when all ahead have left; or earlier, with the connection of the last one, as it commits. */
  wait(): Promise<ReservedConnection | undefined> {
    return new Promise((resolve, reject) => {
      this.#waiter = { resolve, reject };
      this.#watchForStall();
    });
  }

  /** Its callback is about to run, and may never end: it could be waiting for a nested call. */
  begin(): void {
    if (this.#hasBegun) return;
    this.#hasBegun = true;
    this.#since = now();
    for (const follower of this.#followers) {
      follower.#since = this.#since;
      follower.#runningBlockers++;
      follower.#watchForStall();
    }
  }

  /** Starts the next turn on this connection, so that its WATCH travels with this turn's EXEC. */
  lend(connection: ReservedConnection): boolean {
    const next = this.#followers.find(
      (follower) => follower.#blockers === 1 && follower.#waiter !== undefined,
    );
    const lent = next && connection.handOver();
    if (lent === undefined || next === undefined) return false;
    next.#lenderFinished = new Promise((resolve) => {
      this.#endLoan = resolve;
    });
    next.#stopWaiting()?.resolve(lent);
    return true;
  }

  /** Tells the turn that borrowed the connection that this one's commit has been answered. */
  endLoan(): void {
    this.#endLoan?.();
  }

  /** After a turn that got nowhere, those who have waited too long give up together, not one by one. */
  leave(madeProgress: boolean): void {
    this.#hasLeft = true;
    this.endLoan();
    for (const key of this.#keys) if (this.#tails.get(key) === this) this.#tails.delete(key);
    if (this.#followers.length === 0) return;
    const time = now();
    for (const follower of this.#followers) {
      if (follower.#hasLeft) continue;
      follower.#since = Math.max(follower.#since, madeProgress ? time : this.#since);
      if (this.#hasBegun) follower.#runningBlockers--;
      if (--follower.#blockers > 0) follower.#watchForStall();
      else if (time - follower.#since >= follower.#patience) follower.#giveUp();
      else follower.#stopWaiting()?.resolve(undefined);
    }
  }

  #watchForStall(): void {
    this.#deadline?.clear();
    if (this.#waiter === undefined || this.#runningBlockers === 0) return;
    this.#deadline = new Deadline(this.#since + this.#patience - now(), () => this.#giveUp());
  }

  #giveUp(): void {
    this.#stopWaiting()?.reject(
      new ConflictError(
        `Waited ${this.#patience} ms behind an earlier watch() on the same keys that made no progress. ` +
          'If this call is nested in that one, use its tx instead. Otherwise its callback is slow, it keeps ' +
          'conflicting, or the server is away; the deadline option sets the wait.',
        0,
      ),
    );
  }

  #stopWaiting(): Waiter | undefined {
    const waiter = this.#waiter;
    this.#waiter = undefined;
    this.#deadline?.clear();
    return waiter;
  }
}

/**
 * Makes one client's transactions on overlapping keys take turns, first come first served. This only saves
 * conflicts: WATCH alone is what keeps them right.
 */
export class KeyQueue {
  readonly #tails: Tails = new Map();

  join(keys: readonly Argument[], patience: number): Turn {
    return new Turn(this.#tails, keys.map(keyId), patience);
  }
}
