import { WRONG_TYPE } from '../protocol/reply';
import { type Field, Hash } from '../values/hash';
import type { Int64 } from '../values/int64';
import { MultiMap } from '../values/multi-map';
import type { Table } from '../values/table';
import { type Collection, isString, typeOf, type Value } from '../values/value';
import { Contents, type Entry, type StringEntry } from './contents';
import type { Journal } from './journal';
import type { EventClass, Notifier } from './notifications';

/** Follows every key, for features that are usually off. */
export interface KeyObserver {
  read?(key: string): void;
  changed(db: Database, key: string, hasExpired: boolean): void;
  /** The database was flushed or swapped. */
  replaced?(db: Database): void;
}

/** What the databases of one server share. */
export interface Shared {
  /** Frozen while a command, transaction or script runs, so that no key expires halfway through. */
  readonly now: number;
  readonly second: number;
  /** Set while the log or a primary's effects are replayed. Nothing expires then: they hold the deletions. */
  readonly loading: boolean;
  /** During CLIENT PAUSE, reads pass over expired keys and hash fields without removing them. */
  readonly paused: boolean;
  /** A replica hides expired keys and hash fields, and removes them only when its primary does. */
  readonly isReplica: boolean;
  /** Whether the running command only reads, so that its lookups count as hits and misses. */
  readonly reading: boolean;
  /** Whether the running command is a write. During a pause, only the transaction that began the pause runs any. */
  readonly writing: boolean;
  /** Whether lookups count as an access. */
  readonly touching: boolean;
  readonly journal: Journal | undefined;
  readonly notifier: Notifier;
  readonly observers: ReadonlySet<KeyObserver>;
  readonly counters: {
    changes: number;
    hits: number;
    misses: number;
    expiredKeys: number;
    expiredFields: number;
    evictedKeys: number;
    accesses: number;
  };
  signalReady(db: Database, key: string): void;
  expireAfter(time: Int64): void;
}

export class Database {
  readonly watchers = new MultiMap<{ changed(db: Database, key: string, exists: boolean): void }>();
  /** Clients blocked on each key, longest waiting first. */
  readonly waiters = new MultiMap<{ retry(key: string): void; options: { retryOnAnyChange?: boolean } }>();
  readonly #shared: Shared;
  #contents = new Contents();

  constructor(
    readonly index: number,
    shared: Shared,
  ) {
    this.#shared = shared;
  }

  /** Includes entries whose time is up but which nothing has looked at since. */
  get entries(): Table<Entry> {
    return this.#contents.entries;
  }

  get expiringKeys(): number {
    return this.#contents.expiring;
  }

  get nextDue(): Entry | undefined {
    return this.#contents.due.minKey();
  }

