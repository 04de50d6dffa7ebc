import { randomInt } from 'node:crypto';

/** Random, so that keys cannot be prepared to collide. */
const SEED = randomInt(2 ** 32) | 0;

/** The hash of an empty cell. */
const EMPTY = 0;
const MIN_CAPACITY = 2048;

/** FNV-1a, with its high bits folded into the low ones that choose a cell. */
function hashOf(key: string): number {
  let hash = SEED;
  for (let i = 0; i < key.length; i++) hash = Math.imul(hash ^ key.charCodeAt(i), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return hash ^ (hash >>> 15) || 1;
}

/**
 * An unordered map for many keys: a hash table with linear probing. A large Map follows a chain of entries and fetches
 * each one's key, waiting for memory every time. It also slows down as one key is set and deleted again and again,
 * and cannot pass 2^24 entries. Here a cell's hash, key and value are fetched side by side.
 */
export class LargeMap<V> {
  #hashes = new Int32Array(MIN_CAPACITY);
  #keys = new Array<string | undefined>(MIN_CAPACITY).fill(undefined);
  #values = new Array<V | undefined>(MIN_CAPACITY).fill(undefined);
  #size = 0;

  constructor(entries: Iterable<[string, V]>) {
    for (const [key, value] of entries) this.set(key, value);
  }

  get(key: string): V | undefined {
    return this.#values[this.#find(key, hashOf(key))];
  }

  /** The key must be absent. */
  set(key: string, value: V): void {
    if (++this.#size > 0.75 * this.#hashes.length) this.#resize(this.#hashes.length * 2);
    const hash = hashOf(key);
    this.#write(this.#find(key, hash), hash, key, value);
  }

  /** The key must be present. */
  delete(key: string): void {
    const hashes = this.#hashes;
    const mask = hashes.length - 1;
    let gap = this.#find(key, hashOf(key));
    // A search stops at an empty cell, so each later key whose search passes the gap moves back into the gap.
    for (let at = (gap + 1) & mask; hashes[at] !== EMPTY; at = (at + 1) & mask) {
      const hash = hashes[at] as number;
      if (((at - hash) & mask) < ((at - gap) & mask)) continue;
      this.#write(gap, hash, this.#keys[at], this.#values[at]);
      gap = at;
    }
    this.#write(gap, EMPTY, undefined, undefined);
    if (--this.#size < hashes.length / 16 && hashes.length > MIN_CAPACITY) this.#resize(hashes.length / 2);
  }

  /** The key's cell, or else the empty cell that ends the search. */
  #find(key: string, hash: number): number {
    const hashes = this.#hashes;
    const mask = hashes.length - 1;
    let at = hash & mask;
    while (hashes[at] !== EMPTY && (hashes[at] !== hash || this.#keys[at] !== key)) at = (at + 1) & mask;
    return at;
  }

  #write(at: number, hash: number, key: string | undefined, value: V | undefined): void {
    this.#hashes[at] = hash;
    this.#keys[at] = key;
    this.#values[at] = value;
  }

  #resize(capacity: number): void {
    const [hashes, keys, values] = [this.#hashes, this.#keys, this.#values];
    this.#hashes = new Int32Array(capacity);
    this.#keys = new Array<string | undefined>(capacity).fill(undefined);
    this.#values = new Array<V | undefined>(capacity).fill(undefined);
    for (let at = 0; at < hashes.length; at++) {
      const [hash, key] = [hashes[at] as number, keys[at]];
      if (key !== undefined) this.#write(this.#find(key, hash), hash, key, values[at]);
    }
  }
}
