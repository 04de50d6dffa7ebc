import {
  formatTerms,
  GUARDED_FIELDS,
  type Header,
  type PresentTerms,
  parseCounter,
  type SaleKeys,
} from './layout';
import type { Entry } from './records';
import type { Snapshot } from './snapshot';

/** One call's part of a commit. `decide` may run several times, and changes nothing but the draft. */
export interface Job<Result = unknown> {
  /** Adds the ledger fields that `decide` is going to read. */
  addFields(fields: string[]): void;
  decide(draft: Draft): Result;
}

export interface Counter {
  /** What the commit expects to find; null for a missing field. Undefined until a decision needs it. */
  base: number | null | undefined;
  /** True if `base` counts on commits that are still under way. */
  isPredicted: boolean;
  /** The range of `base` over which every decision stays right. */
  min: number;
  max: number;
  delta: number;
}

/** Thrown out of a job that needs fields which the snapshot lacks. */
export const NOT_READ = Symbol('not read');

/**
 * The decisions of one group of calls: what they write, and the narrowest conditions under which they are right.
 * Groups whose conditions do not touch each other's writes can commit in any order.
 */
export class Draft {
  readonly keys: SaleKeys;
  readonly snapshot: Snapshot;
  readonly header: Header;
  /** The server's clock as the decisions take it. The commit checks that it is between this and `latest`. */
  readonly now: number;
  latest = Number.MAX_SAFE_INTEGER;
  terms: PresentTerms;

  /** Ledger fields with the values that the commit must find. */
  readonly guardedFields: string[] = GUARDED_FIELDS.slice();
  readonly guardedValues: (string | null)[];
  readonly counters = new Map<string, Counter>();
  readonly writes = new Map<string, string>();
  /** The new expiry of each order's hold; null to remove the hold. */
  readonly holds = new Map<string, number | null>();
  readonly indexMembers: string[] = [];
  readonly orderEntries: Entry[] = [];
  readonly eventEntries: Entry[] = [];
  /** What the records of this commit's new orders have in common. */
  newOrders: { heldFor: number; nonce: string; state: string } | undefined;

  /** Fields to read before deciding again. */
  readonly missingFields: string[] = [];
  /** True if an answer depends on lapsed holds that are not back yet. */
  needsRelease = false;
  /** True while every purchase was a new user's new request, and succeeded: what a commit without a read assumes. */
  isAsAssumed = true;
  /** Of the job being decided: whether it writes, reports a change as made, and rests on uncommitted writes. */
  jobWrites = false;
  jobReportsChange = false;
  jobIsTentative = false;
  /** True if the job being decided is refused for lack of stock, and tells exactly how much is left. */
  jobIsShort = false;

  /** This process's commits that the snapshot cannot show yet, oldest first. */
  #underWay: readonly Draft[];
  readonly #calledAt: number;
  #areTermsTentative = false;
  #readFields: Set<string> | undefined;

  /** `calledAt` is a time on the server's clock by which all the calls had been made. */
  constructor(keys: SaleKeys, snapshot: Snapshot, underWay: readonly Draft[], calledAt: number) {
    this.keys = keys;
    this.snapshot = snapshot;
    this.header = snapshot.header;
    this.now = snapshot.now;
    this.terms = snapshot.header.terms;
    this.guardedValues = snapshot.header.guarded.slice();
    this.#underWay = underWay;
    this.#calledAt = calledAt;
    const changer = underWay.findLast(({ writes }) => writes.has('terms'));
    if (changer === undefined) return;
    this.terms = changer.terms;
    this.guardedValues[GUARDED_FIELDS.indexOf('terms')] = formatTerms(changer.terms);
    this.#areTermsTentative = true;
  }

  /** Gives a mark for `dropGuardsFrom`. */
  beginJob(): number {
    this.jobWrites = false;
    this.jobReportsChange = false;
    this.jobIsShort = false;
    this.jobIsTentative = this.#areTermsTentative;
    return this.guardedFields.length;
  }

