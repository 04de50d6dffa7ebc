import type { Database } from './database';

/** The keys that one client watches. */
export class Watch {
  dirty = false;
  #keys: [Database, string][] = [];

  get size(): number {
    return this.#keys.length;
  }

  add(db: Database, key: string): void {
    if (db.watchers.valuesOf(key)?.has(this)) return;
    // A key whose time is already up goes now, so that its removal is not taken for a change.
    db.peek(key);
    db.watchers.add(key, this);
    this.#keys.push([db, key]);
  }

  /** Expiry is a change too, even if nothing has noticed it yet. */
  isBroken(): boolean {
    for (const [db, key] of this.#keys) db.peek(key);
    return this.dirty;
  }

  clear(): void {
    this.dirty = false;
    if (this.size === 0) return;
    for (const [db, key] of this.#keys) db.watchers.remove(key, this);
    this.#keys = [];
  }
}
