import { now } from '../../timers';
import type { Receipt } from './commit';
import type { Draft } from './draft';
import type { Snapshot } from './snapshot';

/**
 * After a group that was not as assumed (`Draft.isAsAssumed`), this many in a row must be before a group
 * commits without a read.
 */
const GROUPS_TO_TRUST = 4;

const isStockField = (field: string): boolean => field.startsWith('available');

/**
 * What one process expects the sale to be, from earlier replies and its own commits under way. It only saves
 * round trips: every commit checks what it was decided on.
 */
export class Forecast {
  /** Counts reads and commits as they are sent. The server runs them in that order. */
  #sent = 0;
  #underWay: { draft: Draft; number: number }[] = [];
  #last: Snapshot | undefined;
  readonly #stock = new Map<string, string>();
  #serverTime = 0;
  #heardAt = 0;
  #doubt = 0;

  /** Gives the read's number. */
  noteRead(): number {
    return ++this.#sent;
  }

  noteSnapshot(snapshot: Snapshot): void {
    if (snapshot.header.id !== this.#last?.header.id) this.#stock.clear();
    this.#last = snapshot;
    this.#noteTime(snapshot.now);
    for (const [field, value] of snapshot.values) if (isStockField(field)) this.#stock.set(field, value);
  }

  noteDecided({ isAsAssumed }: Draft): void {
    this.#doubt = isAsAssumed ? Math.max(this.#doubt - 1, 0) : GROUPS_TO_TRUST;
  }

  noteCommitting(draft: Draft): void {
    this.#underWay.push({ draft, number: ++this.#sent });
  }

  noteCommitted(draft: Draft, { now, counters }: Receipt): void {
    this.#underWay = this.#underWay.filter((commit) => commit.draft !== draft);
    if (now === undefined || draft.writes.has('terms') || draft.header.needsUpgrade) this.#last = undefined;
    else this.#noteTime(now);
    for (const [field, value] of counters) if (isStockField(field)) this.#stock.set(field, `${value}`);
  }

  /** Later commits may have counted on this one, so none of them is counted on any more. */
  noteFailed(draft: Draft): void {
    const at = this.#underWay.findIndex((commit) => commit.draft === draft);
    if (at >= 0) this.#underWay.length = at;
    this.#last = undefined;
  }

  /** The commits under way that were sent after the read with this number. */
  commitsAfter(number: number): Draft[] {
    return this.#underWay.filter((commit) => commit.number > number).map(({ draft }) => draft);
  }

  /**
   * A snapshot made without a read, assuming that every user and request is new. Undefined if that has lately
   * been wrong.
   */
  guess(): Snapshot | undefined {
    if (this.#last === undefined || this.#doubt > 0) return undefined;
    const { header, nextLapse, now: readAt } = this.#last;
    return {
      header,
      isGuess: true,
      // Never ahead of the server, as its reply took time to arrive.
      now: this.#serverTime + Math.floor(now() - this.#heardAt),
      nextLapse: Math.min(nextLapse, readAt + (header.terms.holdFor || Number.POSITIVE_INFINITY)),
      fields: [],
      values: this.#stock,
    };
  }

  #noteTime(serverTime: number): void {
    this.#serverTime = serverTime;
    this.#heardAt = now();
  }
}
