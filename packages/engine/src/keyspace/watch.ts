import type { Database } from './database';

/** Removes the key if its time is up. True if it has to stay nonetheless, as on a replica or during a pause. */
const lingers = (db: Database, key: string): boolean => !db.peek(key) && db.entries.has(key);

const nameOf = (db: Database, key: string): string => `${db.index} ${key}`;

/** The keys that one client watches. */
export class Watch {
  dirty = false;
  #keys: [Database, string][] = [];
  /** Keys that had already expired at WATCH, so that their removal is no change. */
  #lingering: Set<string> | undefined;

  get size(): number {
    return this.#keys.length;
  }

  add(db: Database, key: string): void {
    if (db.watchers.valuesOf(key)?.has(this)) return;
    if (lingers(db, key)) {
      this.#lingering ??= new Set();
      this.#lingering.add(nameOf(db, key));
    }
    db.watchers.add(key, this);
    this.#keys.push([db, key]);
  }

  changed(db: Database, key: string, exists: boolean): void {
    if (exists || !this.#lingering?.has(nameOf(db, key))) this.dirty = true;
  }

  /** Expiry is a change too, even if nothing has noticed it yet. */
  isBroken(): boolean {
    for (const [db, key] of this.#keys) if (lingers(db, key)) this.changed(db, key, false);
    return this.dirty;
  }

  clear(): void {
    this.dirty = false;
    if (this.size === 0) return;
    for (const [db, key] of this.#keys) db.watchers.remove(key, this);
    this.#keys = [];
    this.#lingering = undefined;
  }
}
