import type { Entry } from './contents';
import type { Database } from './database';
import type { Meter } from './meter';

export const EVICTION_POLICIES: readonly string[] = [
  ...['lru', 'lfu', 'random', 'ttl', 'lrm'].map((order) => `volatile-${order}`),
  ...['lru', 'lfu', 'random', 'lrm'].map((order) => `allkeys-${order}`),
  'noeviction',
];

/** One search of all keys finds this share of them to evict next, so an eviction's mean cost stays small. */
const CANDIDATE_SHARE = 1 / 16;
const NEW_KEY_FREQUENCY = 5;

/** OBJECT FREQ: about where Redis's logarithmic counter stands after so many accesses. */
export const frequencyOf = ({ accessCount }: Entry): number =>
  Math.min(NEW_KEY_FREQUENCY + Math.floor((4 + Math.sqrt(16 + 20 * accessCount)) / 10), 255);

/** The inverse of `frequencyOf`. */
export function accessCountFor(frequency: number): number {
  const steps = Math.max(frequency - NEW_KEY_FREQUENCY, 0);
  return 5 * steps * steps - 4 * steps;
}

interface Candidate {
  db: Database;
  entry: Entry;
  /** The lowest goes first. */
  rank: number;
}

/** Frees memory under one `maxmemory-policy`. Redis samples keys; this ranks them all, so that tests repeat. */
export class Evictor {
  readonly #databases: readonly Database[];
  readonly #meter: Meter;
  readonly #onlyExpiring: boolean;
  readonly #order: string;
  /** The next to go is last. */
  #candidates: Candidate[] = [];

  constructor(databases: readonly Database[], meter: Meter, policy: string) {
    this.#databases = databases;
    this.#meter = meter;
    this.#onlyExpiring = policy.startsWith('volatile-');
    this.#order = policy.slice(policy.indexOf('-') + 1);
  }

  /** Evicts until the data fits, or no key is left that the policy allows. */
  evictDownTo(bytes: number): void {
    while (this.#meter.total() > bytes) {
      if (this.#candidates.length === 0) this.#candidates = this.#search();
      const candidate = this.#candidates.pop();
      if (!candidate) return;
      if (this.#stillStands(candidate)) candidate.db.evict(candidate.entry.key);
    }
  }

  #search(): Candidate[] {
    const found: Candidate[] = [];
    for (const db of this.#databases) {
      for (const entry of this.#onlyExpiring ? db.expiringEntries() : db.entries.rows()) {
        found.push({ db, entry, rank: this.#rank(db, entry) });
        // Only the first is taken: the entries come in order, and a key written later may expire sooner.
        if (this.#order === 'ttl') break;
      }
    }
    found.sort((a, b) => b.rank - a.rank || b.entry.accessOrder - a.entry.accessOrder);
    return found.slice(-Math.ceil(found.length * CANDIDATE_SHARE));
  }

  /** Whether the key has been left alone since the search. */
  #stillStands({ db, entry, rank }: Candidate): boolean {
    if (db.entries.get(entry.key) !== entry) return false;
    if (this.#onlyExpiring && entry.expiresAt === undefined) return false;
    return this.#order === 'random' || this.#rank(db, entry) === rank;
  }

  #rank(db: Database, entry: Entry): number {
    switch (this.#order) {
      case 'lru':
        return entry.accessOrder;
      case 'lfu':
        return entry.accessCount;
      case 'lrm':
        return this.#meter.changeOrder(db, entry.key);
      case 'ttl':
        return Number(entry.expiresAt);
      default:
        return Math.random();
    }
  }
}
