import type { Database } from '../keyspace/database';
import { runLocally } from '../persistence/local-session';
import { serialize } from '../values/dump/payload';
import type { Node } from './node';
import type { Shard } from './shard';

export const SLOT_COUNT = 16_384;

const CRC16_POLYNOMIAL = 0x1021;

/** The CRC16 of a key's hash tag, or else of the whole key. The key has one byte in each character. */
export function slotOf(key: string): number {
  const open = key.indexOf('{');
  const close = open < 0 ? -1 : key.indexOf('}', open);
  const hashed = close > open + 1 ? key.slice(open + 1, close) : key;
  let crc = 0;
  for (let i = 0; i < hashed.length; i++) {
    crc ^= hashed.charCodeAt(i) << 8;
    for (let bit = 0; bit < 8; bit++) crc = ((crc << 1) & 0xffff) ^ (crc & 0x8000 ? CRC16_POLYNOMIAL : 0);
  }
  return crc % SLOT_COUNT;
}

/** A cluster has one database. */
export const dataOf = ({ server }: Node): Database => server.keyspace.databases[0] as Database;

export const keysInSlot = (node: Node, slot: number): string[] =>
  dataOf(node)
    .entries.keys()
    .filter((key) => slotOf(key) === slot);

/** Writes a key of one primary to another, as MIGRATE does. Gives false if the key is missing. */
export function copyKey(key: string, from: Node, to: Node): boolean {
  const entry = dataOf(from).peek(key);
  if (!entry) return false;
  to.server.keyspace.tick();
  runLocally(
    to.server,
    'RESTORE',
    key,
    String(entry.expiresAt ?? 0),
    serialize(entry.value),
    'REPLACE',
    'ABSTTL',
  );
  to.server.keyspace.serveBlockedClients();
  return true;
}

/** Which shard serves each slot. Every node reads this one map, so they never disagree. */
export class SlotMap {
  readonly shards: Shard[] = [];
  /** For each slot in the MIGRATING state, the shard that it goes to. */
  readonly migrating = new Map<number, Shard>();
  /** For each slot in the IMPORTING state, the shard that imports it. */
  readonly importing = new Map<number, Shard>();
  readonly #owners: (Shard | undefined)[] = Array(SLOT_COUNT).fill(undefined);
  #assigned = 0;

  get nodes(): Node[] {
    return this.shards.flatMap((shard) => shard.nodes);
  }

  get assignedSlots(): number {
    return this.#assigned;
  }

  ownerOf(slot: number): Shard | undefined {
    return this.#owners[slot];
  }

  shardOf(node: Node): Shard {
    return this.shards.find((shard) => shard.nodes.includes(node)) as Shard;
  }

  /** Gives a slot to a shard, or to none, and ends any move of it. */
  assign(slot: number, shard: Shard | undefined): void {
    this.#assigned += Number(shard !== undefined) - Number(this.#owners[slot] !== undefined);
    this.#owners[slot] = shard;
    this.migrating.delete(slot);
    this.importing.delete(slot);
  }

  /** Every run of slots with one owner, in order. */
  ranges(): { first: number; last: number; shard: Shard }[] {
    const ranges: ReturnType<SlotMap['ranges']> = [];
    this.#owners.forEach((shard, slot) => {
      const range = ranges.at(-1);
      if (range && range.shard === shard && range.last === slot - 1) range.last = slot;
      else if (shard) ranges.push({ first: slot, last: slot, shard });
    });
    return ranges;
  }
}
