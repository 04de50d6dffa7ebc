import { withoutContext } from '../../async-context';
import { fieldOf, ignore, keepReplyError, ownQuery } from '../../connection/internal-commands';
import { formatAddress } from '../../connection/socket';
import { Deadline } from '../../deadline';
import { fixedLocator } from '../../endpoint/dialer';
import { ClosedError, ConnectionError } from '../../errors';
import { SLOT_COUNT } from '../../key-slot';
import { NeverConnectedError, recoveryFor, retryDelay } from '../../retry';
import { now } from '../../timers';
import type { HostAndPort } from '../address-map';
import { ControlConnection } from '../control-connection';
import { firstAnswer } from '../first-answer';
import { ClusterNode, type NodeOptions } from './node';
import { UNKNOWN_HOST } from './redirect';

const CLUSTER = ownQuery('CLUSTER');
const MIN_REFRESH_GAP = 100;
/** Finds new replicas, and changes that no command has run into. */
const MAX_REFRESH_GAP = 10_000;
const CHECK_INTERVAL = 1000;

type NodeEntry = [host: string | null, port: number, id?: string, otherNames?: string[]];
type SlotRange = [first: number, last: number, primary: NodeEntry, ...replicas: NodeEntry[]];

/** A node or a seed that can be asked for the slot map. */
interface Source {
  readonly announced: HostAndPort;
  readonly control: ControlConnection;
}

interface Shard {
  readonly primary: ClusterNode;
  readonly replicas: readonly ClusterNode[];
}

export interface TopologyOptions extends NodeOptions {
  seeds: readonly HostAndPort[];
  /** The map no longer gives these slots to `from`. */
  moved(from: ClusterNode, slots: number[]): void;
}

/** Which node serves which slot. */
export class Topology {
  readonly nodes = new Map<string, ClusterNode>();
  primaries: ClusterNode[] = [];
  /** The primaries and their replicas. */
  listed = new Set<ClusterNode>();
  /** Called each time that a map has been loaded. */
  onRefreshed: () => void = ignore;
  /** Undefined for a slot that nobody serves. */
  #shards = new Array<Shard | undefined>(SLOT_COUNT).fill(undefined);
  /** The replicas of each primary. */
  #replicas = new Map<ClusterNode, readonly ClusterNode[]>();
  readonly #options: TopologyOptions;
  readonly #seeds: Source[];
  /** The source of the present map. Asking it again keeps the map from flapping between the nodes' views. */
  #lastSource: Source | undefined;
  #refreshing: Promise<void> | undefined;
  #refreshedAt = Number.NEGATIVE_INFINITY;
  /** Refreshes that failed since the last that did not. */
  #failures = 0;
  #plannedRefresh: Deadline | undefined;
  #plannedCheck: Deadline | undefined;
  #isClosing = false;
  #isClosed = false;

