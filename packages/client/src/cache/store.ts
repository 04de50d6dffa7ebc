import { LRUCache } from 'lru-cache';
import { COPIED_LENGTH } from '../resp/slicer';
import type { Reply } from '../resp/types';
import { ownCopy } from './own-copy';
import type { Tracker } from './tracker';

/** About what the objects around an entry, and around each item of a reply, take in V8. */
const ENTRY_OVERHEAD = 560;
const ITEM_OVERHEAD = 32;
const BYTES_OVERHEAD = 200;

/** A read's place in the cache, from when it is sent. It is dead once one of its keys has changed. */
export interface Slot {
  readonly id: string;
  readonly keyNames: readonly string[];
  /** In the past for as long as it is not known. */
  expiresAt: number;
}

export interface Entry {
  readonly slot: Slot;
  readonly reply: Reply;
  readonly tracker: Tracker;
  /** Of its key, once an MGET has needed to know. */
  clusterSlot: number | undefined;
}

/** A reply that shares nothing changeable with the original. Readers and callers may change what they are given. */
export function copyOf(reply: Reply): Reply {
  if (typeof reply !== 'object' || reply === null) return reply;
  return Array.isArray(reply) ? reply.map(copyOf) : Buffer.from(reply as Buffer);
}

/** A copy that keeps no more memory alive than it counts. Decoded values can be views of a larger piece. */
function compact(reply: Reply): Reply {
  if (Array.isArray(reply)) return reply.map(compact);
  if (typeof reply === 'string') return reply.length < COPIED_LENGTH ? reply : Buffer.from(reply).toString();
  return Buffer.isBuffer(reply) ? Buffer.from(new Uint8Array(reply).buffer) : reply;
}

function sizeOf(reply: Reply): number {
  if (Array.isArray(reply)) return reply.reduce<number>((sum, item) => sum + sizeOf(item), ITEM_OVERHEAD);
  if (typeof reply !== 'string')
    return Buffer.isBuffer(reply) ? BYTES_OVERHEAD + reply.length : ITEM_OVERHEAD;
  // V8 stores two bytes for each character once one of them needs that.
  return ITEM_OVERHEAD + reply.length * (Buffer.byteLength(reply) === reply.length ? 1 : 2);
}

/** Cached replies, bounded in bytes, and the index that finds them by Redis key. */
export class Store {
  readonly #entries: LRUCache<string, Entry>;
  readonly #slotsByKey = new Map<string, Set<Slot>>();
  readonly #onKilled: (slot: Slot) => void;

  constructor(maxBytes: number, onKilled: (slot: Slot) => void) {
    this.#onKilled = onKilled;
    this.#entries = new LRUCache({
      maxSize: maxBytes,
      dispose: ({ slot, tracker }) => {
        tracker.entryRemoved();
        this.abandon(slot);
      },
    });
  }

  get size(): number {
    return this.#entries.size;
  }

  get bytes(): number {
    return this.#entries.calculatedSize;
  }

  get(id: string): Entry | undefined {
    return this.#entries.get(id);
  }

  /** False if so many entries would pass the limit whatever their replies. */
  canHold(entries: number): boolean {
    return entries * ENTRY_OVERHEAD <= this.#entries.maxSize;
  }

  reserve(id: string, keyNames: readonly string[]): Slot {
    const ownId = ownCopy(id);
    const ownNames = keyNames.map((name) => (name === id ? ownId : ownCopy(name)));
    const slot = { id: ownId, keyNames: ownNames, expiresAt: Number.NEGATIVE_INFINITY };
    for (const name of ownNames) {
      if (!this.#slotsByKey.get(name)?.add(slot)) this.#slotsByKey.set(name, new Set([slot]));
    }
    return slot;
  }

  isAlive(slot: Slot): boolean {
    return this.#slotsByKey.get(slot.keyNames[0] as string)?.has(slot) === true;
  }

  /** Keeps the reply, unless its slot is dead or it is larger than the whole cache. */
  fill(slot: Slot, reply: Reply, tracker: Tracker, expiresAt: number): void {
    const size = ENTRY_OVERHEAD * slot.keyNames.length + 2 * sizeOf(slot.id) + sizeOf(reply);
    if (!this.isAlive(slot)) return;
    slot.expiresAt = expiresAt;
    if (size > this.#entries.maxSize) {
      this.abandon(slot);
      return;
    }
    this.#entries.set(slot.id, { slot, reply: compact(reply), tracker, clusterSlot: undefined }, { size });
    tracker.entryAdded();
  }

  abandon(slot: Slot): void {
    for (const name of slot.keyNames) {
      const slots = this.#slotsByKey.get(name);
      if (slots?.delete(slot) && slots.size === 0) this.#slotsByKey.delete(name);
    }
  }

  invalidate(keyName: string): void {
    for (const slot of this.#slotsByKey.get(keyName) ?? []) this.#kill(slot);
  }

  /** Drops every entry, or those of one connection, and with them every read under way. */
  invalidateAll(of?: Tracker): void {
    for (const slots of this.#slotsByKey.values()) {
      for (const slot of slots) {
        const entry = this.#entries.peek(slot.id);
        if (of === undefined || entry?.slot !== slot || entry.tracker === of) this.#kill(slot);
      }
    }
  }

  #kill(slot: Slot): void {
    if (this.#entries.peek(slot.id)?.slot === slot) this.#entries.delete(slot.id);
    else this.abandon(slot);
    this.#onKilled(slot);
  }
}
