import type { Client } from '../../client/client';
import { now } from '../../timers';
import type { Commit, Multi } from '../../transactions/batch-types';
import type { SaleKeys } from './layout';

/** Milliseconds after the last commit for which newcomers take the line to be moving. */
const LINE_TTL = 200;
/** Seconds after which a waiter goes ahead regardless, as it must when a process dies in its turn. */
const MAX_WAIT = 1;
/** The baton outlives the line, or a newcomer could wait for one that has just expired. */
const BATON_TTL = 2000;

/**
 * Makes rival processes take turns, first come first served. Left to race, most of their work is thrown away and
 * an unlucky one starves. A process joins when it loses a race, waits for a baton with BLPOP, and passes it on in
 * its commit. This only saves conflicts: WATCH alone keeps the sale right, whatever becomes of the baton.
 */
export class Line {
  readonly #redis: Client;
  readonly #keys: SaleKeys;
  readonly #name = crypto.randomUUID();
  #hasRivals = false;
  /** The id of the baton in hand. When there are two, the one that commits first survives. */
  #baton: string | undefined;
  #passedAt = Number.NEGATIVE_INFINITY;

  constructor(redis: Client, keys: SaleKeys) {
    this.#redis = redis;
    this.#keys = keys;
  }

  /** Gives a promise only if there may be someone to wait for. */
  enter(isRetry: boolean): Promise<void> | undefined {
    if (isRetry) this.#hasRivals = true;
    else this.#baton = undefined;
    if (!this.#hasRivals) return undefined;
    return this.#wait(isRetry).catch(() => {
      // The transaction goes ahead without a turn, and reports whatever is wrong with the server.
      this.#baton = undefined;
      this.#hasRivals = false;
    });
  }

  /** Passes the baton on as part of `commit`, or at once if there is nothing to commit. */
  leave(commit: Commit | undefined): void {
    if (this.#baton === undefined) return;
    this.#passedAt = now();
    const { line, baton } = this.#keys;
    const pass = (batch: Commit | Multi): void => {
      // SET and DEL take a key of any type, so none of this can fail.
      batch.set(line, this.#baton as string, 'PX', LINE_TTL);
      batch.del(baton);
      batch.rpush(baton, `${this.#baton} ${this.#name}`);
      batch.pexpire(baton, BATON_TTL);
    };
    if (commit !== undefined) {
      pass(commit);
      return;
    }
    const alone = this.#redis.multi();
    pass(alone);
    alone.exec().catch(() => {});
    // Those who write nothing do not get in each other's way.
    this.#baton = undefined;
    this.#hasRivals = false;
  }

  async #wait(isRetry: boolean): Promise<void> {
    const { line, baton } = this.#keys;
    // Having just passed the baton on, it need not ask whether there is one.
    if (isRetry || now() - this.#passedAt > LINE_TTL) {
      this.#baton ??= crypto.randomUUID();
      const [, current] = await this.#redis
        .multi()
        .set(line, this.#baton, 'NX', 'PX', LINE_TTL)
        .get(line)
        .exec();
      if (current === this.#baton) {
        this.#hasRivals = isRetry;
        return;
      }
    }
    const passed = await this.#redis.blpop(baton, MAX_WAIT);
    const [id = crypto.randomUUID(), from] = passed?.value.split(' ') ?? [];
    this.#baton = id;
    if (from === this.#name) this.#hasRivals = false;
  }
}