  constructor(options: TopologyOptions) {
    this.#options = options;
    this.#seeds = options.seeds.map((announced) => ({
      announced,
      control: new ControlConnection(fixedLocator(announced), options.settings),
    }));
  }

  get isKnown(): boolean {
    return this.primaries.length > 0;
  }

  get isRefreshing(): boolean {
    return this.#refreshing !== undefined;
  }

  /** Without a slot, or a node for it, any will do: it answers, redirects, or says that the cluster is down. */
  primaryOf(slot: number): ClusterNode {
    return (slot < 0 ? undefined : this.#shards[slot])?.primary ?? this.#anyPrimary();
  }

  replicasOf(slot: number): readonly ClusterNode[] {
    return this.#shards[slot]?.replicas ?? [];
  }

  /** Made on demand: ASK can point at a node that has no slot yet. */
  node(announced: HostAndPort): ClusterNode {
    const id = formatAddress(announced);
    let node = this.nodes.get(id);
    if (node === undefined) {
      node = new ClusterNode(announced, this.#options);
      this.nodes.set(id, node);
      if (this.#isClosing) node.beginClose();
      if (this.#isClosed) node.close();
    }
    return node;
  }

  /** Takes a node's word for one slot, until the next refresh tells the rest. */
  assign(slot: number, primary: ClusterNode): void {
    const before = this.primaryOf(slot);
    this.refreshSoon();
    if (before === primary) return;
    primary.markListed();
    this.#shards[slot] = { primary, replicas: [] };
    this.#options.moved(before, [slot]);
  }

  refresh(): Promise<void> {
    this.#refreshing ??= withoutContext(() => this.#load()).finally(() => {
      this.#refreshedAt = now();
      this.#refreshing = undefined;
    });
    return this.#refreshing;
  }

  /** Whoever needs the result will see a failure through its own request. */
  refreshSoon(): void {
    if (this.#isClosed || this.#plannedRefresh !== undefined) return;
    const gap = Math.max(MIN_REFRESH_GAP, retryDelay(this.#failures));
    const wait = this.#refreshing ? gap : this.#refreshedAt + gap - now();
    const start = (): void => {
      this.#plannedRefresh = undefined;
      this.refresh().catch(ignore);
    };
    this.#plannedRefresh = new Deadline(wait, start);
  }

  /** A node that is cut off from the others still answers, with a map that never changes. */
  askAnotherNode(): void {
    this.#lastSource = undefined;
    this.refreshSoon();
  }

  /** Whether a node says that the cluster takes no commands. One that refuses the question does not. */
  async isDown(): Promise<boolean> {
    const question = (node: ClusterNode): Promise<unknown> =>
      node.control.ask(CLUSTER, ['INFO']).catch(keepReplyError);
    const info = await firstAnswer([...this.listed], question, "No node gave the cluster's state.");
    return /^cluster_state:fail/m.test(String(info));
  }

  beginClose(): void {
    this.#isClosing = true;
    for (const node of this.nodes.values()) node.beginClose();
  }

  close(): void {
    this.#isClosed = true;
    this.#plannedCheck?.clear();
    this.#plannedRefresh?.clear();
    for (const seed of this.#seeds) seed.control.close();
    for (const node of this.nodes.values()) node.close();
  }

  /**
   * The primary for commands without keys. A slow primary is kept, as a change could reorder PUBLISH
   * commands.
   */
  #anyPrimary(): ClusterNode {
    return this.primaries.find((node) => !node.control.isUnreachable) ?? (this.primaries[0] as ClusterNode);
  }

  /** Best first. Chance breaks ties, so that the clients of a cluster do not all ask one node. */
  #sources(): Source[] {
    const isInDoubt = this.primaries.some((node) => node.isTroubled);
    const candidates = new Set(
      this.primaries.flatMap((node) => (node.isTroubled && this.#replicas.get(node)) || []),
    );
    const rank = (node: ClusterNode): number => {
      if (node.isTroubled || !this.listed.has(node)) return 2;
      // A replica is the first to know of its promotion. It is only likely to be asked, as it may be cut off too.
      if (isInDoubt) return candidates.has(node) ? 0.25 : 1;
      return node === this.#lastSource ? 0 : 1;
    };
    const ranked = [...this.nodes.values()].map((node) => ({ node, order: rank(node) + Math.random() }));
    return [...ranked.sort((a, b) => a.order - b.order).map(({ node }) => node), ...this.#seeds];
  }

  async #load(): Promise<void> {
    const question = async (source: Source): Promise<[Source, SlotRange[]]> => {
      const ranges = (await source.control.ask(CLUSTER, ['SLOTS'])) as unknown as SlotRange[];
      if (ranges.length > 0) return [source, ranges];
      throw new ConnectionError(`${source.control.label} knows of no assigned slots.`);
    };
    const [source, ranges] = await firstAnswer(
      this.#sources(),
      question,
      "No node gave the cluster's slots.",
    ).catch((error: Error) => {
      this.#failures++;
      const isFirstContact = !this.isKnown && recoveryFor(error) === 'wait';
      throw isFirstContact ? new NeverConnectedError(error.message, { cause: error.cause }) : error;
    });
    if (this.#isClosed) throw new ClosedError();
    this.#lastSource = source;
    this.#failures = 0;
    this.#plannedCheck ??= new Deadline(CHECK_INTERVAL, this.#check);
    for (const seed of this.#seeds) seed.control.hangUp();
    this.#apply(ranges, source.announced.host);
    this.#leaveDeadNodes();
    this.onRefreshed();
    // Requests are waiting for a failover, and no node will announce it.
    if (this.primaries.some((node) => node.isTroubled && node.isBusy && node.isAway)) this.refreshSoon();
  }

  #apply(ranges: SlotRange[], sourceHost: string): void {
    const listed = new Set<ClusterNode>();
    const nodeOf = ([host, port, , otherNames]: NodeEntry): ClusterNode => {
      const ip = host === UNKNOWN_HOST ? (fieldOf(otherNames, 'ip') as string | undefined) : undefined;
      const node = this.node({ host: ip || host || sourceHost, port });
      node.markListed();
      listed.add(node);
      return node;
    };
    const before = this.#shards;
    const shards = new Array<Shard | undefined>(SLOT_COUNT).fill(undefined);
    this.#replicas = new Map();
    // Nodes list the ranges in different orders, and commands without keys should stay with one primary.
    for (const [first, last, primary, ...replicas] of ranges.sort((a, b) => a[0] - b[0])) {
      const shard = { primary: nodeOf(primary), replicas: replicas.map(nodeOf) };
      this.#replicas.set(shard.primary, shard.replicas);
      shards.fill(shard, first, last + 1);
    }
    this.#shards = shards;
    this.primaries = [...this.#replicas.keys()];
    this.listed = listed;

    const lost = new Map<ClusterNode, number[]>();
    for (let slot = 0; slot < SLOT_COUNT; slot++) {
      const from = before[slot]?.primary;
      if (from === undefined || from === shards[slot]?.primary) continue;
      if (!lost.get(from)?.push(slot)) lost.set(from, [slot]);
    }
    for (const [from, slots] of lost) this.#options.moved(from, slots);
  }

  /** A node that is no primary but still answers is left alone: it redirects what it was sent. */
  #leaveDeadNodes(): void {
    for (const [id, node] of this.nodes) {
      if (this.primaries.includes(node)) continue;
      if (this.listed.has(node)) {
        if (node.endpoint.isSuspect) node.abandon();
      } else if (node.isAway && (node.wasListed || !node.isBusy)) {
        this.nodes.delete(id);
        node.forget();
      }
    }
  }

  readonly #check = (): void => {
    this.#plannedCheck = new Deadline(CHECK_INTERVAL, this.#check);
    if (now() - this.#refreshedAt > MAX_REFRESH_GAP) this.refreshSoon();
    for (const node of this.nodes.values()) {
      if (node.needsChecking || !this.listed.has(node)) void node.check();
    }
  };
}
