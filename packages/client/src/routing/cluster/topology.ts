import { ownQuery } from '../../connection/direct';
import { formatAddress } from '../../connection/socket';
import type { EndpointHooks } from '../../endpoint/hooks';
import type { EndpointSettings } from '../../endpoint/settings';
import { ClosedError, ConnectionError } from '../../errors';
import { clearInterval, now, setInterval, sleep } from '../../timers';
import type { AddressMap, HostAndPort } from '../address-map';
import { firstAnswer } from '../first-answer';
import { ClusterNode } from './node';
import { SLOT_COUNT } from './slots';

const CLUSTER = ownQuery('CLUSTER');
const MIN_REFRESH_GAP = 100;
/** Finds new replicas, and changes that no command has run into. */
const PERIODIC_REFRESH = 10_000;

type NodeEntry = [host: string | null, port: number, ...rest: unknown[]];
type SlotRange = [first: number, last: number, primary: NodeEntry, ...replicas: NodeEntry[]];

export interface Shard {
  readonly primary: ClusterNode;
  readonly replicas: readonly ClusterNode[];
}

export interface TopologyOptions {
  seeds: readonly HostAndPort[];
  settings: EndpointSettings;
  mapAddress: AddressMap;
  allowReplicaReads: boolean;
  hooks(node: ClusterNode): EndpointHooks;
  /** The map is fresh. `moved` holds the slots that each node has lost. */
  refreshed(moved: Map<ClusterNode, number[]>): void;
}

/** Which node serves which slot. */
export class Topology {
  /** Undefined for a slot that nobody serves. */
  readonly shards = new Array<Shard | undefined>(SLOT_COUNT).fill(undefined);
  readonly nodes = new Map<string, ClusterNode>();
  primaries: ClusterNode[] = [];
  readonly #options: TopologyOptions;
  readonly #seeds: ClusterNode[];
  readonly #closing = new AbortController();
  /** The node whose answer was used last. Asking the same one keeps the map from flapping between views. */
  #informant: ClusterNode | undefined;
  #refreshing: Promise<void> | undefined;
  #refreshedAt = Number.NEGATIVE_INFINITY;
  #timer: NodeJS.Timeout | undefined;

  constructor(options: TopologyOptions) {
    this.#options = options;
    this.#seeds = options.seeds.map((address) => this.#createNode(address, () => address));
  }

  get isKnown(): boolean {
    return this.primaries.length > 0;
  }

  /** Made on demand: ASK can point at a node that has no slot yet. */
  node(announced: HostAndPort): ClusterNode {
    const id = formatAddress(announced);
    let node = this.nodes.get(id);
    if (node === undefined) {
      node = this.#createNode(announced, () => this.#options.mapAddress({ ...announced }));
      this.nodes.set(id, node);
      if (this.#closing.signal.aborted) node.close();
    }
    return node;
  }

  /** Takes a node's word for one slot, until the next refresh tells the rest. */
  assign(slot: number, primary: ClusterNode): void {
    if (this.shards[slot]?.primary !== primary) this.shards[slot] = { primary, replicas: [] };
    this.refreshSoon();
  }

  refresh(): Promise<void> {
    this.#refreshing ??= this.#load().finally(() => {
      this.#refreshedAt = now();
      this.#refreshing = undefined;
    });
    return this.#refreshing;
  }

  /** Whoever needs the result will see a failure through its own request. */
  refreshSoon(): void {
    this.refresh().catch(() => {});
  }

  close(): void {
    this.#closing.abort();
    clearInterval(this.#timer);
    for (const node of [...this.#seeds, ...this.nodes.values()]) node.close();
  }

  #createNode(announced: HostAndPort, reach: () => HostAndPort): ClusterNode {
    return new ClusterNode({ ...this.#options, announced, reach });
  }

  async #load(): Promise<void> {
    const wait = this.#refreshedAt + MIN_REFRESH_GAP - now();
    if (wait > 0) await sleep(wait, this.#closing.signal);
    const rank = (node: ClusterNode): number => (node.isSuspect ? 2 : node === this.#informant ? 0 : 1);
    const candidates = [...this.nodes.values(), ...this.#seeds].sort((a, b) => rank(a) - rank(b));
    const [informant, ranges] = await firstAnswer(
      candidates,
      async (node) => {
        if (this.#closing.signal.aborted) throw new ClosedError();
        const reply = (await node.sideChannel.ask(CLUSTER, ['SLOTS'])) as unknown as SlotRange[];
        if (reply.length === 0)
          throw new ConnectionError(`${node.endpoint.label} knows of no assigned slots.`);
        return [node, reply] as const;
      },
      "No node gave the cluster's slots.",
    );
    if (this.#closing.signal.aborted) throw new ClosedError();
    this.#informant = informant;
    this.#timer ??= setInterval(() => this.refreshSoon(), PERIODIC_REFRESH).unref();
    this.#apply(ranges, informant.announced.host);
  }

  #apply(ranges: SlotRange[], informantHost: string): void {
    const listed = new Set<ClusterNode>();
    const nodeOf = ([host, port]: NodeEntry): ClusterNode => {
      const node = this.node({ host: host && host !== '?' ? host : informantHost, port });
      listed.add(node);
      return node;
    };
    const primaries = new Set<ClusterNode>();
    const moved = new Map<ClusterNode, number[]>();
    for (const [first, last, primary, ...replicas] of ranges) {
      const shard = { primary: nodeOf(primary), replicas: replicas.map(nodeOf) };
      primaries.add(shard.primary);
      for (let slot = first; slot <= last; slot++) {
        const before = this.shards[slot]?.primary;
        this.shards[slot] = shard;
        if (before === undefined || before === shard.primary) continue;
        if (!moved.get(before)?.push(slot)) moved.set(before, [slot]);
      }
    }
    this.primaries = [...primaries];
    this.#options.refreshed(moved);
    this.#forgetDeparted(listed);
  }

  /** A node that is not listed but still answers may be taking in its first slot, so only dead ones go. */
  #forgetDeparted(listed: Set<ClusterNode>): void {
    for (const [id, node] of this.nodes) {
      if (listed.has(node) || !node.isSuspect || node.endpoint.isBusy) continue;
      if (this.shards.some((shard) => shard?.primary === node)) continue;
      this.nodes.delete(id);
      node.close();
    }
  }
}