  /**
   * The entries that have an expiry, soonest first, except that an expiring field brings its hash forward.
   */
  *expiringEntries(): Generator<Entry> {
    for (const entry of this.#contents.due.keys()) if (entry.expiresAt !== undefined) yield entry;
  }

  /** The live entry, without counting as an access. */
  peek(key: string): Entry | undefined {
    const entry = this.#contents.entries.get(key);
    if (entry?.dueAt === undefined || entry.dueAt >= this.#shared.now || this.#shared.loading) return entry;
    return this.#expire(entry);
  }

  find(key: string): Entry | undefined {
    const entry = this.peek(key);
    const shared = this.#shared;
    if (shared.observers.size > 0 && shared.reading) for (const each of shared.observers) each.read?.(key);
    if (entry) {
      if (shared.touching) {
        entry.accessedAt = shared.second;
        entry.accessOrder = ++shared.counters.accesses;
        entry.accessCount++;
      }
      if (shared.reading) shared.counters.hits++;
    } else if (shared.reading) {
      shared.counters.misses++;
      this.notify(key, 'miss', 'keymiss');
    }
    return entry;
  }

  /** Throws WRONGTYPE if the key holds something else, as do `findString` and `obtain`. */
  get<T extends Collection>(key: string, type: abstract new (...args: never[]) => T): T | undefined {
    const value = this.find(key)?.value;
    if (value === undefined || value instanceof type) return value;
    throw WRONG_TYPE;
  }

  findString(key: string): StringEntry | undefined {
    const entry = this.find(key);
    if (entry && !isString(entry.value)) throw WRONG_TYPE;
    return entry as StringEntry | undefined;
  }

  getString(key: string): string | undefined {
    const value = this.findString(key)?.value;
    return typeof value === 'string' ? value : value?.toString();
  }

  /** A hash keeps its expired fields on a replica and during a pause, so reads must pass over them. */
  isLive({ expiresAt }: Field): boolean {
    return expiresAt === undefined || expiresAt >= this.#shared.now || this.#shared.loading;
  }

  liveField(hash: Hash | undefined, name: string): Field | undefined {
    const field = hash?.get(name);
    return field && this.isLive(field) ? field : undefined;
  }

  /** The collection at the key, created if missing. The caller must not leave it empty. */
  obtain<T extends Collection>(key: string, type: new () => T): T {
    return this.get(key, type) ?? (this.add(key, new type()).value as T);
  }

  /** The key must not exist. */
  add(key: string, value: Value): Entry {
    const { second, counters } = this.#shared;
    const entry: Entry = {
      key,
      slot: 0,
      value,
      expiresAt: undefined,
      dueAt: undefined,
      accessedAt: second,
      accessOrder: ++counters.accesses,
      accessCount: 0,
    };
    this.#contents.entries.insert(entry);
    this.notify(key, 'new', 'new');
    return entry;
  }

  /** Stores a value over whatever the key holds. */
  put(key: string, value: Value, keepExpiry = false): Entry {
    const entry = this.find(key);
    if (!entry) return this.add(key, value);
    this.notifyOverwritten(key, entry.value, value);
    entry.value = value;
    if (entry.dueAt !== undefined) this.setExpiry(entry, keepExpiry ? entry.expiresAt : undefined);
    return entry;
  }

  notifyOverwritten(key: string, before: Value, after: Value): void {
    // Checked first: reading the old value's type costs a CPU cache miss, which most writes can avoid.
    if (!this.#shared.notifier.isOn) return;
    this.notify(key, 'overwritten', 'overwritten');
    if (typeOf(before) !== typeOf(after)) this.notify(key, 'typeChanged', 'type_changed');
  }

  /** Takes a key out without announcing it. */
  remove(key: string): void {
    const entry = this.#contents.entries.delete(key);
    if (entry?.dueAt !== undefined) this.#contents.due.delete(entry);
    if (entry?.expiresAt !== undefined) this.#contents.expiring--;
  }

  delete(key: string): boolean {
    if (!this.peek(key)) return false;
    this.remove(key);
    this.changed(key, 'generic', 'del');
    return true;
  }

  evict(key: string): void {
    this.remove(key);
    this.#shared.counters.evictedKeys++;
    this.#shared.journal?.append(this, ['DEL', key]);
    this.#announce(key, 'evicted', 'evicted');
  }

  setExpiry(entry: Entry, expiresAt: Int64 | undefined): void {
    const contents = this.#contents;
    contents.expiring += Number(expiresAt !== undefined) - Number(entry.expiresAt !== undefined);
    entry.expiresAt = expiresAt;
    const fieldDueAt = entry.value instanceof Hash ? entry.value.nextToExpire?.expiresAt : undefined;
    const dueAt = fieldDueAt !== undefined && fieldDueAt < (expiresAt ?? Infinity) ? fieldDueAt : expiresAt;
    if (dueAt === entry.dueAt) return;
    if (entry.dueAt !== undefined) contents.due.delete(entry);
    entry.dueAt = dueAt;
    if (dueAt === undefined) return;
    contents.due.set(entry, undefined);
    this.#shared.expireAfter(dueAt);
  }

  /** To be called after a field of the hash at this key was given an expiry. */
  fieldExpiryChanged(key: string): void {
    const entry = this.entries.get(key);
    if (entry) this.setExpiry(entry, entry.expiresAt);
  }

  /** Every write reports here, for WATCH, tracking, blocked clients, notifications and the journal. */
  changed(key: string, eventClass: EventClass, event: string): void {
    this.#shared.counters.changes++;
    this.#announce(key, eventClass, event);
  }

  /** `changed`, for a write that may have taken a collection's last element. */
  shrunk(key: string, collection: Collection, event: string): void {
    this.changed(key, collection.type, event);
    if (collection.size > 0) return;
    this.remove(key);
    this.#announce(key, 'generic', 'del');
  }

  /** A change that is journalled but that Redis hides from WATCH, such as to a stream's groups. */
  amended(key: string, event?: string): void {
    this.#shared.counters.changes++;
    if (event) this.notify(key, 'stream', event);
  }

  notify(key: string, eventClass: EventClass, event: string): void {
    this.#shared.notifier.notify(this.index, key, eventClass, event);
  }

  wake(key: string): void {
    if (this.waiters.size > 0 && this.waiters.has(key)) this.#shared.signalReady(this, key);
  }

  flush(): void {
    this.#replaceContents(new Contents());
  }

  /** Takes a copy of another database's keys in place of its own, without any event for them. */
  copyFrom(other: Database): void {
    this.#replaceContents(other.#contents.clone());
  }

  /** Watchers and blocked clients stay with the database's number. */
  swap(other: Database): void {
    const mine = this.#contents;
    this.#replaceContents(other.#contents);
    other.#replaceContents(mine);
  }

  #replaceContents(contents: Contents): void {
    for (const key of this.watchers.keys()) {
      if (this.entries.has(key) || contents.entries.has(key)) this.#invalidate(key, contents);
    }
    for (const key of this.waiters.keys()) this.wake(key);
    this.#shared.counters.changes++;
    this.#contents = contents;
    for (const each of this.#shared.observers) each.replaced?.(this);
  }

  #invalidate(key: string, after: Contents): void {
    const watchers = this.watchers.valuesOf(key);
    if (watchers) for (const watcher of watchers) watcher.changed(this, key, after.entries.has(key));
  }

  #announce(key: string, eventClass: EventClass, event: string): void {
    if (this.watchers.size > 0) this.#invalidate(key, this.#contents);
    const { observers } = this.#shared;
    if (observers.size > 0) for (const each of observers) each.changed(this, key, event.endsWith('expired'));
    this.wake(key);
    this.notify(key, eventClass, event);
  }

  /** Removes whatever is due in an entry, and returns the entry if something is left. */
  #expire(entry: Entry): Entry | undefined {
    const { key, value, expiresAt } = entry;
    const { now, journal, counters, isReplica, paused, writing } = this.#shared;
    const hasExpired = expiresAt !== undefined && expiresAt < now;
    if (isReplica || (paused && !writing)) return hasExpired ? undefined : entry;
    if (hasExpired) {
      this.remove(key);
      counters.expiredKeys++;
      journal?.append(this, ['DEL', key]);
      this.#announce(key, 'expired', 'expired');
      return undefined;
    }
    if (value instanceof Hash) {
      const { size } = value;
      for (
        let field = value.nextToExpire;
        field && (field.expiresAt as number) < now;
        field = value.nextToExpire
      ) {
        value.delete(field.key);
        counters.expiredFields++;
        journal?.append(this, ['HDEL', key, field.key]);
      }
      if (value.size < size) this.#announce(key, 'hash', 'hexpired');
      if (value.size === 0) {
        this.remove(key);
        for (const each of this.#shared.observers) each.changed(this, key, true);
        this.notify(key, 'generic', 'del');
        return undefined;
      }
    }
    this.setExpiry(entry, expiresAt);
    return entry;
  }
}