  /** For a job that the snapshot alone has answered. */
  dropGuardsFrom(mark: number): void {
    while (this.guardedFields.length > mark) {
      this.guardedFields.pop();
      this.guardedValues.pop();
    }
  }

  /** Lets go of the earlier drafts, which would otherwise form a chain for as long as the sale is busy. */
  finish(): void {
    this.#underWay = [];
  }

  /** Call it before reading fields that the job's `addFields` did not name. */
  require(...fields: string[]): void {
    this.#readFields ??= new Set(this.snapshot.fields);
    const known = this.#readFields;
    const missing = fields.filter((field) => !known.has(field));
    if (missing.length === 0) return;
    this.missingFields.push(...missing);
    throw NOT_READ;
  }

  /** Call it before an answer that lapsed holds would change. */
  requireLapsedHoldsBack(): void {
    if (this.snapshot.nextLapse <= Math.min(this.#calledAt, this.now)) this.needsRelease = true;
  }

  /** Whether the server's clock is before `time`. If so, it must still be at the commit. */
  isBefore(time: number): boolean {
    if (this.now >= time) return false;
    if (time <= this.latest) this.latest = time - 1;
    return true;
  }

  /** A field's value, which the commit checks. */
  get(field: string): string | null {
    let value = this.writes.size === 0 ? undefined : this.writes.get(field);
    if (value !== undefined) {
      this.jobIsTentative = true;
      return value;
    }
    const underWay = this.#underWay;
    // A guess takes users to be new anyway, so only the group just before this one is searched for a repeat.
    const oldest = this.snapshot.isGuess ? Math.max(underWay.length - 1, 0) : 0;
    for (let at = underWay.length - 1; at >= oldest && value === undefined; at--)
      value = (underWay[at] as Draft).writes.get(field);
    if (value !== undefined) this.jobIsTentative = true;
    const found = value ?? (this.snapshot.isGuess ? null : (this.snapshot.values.get(field) ?? null));
    this.guardedFields.push(field);
    this.guardedValues.push(found);
    return found;
  }

  set(field: string, value: string): void {
    this.jobWrites = true;
    this.writes.set(field, value);
  }

  setTerms(terms: PresentTerms): void {
    this.terms = terms;
    this.#areTermsTentative = true;
    this.set('terms', formatTerms(terms));
  }

  setHold(orderKey: string, expiresAt: number | null): void {
    this.jobWrites = true;
    this.holds.set(orderKey, expiresAt);
  }

  /** A counter's value, or null if it is missing. The commit checks only what `keepWithin` asks for. */
  count(field: string): number | null {
    const counter = this.#counter(field);
    if (counter.base === undefined) this.#findBase(field, counter);
    if (counter.delta !== 0 || counter.isPredicted) this.jobIsTentative = true;
    return counter.base === null && counter.delta === 0 ? null : (counter.base ?? 0) + counter.delta;
  }

  /** Makes the commit check that what `count` has just given is in this range. */
  keepWithin(field: string, min: number, max = Number.POSITIVE_INFINITY): void {
    const counter = this.#counter(field);
    counter.min = Math.max(counter.min, min - counter.delta);
    counter.max = Math.min(counter.max, max - counter.delta);
  }

  /** For a refusal that reports `available`, which `count` has just given. */
  refuseAsShort(field: string, available: number): void {
    this.jobIsShort = true;
    this.keepWithin(field, available, available);
  }

  add(field: string, amount: number): void {
    this.jobWrites = true;
    this.#counter(field).delta += amount;
  }

  #counter(field: string): Counter {
    let counter = this.counters.get(field);
    if (counter === undefined) {
      const [min, max] = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
      counter = { base: undefined, isPredicted: false, min, max, delta: 0 };
      this.counters.set(field, counter);
    }
    return counter;
  }

  #findBase(field: string, counter: Counter): void {
    const stored = this.snapshot.values.get(field);
    let base = stored === undefined ? null : parseCounter(this.keys, field, stored);
    for (const { counters } of this.#underWay) {
      const delta = counters.get(field)?.delta;
      if (!delta) continue;
      base = (base ?? 0) + delta;
      counter.isPredicted = true;
    }
    counter.base = base;
  }
}
