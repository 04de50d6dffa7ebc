import { checkOptionNames, checkWholeNumber } from '../server/options';
import { enterClusterMode } from './cluster-mode';
import { deleteKeys, handOver } from './cluster-router';
import type { Node } from './node';
import { type EngineGroup, type EngineNode, NODE_OPTIONS, NodeGroup, type NodeOptions } from './node-group';
import { MAX_REPLICAS, Shard } from './shard';
import { copyKey, keysInSlot, SLOT_COUNT, SlotMap, slotOf } from './slot-map';

export interface ClusterOptions extends NodeOptions {
  /** How many primaries share the slots: 3 by default. */
  shards?: number;
  /** How many replicas each primary has: 1 by default. */
  replicas?: number;
}

/** A slot's number, or a key that is in the slot. */
export type SlotOrKey = number | string | Uint8Array;

/** A slot that is being moved. Until `finish`, a key that has moved or is missing gets ASK. */
export interface SlotMove {
  readonly slot: number;
  readonly from: EngineNode;
  readonly to: EngineNode;
  moveKeys(...keys: (string | Uint8Array)[]): Promise<void>;
  /** Moves the keys that are left, and hands the slot over. */
  finish(): Promise<void>;
}

export interface EngineCluster extends EngineGroup {
  /** The URL of each node. Any of them will do as a client's seed. */
  readonly urls: string[];
  /** The nodes that started as primaries come first. */
  readonly nodes: EngineNode[];
  slotOf(key: string | Uint8Array): number;
  primaryOf(slot: SlotOrKey): EngineNode;
  replicasOf(slot: SlotOrKey): EngineNode[];
  /** Moves a slot with its keys to another primary, by default that of the next shard. */
  moveSlot(slot: SlotOrKey, to?: EngineNode): Promise<void>;
  beginSlotMove(slot: SlotOrKey, to?: EngineNode): Promise<SlotMove>;
  /** Promotes a replica of a slot's shard, and gives it. The old primary, up or not, becomes its replica. */
  failover(slot: SlotOrKey, options?: { to?: EngineNode }): Promise<EngineNode>;
  /** Starts a primary that has no slot yet, with its replicas, and gives it. */
  addShard(options?: { replicas?: number }): Promise<EngineNode>;
}

const MAX_SHARDS = 64;

function toKey(key: string | Uint8Array): string {
  if (typeof key !== 'string' && !ArrayBuffer.isView(key))
    throw new TypeError(`Expected a key, not ${typeof key}.`);
  return Buffer.from(key).toString('latin1');
}

const toSlot = (given: SlotOrKey): number =>
  typeof given === 'number' ? checkWholeNumber('The slot', given, 0, SLOT_COUNT - 1) : slotOf(toKey(given));

function ownerOf(slots: SlotMap, given: SlotOrKey): Shard {
  const owner = slots.ownerOf(toSlot(given));
  if (!owner) throw new Error(`No node serves slot ${toSlot(given)}.`);
  return owner;
}

function beginMove(group: NodeGroup, slots: SlotMap, slot: number, to: EngineNode | undefined): SlotMove {
  group.checkOpen();
  const { shards } = slots;
  const owner = ownerOf(slots, slot);
  const receiver = to
    ? slots.shardOf(group.nodeOf(to))
    : (shards[(shards.indexOf(owner) + 1) % shards.length] as Shard);
  if (receiver === owner)
    throw new Error(`Slot ${slot} must move to another shard than the one that has it.`);
  if (to?.role === 'replica') throw new Error(`Slot ${slot} cannot move to a replica.`);
  if (slots.migrating.has(slot)) throw new Error(`Slot ${slot} is moving already.`);
  slots.migrating.set(slot, receiver);
  slots.importing.set(slot, receiver);

  function moveKeys(keys: string[]): void {
    if (slots.migrating.get(slot) !== receiver) throw new Error(`This move of slot ${slot} has ended.`);
    const stray = keys.find((key) => slotOf(key) !== slot);
    if (stray !== undefined) throw new Error(`The key ${JSON.stringify(stray)} is not in slot ${slot}.`);
    const { keyspace } = owner.primary.server;
    keyspace.tick();
    deleteKeys(
      owner.primary,
      keys.filter((key) => copyKey(key, owner.primary, receiver.primary)),
    );
    keyspace.journal?.commit();
  }

  return {
    slot,
    from: group.faceOf(owner.primary),
    to: group.faceOf(receiver.primary),
    async moveKeys(...keys) {
      moveKeys(keys.map(toKey));
      owner.primary.server.keyspace.serveBlockedClients();
    },
    async finish() {
      moveKeys(keysInSlot(owner.primary, slot));
      handOver(slots, slot, receiver);
    },
  };
}

/** Starts a Redis Cluster inside this process. Slots move and replicas take over only when told to. */
export async function startCluster(options: ClusterOptions = {}): Promise<EngineCluster> {
  checkOptionNames('startCluster', options, ['shards', 'replicas', ...NODE_OPTIONS]);
  const { shards = 3, replicas = 1, ...nodeOptions } = options;
  checkWholeNumber('shards', shards, 1, MAX_SHARDS);
  checkWholeNumber('replicas', replicas, 0, MAX_REPLICAS);
  const group = new NodeGroup(nodeOptions);
  const slots = new SlotMap();
  const nodes: EngineNode[] = [];
  const urls: string[] = [];

  async function addShards(count: number, replicaCount: number): Promise<Shard[]> {
    const started: Node[] = [];
    while (started.length < count * (1 + replicaCount))
      started.push(await group.add('cluster', (node) => enterClusterMode(slots, node)));
    nodes.push(...started.map(group.faceOf));
    urls.push(...started.map((node) => group.faceOf(node).url));
    return Array.from({ length: count }, (_, index) => {
      const shard = new Shard(started.filter((_, i) => i % count === index));
      shard.epoch = slots.shards.push(shard);
      // The initial shards share the slots. One from `addShard` gets none.
      const end = slots.shards.length > shards ? 0 : Math.round(((index + 1) * SLOT_COUNT) / shards);
      for (let slot = slots.assignedSlots; slot < end; slot++) slots.assign(slot, shard);
      for (const node of shard.nodes) node.engine?.thaw();
      return shard;
    });
  }

  await group.closingOnFailure(() => addShards(shards, replicas));

  const { controls } = group;
  return {
    ...controls,
    urls,
    nodes,
    slotOf: (key) => slotOf(toKey(key)),
    primaryOf: (slot) => group.faceOf(ownerOf(slots, slot).primary),
    replicasOf: (slot) => ownerOf(slots, slot).replicas.map(group.faceOf),
    moveSlot: async (slot, to) => beginMove(group, slots, toSlot(slot), to).finish(),
    beginSlotMove: async (slot, to) => beginMove(group, slots, toSlot(slot), to),
    async failover(slot, failoverOptions = {}) {
      checkOptionNames('failover', failoverOptions, ['to']);
      group.checkOpen();
      const { to } = failoverOptions;
      const shard = ownerOf(slots, slot);
      shard.failOver(shard.successor(to && group.nodeOf(to)));
      return group.faceOf(shard.primary);
    },
    async addShard(shardOptions = {}) {
      checkOptionNames('addShard', shardOptions, ['replicas']);
      const [shard] = await addShards(
        1,
        checkWholeNumber('replicas', shardOptions.replicas ?? replicas, 0, MAX_REPLICAS),
      );
      return group.faceOf((shard as Shard).primary);
    },
    async reset() {
      for (const [slot, receiver] of slots.migrating) handOver(slots, slot, receiver);
      slots.importing.clear();
      await controls.reset();
    },
  };
}
