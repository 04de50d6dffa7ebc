import type { Command } from '../execution/session';
import {
  createClock,
  createServerState,
  type Engine,
  type EngineOptions,
  serveWithControls,
} from '../server/engine';
import { COMMON_OPTIONS, checkWholeNumber } from '../server/options';
import { closers } from '../server/shutdown';
import type { EngineClock, TestClock } from '../server/test-clock';
import type { Topology } from '../state/topology';
import { Node } from './node';
import { tableOf } from './replication-commands';

/** The options of `startEngine`, for every node. `port` is that of the first node, and the others count up. */
export type NodeOptions = Omit<EngineOptions, 'dir' | 'appendfsync'>;

export const NODE_OPTIONS: readonly string[] = [...COMMON_OPTIONS, 'clock'];

/** One server of a cluster or of a Sentinel set-up, with the controls of an engine. */
export interface EngineNode
  extends Pick<
    Engine,
    'url' | 'port' | 'isUp' | 'faults' | 'before' | 'next' | 'stop' | 'start' | 'freeze' | 'thaw'
  > {
  readonly host: string;
  readonly role: 'primary' | 'replica' | 'sentinel';
}

/** What a cluster and a Sentinel set-up have in common. */
export interface EngineGroup extends AsyncDisposable {
  /** All nodes share it. */
  readonly clock: EngineClock;
  /** Keeps writes from reaching one replica, or else all. A failover then loses them, and ends the hold. */
  holdReplication(replica?: EngineNode): void;
  /** Lets one replica, or else all, catch up. */
  releaseReplication(replica?: EngineNode): void;
  /**
   * Starts, thaws and resets every node, and releases replication. A slot move under way is completed, and a
   * primary left by `keepOldPrimary` rejoins. Other slots and roles stay where they are.
   */
  reset(): Promise<void>;
  close(): Promise<void>;
  /** Lets the process exit while the nodes are still running. */
  unref(): void;
}

/** Starts nodes on one clock, and wraps each in its "face": the `EngineNode` that tests see. */
export class NodeGroup {
  readonly #options: NodeOptions;
  readonly #clock: TestClock;
  readonly #faces = new Map<Node, EngineNode>();
  #isClosed = false;
  #keepsProcessAlive = true;

  constructor(options: NodeOptions) {
    checkWholeNumber('The port', options.port ?? 0, 0, 65_535);
    if (options.host === '0.0.0.0' || options.host === '::')
      throw new RangeError(
        `Nodes tell clients their address, so host must be one that clients can reach, not ${options.host}.`,
      );
    this.#options = options;
    this.#clock = createClock(options.clock);
  }

  /** The node starts frozen, so that a client that knows its port gets no answer before the nodes are linked. */
  async add(
    mode: Topology['mode'],
    commandsOf: (node: Node) => Command[],
    overrides: NodeOptions = {},
  ): Promise<Node> {
    const { port = 0, redisVersion } = this.#options;
    const node = new Node(mode, (self) =>
      createServerState(this.#clock, redisVersion, tableOf(commandsOf(self))),
    );
    if (mode === 'cluster') node.server.configure({ 'cluster-enabled': 'yes' });
    const options = { ...this.#options, ...overrides, port: port && port + this.#faces.size };
    const engine = await serveWithControls(node.server, this.#clock, options);
    if (this.#isClosed) await engine.close();
    this.checkOpen();
    if (!this.#keepsProcessAlive) engine.unref();
    engine.freeze();
    node.engine = engine;
    closers.set(node.server, engine.stop);
    this.#faces.set(node, faceOf(node, engine));
    return node;
  }

  /** Runs the rest of a start, and leaves no node behind if that fails. */
  async closingOnFailure<T>(start: () => Promise<T>): Promise<T> {
    try {
      return await start();
    } catch (failure) {
      await this.controls.close();
      throw failure;
    }
  }

  checkOpen(): void {
    if (this.#isClosed) throw new Error('The engines are closed.');
  }

  readonly faceOf = (node: Node): EngineNode => this.#faces.get(node) as EngineNode;

  nodeOf(face: EngineNode): Node {
    for (const [node, each] of this.#faces) if (each === face) return node;
    throw new TypeError('Expected one of the nodes that were started together with this one.');
  }

  get controls(): EngineGroup {
    const engines = (): Engine[] => [...this.#faces.keys()].map((node) => node.engine as Engine);
    const close = async (): Promise<void> => {
      this.#isClosed = true;
      await Promise.all(engines().map((engine) => engine.close()));
    };
    return {
      clock: this.#clock,
      holdReplication: (replica) => {
        const replicas = this.#replicas(replica);
        if (replicas.length === 0)
          throw new Error('There is no replica to hold back. Start with replicas: 1.');
        for (const node of replicas) node.holdReplication();
      },
      releaseReplication: (replica) => {
        for (const node of this.#replicas(replica)) node.releaseReplication();
      },
      reset: async () => {
        await Promise.all(engines().map((engine) => engine.reset()));
        for (const node of this.#replicas()) node.releaseReplication();
      },
      close,
      unref: () => {
        this.#keepsProcessAlive = false;
        for (const engine of engines()) engine.unref();
      },
      [Symbol.asyncDispose]: close,
    };
  }

  #replicas(only?: EngineNode): Node[] {
    if (only === undefined) return [...this.#faces.keys()].filter((node) => node.primary);
    const node = this.nodeOf(only);
    if (!node.primary) throw new TypeError(`The node at ${node.address} is no replica.`);
    return [node];
  }
}

function faceOf(node: Node, engine: Engine): EngineNode {
  const { url, port, faults, before, next, stop, freeze } = engine;
  return {
    url,
    host: node.host,
    port,
    get role() {
      if (node.mode === 'sentinel') return 'sentinel';
      return node.primary ? 'replica' : 'primary';
    },
    get isUp() {
      return engine.isUp;
    },
    faults,
    before,
    next,
    stop,
    freeze,
    async start() {
      await engine.start();
      node.catchUp();
    },
    thaw() {
      engine.thaw();
      node.catchUp();
    },
  };
}
