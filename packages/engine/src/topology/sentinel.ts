import { checkOptionNames, checkWholeNumber } from '../server/options';
import type { Node } from './node';
import { type EngineGroup, type EngineNode, NODE_OPTIONS, NodeGroup, type NodeOptions } from './node-group';
import { dataNodeCommands } from './replication-commands';
import { type Monitored, sentinelCommands } from './sentinel-commands';
import { MAX_REPLICAS, Shard } from './shard';

export interface SentinelOptions extends NodeOptions {
  /** The name under which the sentinels know the primary: `mymaster` by default. */
  name?: string;
  /** 1 by default. */
  replicas?: number;
  /** 3 by default. */
  sentinels?: number;
  /** What clients must give to the sentinels' AUTH. `password` is for the primary and its replicas. */
  sentinelPassword?: string;
}

export interface SentinelFailoverOptions {
  /** By default the replica with the lowest `replica-priority`, and of those the one that is least behind. */
  to?: EngineNode;
  /** Leaves the old primary taking writes until `rejoin`, as a real one does for some seconds. */
  keepOldPrimary?: boolean;
}

export interface EngineSentinels extends EngineGroup {
  readonly name: string;
  /** The URL of each sentinel. */
  readonly urls: string[];
  readonly sentinels: EngineNode[];
  /** The servers that hold data. The first started as the primary. */
  readonly nodes: EngineNode[];
  /** The primary that the sentinels name now. */
  readonly primary: EngineNode;
  readonly replicas: EngineNode[];
  /** Promotes a replica, and gives it. The old primary, up or not, becomes its replica. */
  failover(options?: SentinelFailoverOptions): Promise<EngineNode>;
  /** Turns a primary that `keepOldPrimary` left behind into a replica. Its writes since the failover are lost. */
  rejoin(): Promise<void>;
}

const MAX_SENTINELS = 9;

/** Sentinel drops the clients of each server that it reconfigures, so that they ask it again. */
function dropClients(nodes: readonly Node[]): void {
  for (const { server } of nodes) for (const client of server.clients) client.close();
}

class SentinelSet implements Monitored {
  readonly sentinels: Node[] = [];
  /** Set once the sentinels have their ports, which come first. */
  shard!: Shard;

  constructor(readonly name: string) {}

  failOver(successor: Node, keepOldPrimary = false): void {
    const old = this.shard.primary;
    dropClients(this.shard.failOver(successor, keepOldPrimary));
    const change = [this.name, old.host, old.port, successor.host, successor.port].join(' ');
    for (const { server } of this.sentinels) server.pubsub.publish('+switch-master', change);
  }

  rejoin(): void {
    const { primary, replicas } = this.shard;
    const strays = replicas.filter((node) => !node.primary);
    dropClients(strays);
    for (const node of strays) node.follow(primary);
  }
}

/** Starts a primary, its replicas and their sentinels inside this process. They fail over only when told to. */
export async function startSentinels(options: SentinelOptions = {}): Promise<EngineSentinels> {
  checkOptionNames('startSentinels', options, [
    'name',
    'replicas',
    'sentinels',
    'sentinelPassword',
    ...NODE_OPTIONS,
  ]);
  const { name = 'mymaster', replicas = 1, sentinels = 3, sentinelPassword, ...nodeOptions } = options;
  if (typeof name !== 'string' || !/^\S+$/.test(name)) throw new TypeError('name must be one word.');
  checkWholeNumber('replicas', replicas, 0, MAX_REPLICAS);
  checkWholeNumber('sentinels', sentinels, 1, MAX_SENTINELS);
  const group = new NodeGroup(nodeOptions);
  const set = new SentinelSet(Buffer.from(name).toString('latin1'));
  const nodes: Node[] = [];
  await group.closingOnFailure(async () => {
    const own = { password: sentinelPassword, config: undefined };
    while (set.sentinels.length < sentinels)
      set.sentinels.push(await group.add('sentinel', (node) => sentinelCommands(set, node), own));
    while (nodes.length <= replicas) nodes.push(await group.add('standalone', dataNodeCommands));
  });
  const shard = new Shard(nodes);
  set.shard = shard;
  for (const node of [...set.sentinels, ...nodes]) node.engine?.thaw();

  const { controls } = group;
  return {
    ...controls,
    name,
    urls: set.sentinels.map((node) => group.faceOf(node).url),
    sentinels: set.sentinels.map(group.faceOf),
    nodes: nodes.map(group.faceOf),
    get primary() {
      return group.faceOf(shard.primary);
    },
    get replicas() {
      return shard.replicas.map(group.faceOf);
    },
    async failover(failoverOptions = {}) {
      checkOptionNames('failover', failoverOptions, ['to', 'keepOldPrimary']);
      group.checkOpen();
      const { to, keepOldPrimary } = failoverOptions;
      set.failOver(shard.successor(to && group.nodeOf(to)), keepOldPrimary);
      return group.faceOf(shard.primary);
    },
    rejoin: async () => set.rejoin(),
    async reset() {
      set.rejoin();
      await controls.reset();
    },
  };
}
