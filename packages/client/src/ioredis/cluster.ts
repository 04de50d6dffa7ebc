import { UsageError } from '../index';
import { ignore, SLOT_COUNT } from '../internals';
import { Base, start } from './base';
import { withCallback } from './commander';
import { addressMapOf } from './native-options';
import {
  CLUSTER_DEFAULTS,
  type ClusterNode,
  type ClusterOptions,
  type NodeRole,
  type RedisOptions,
} from './options';
import { firstDefined, parseArguments, refuseUnsupported } from './parse-options';
import { Redis } from './redis';
import { ClusterLifecycle } from './state/cluster-lifecycle';
import { Session } from './state/session';
import type { Callback } from './types';

const SEED_DEFAULTS: RedisOptions = { host: '127.0.0.1', port: 6379 };

const keyOf = ({ announced }: { announced: { host: string; port: number } }): string =>
  `${announced.host}:${announced.port}`;

/** A client for Redis Cluster with the API of ioredis. */
export class Cluster extends Base {
  readonly isCluster: boolean = true;
  readonly options: ClusterOptions;
  /** Read before each attempt to connect, so `clusterRetryStrategy` may replace them. */
  startupNodes: readonly ClusterNode[];
  readonly #lifecycle: ClusterLifecycle;
  /** An instance for each node, which connects only if it is used. */
  readonly #nodes = new Map<string, Redis>();

  constructor(startupNodes: readonly ClusterNode[], given: ClusterOptions = {}) {
    super();
    refuseUnsupported(given);
    const options = firstDefined(given, { keyPrefix: given.redisOptions?.keyPrefix }, CLUSTER_DEFAULTS);
    const { keyPrefix, enableOfflineQueue, enableReadyCheck, showFriendlyErrorStack, pipewatch, scaleReads } =
      options;
    if (!/^(master|slave|all)$/.test(String(scaleReads)))
      throw new UsageError(`Invalid option scaleReads "${scaleReads}". Use 'master', 'slave' or 'all'.`);
    this.startupNodes = startupNodes ?? [];
    const seedsNow = (): RedisOptions[] =>
      this.startupNodes.map((node) => parseArguments([node], SEED_DEFAULTS));
    const seeds = seedsNow();
    // A login in a node's URL holds for the nodes that are found later too.
    const shared = [
      { keyPrefix, enableOfflineQueue, enableReadyCheck, showFriendlyErrorStack, pipewatch },
      { himportFieldsets: options.himportFieldsets },
      options.redisOptions,
      ...seeds,
    ];
    if (new Set([options.redisOptions, ...seeds].flatMap((each) => each?.password || [])).size > 1)
      throw new UsageError('All nodes of a cluster must have the same password. Give it in redisOptions.');
    this.options = options;
    this.#lifecycle = new ClusterLifecycle(
      this,
      seedsNow,
      options,
      parseArguments(shared, Redis.defaultOptions),
    );
    this.#lifecycle.onRefreshed = () => {
      this.#updateNodes();
      this.emit('refresh');
    };
    this.on('connect', () => this.#updateNodes()).on('end', () => this.#updateNodes());
    start(this, new Session(this.#lifecycle, scaleReads === 'master' ? 'primary' : 'replica'), options);
  }

  /** For each slot, the `host:port` of its primary and then of its replicas. */
  get slots(): string[][] {
    const { topology } = this.#lifecycle;
    const keysOf = (slot: number): string[] =>
      [topology.primaryOf(slot), ...topology.replicasOf(slot)].map(keyOf);
    return topology.isKnown ? Array.from({ length: SLOT_COUNT }, (_, slot) => keysOf(slot)) : [];
  }

  /** An instance for each node with this role. They end with the cluster. */
  nodes(role: NodeRole = 'all'): Redis[] {
    if (!/^(master|slave|all)$/.test(role))
      throw new UsageError(`Invalid role "${role}". Use 'master', 'slave' or 'all'.`);
    this.#updateNodes();
    const primaries = new Set(this.#lifecycle.topology.primaries.map(keyOf));
    const hasRole = (key: string): boolean => role === 'all' || primaries.has(key) === (role === 'master');
    return [...this.#nodes].flatMap(([key, node]) => (hasRole(key) ? [node] : []));
  }

  refreshSlotsCache(callback?: Callback<void>): void {
    const refreshed = this.#lifecycle.refreshSlots().then(() => this.#updateNodes());
    withCallback(refreshed, callback).catch(ignore);
  }

  /** A new instance with the same nodes and options, and connections of its own. */
  duplicate(startupNodes: readonly ClusterNode[] = [], override: ClusterOptions = {}): Cluster {
    return new Cluster(startupNodes.length > 0 ? startupNodes : this.startupNodes, {
      ...this.options,
      ...override,
    });
  }

  #updateNodes(): void {
    const { topology, options, isEnding } = this.#lifecycle;
    const listed = new Map(isEnding ? [] : [...topology.listed].map((node) => [keyOf(node), node]));
    for (const [key, node] of this.#nodes) {
      if (listed.has(key)) continue;
      this.#nodes.delete(key);
      node.disconnect();
      this.emit('-node', node);
    }
    for (const [key, { announced }] of listed) {
      if (this.#nodes.has(key)) continue;
      const address = addressMapOf(this.options.natMap)?.(announced) ?? announced;
      const own = {
        lazyConnect: true,
        enableOfflineQueue: true,
        readOnly: true,
        keyPrefix: this.options.redisOptions?.keyPrefix,
      };
      const node = new Redis({ ...options, ...address, ...own });
      this.#nodes.set(
        key,
        node.on('error', (error) => this.emit('node error', error, key)),
      );
      this.emit('+node', node);
    }
  }
}
