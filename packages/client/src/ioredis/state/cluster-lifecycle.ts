import { type Client, ConnectionError, createCluster, UsageError } from '../../index';
import {
  type Argument,
  type CallSettings,
  type ClusterRouter,
  coreOf,
  ignore,
  nextTick,
  type Sender,
  sleep,
  slotOf,
  within,
} from '../../internals';
import { ClusterAllFailedError, closedError } from '../errors';
import { clusterOptions, urlOf } from '../native-options';
import type { ClusterOptions, RedisOptions } from '../options';
import { type Instance, Lifecycle } from './lifecycle';
import { lookUpSeeds } from './seeds';

const topologyOf = (client: Client): ClusterRouter['topology'] =>
  (coreOf(client).dispatcher.router as ClusterRouter).topology;

/**
 * `clusterRetryStrategy` applies until the cluster is ready. From then on the core follows the cluster.
 */
export class ClusterLifecycle extends Lifecycle {
  readonly isCluster = true;
  /** Runs after each time that the slots have been loaded. */
  onRefreshed: () => void = ignore;
  readonly #clusterOptions: ClusterOptions;
  readonly #givenSeeds: () => readonly RedisOptions[];
  #seeds: readonly RedisOptions[];
  #pause = new AbortController();
  #refresher: NodeJS.Timeout | undefined;

  /** `node` has the options for each node. */
  constructor(
    instance: Instance,
    givenSeeds: () => readonly RedisOptions[],
    options: ClusterOptions,
    node: RedisOptions,
  ) {
    super(instance, node);
    this.#givenSeeds = givenSeeds;
    this.#seeds = givenSeeds();
    this.#clusterOptions = options;
  }

  get topology(): ClusterRouter['topology'] {
    return topologyOf(this.client);
  }

  reconnect(): void {
    if (!this.isConnected && this.status !== 'wait') return;
    void this.closeClients(this.options.disconnectTimeout ?? 0);
    this.use(this.createClient());
    this.setStatus('close');
    this.setStatus('reconnecting');
    // Not at once, so that listeners hear of the closing while `status` still shows it.
    void sleep(0).then(() => {
      if (this.status === 'reconnecting') this.instance.connect()?.catch(ignore);
    });
  }

  refreshSlots(): Promise<void> {
    return this.#withinSlotsTimeout(this.topology.refresh());
  }

  override async afterAllCalls(settings: CallSettings): Promise<unknown> {
    await this.afterEarlierCalls(settings);
    const busy = [...this.topology.nodes.values()].filter((node) => node.endpoint.hasCallsUnderWay);
    return Promise.allSettled(busy.map((node) => this.afterEarlierCalls(settings, [], node)));
  }

  /** Blocked commands have connections of their own, and closing ends them. */
  hangUp(): void {}

  primaryOf(key: Argument): Sender {
    const { topology } = this;
    return topology.isKnown ? topology.primaryOf(slotOf(key)) : this.core.dispatcher.router;
  }

  async select(db: number): Promise<void> {
    if (db !== this.db)
      throw new UsageError(
        'A cluster cannot change its database. Give db in redisOptions, where the server has it.',
      );
  }

  protected createClient(): Client {
    const urls = this.#seeds.length > 0 ? this.#seeds.map(urlOf) : ['localhost'];
    const report = (error: Error): void => {
      if (this.isInUse(client)) nextTick(() => this.instance.emit('node error', error));
    };
    const client: Client = createCluster(urls, clusterOptions(this.#clusterOptions, this.options, report));
    topologyOf(client).onRefreshed = () => nextTick(() => this.isInUse(client) && this.onRefreshed());
    client.on('error', report);
    client.on('close', () => this.isInUse(client) && this.disconnect());
    return client;
  }

  protected open(): void {
    const isPausing = !this.#pause.signal.aborted && this.retryAttempts > 0;
    this.#pause.abort();
    if (!isPausing) this.turns.step(() => this.#findSlots(), 'connect').catch(ignore);
  }

  protected override closeClients(timeout: number): Promise<void> {
    this.#pause.abort();
    clearInterval(this.#refresher);
    return super.closeClients(timeout);
  }

  async #findSlots(): Promise<void> {
    for (let { client } = this; this.isInUse(client); ) {
      try {
        client = await this.#withSeedsLookedUp(client);
        await this.#withinSlotsTimeout(this.#makeReady(client));
        if (this.isInUse(client)) this.#found();
        return;
      } catch (error) {
        if (!this.isInUse(client)) return;
        const isOfSeeds = !(error instanceof ConnectionError);
        const failure = new ClusterAllFailedError(error as Error);
        this.reportError(failure);
        const delay = this.lost(
          this.#clusterOptions.clusterRetryStrategy,
          isOfSeeds ? (error as Error) : failure,
          () =>
            this.turns.failWaiting(
              new ConnectionError(`None of startup nodes is available. ${(error as Error).message}`, {
                cause: error,
              }),
            ),
        );
        if (delay === undefined) return;
        this.#pause = new AbortController();
        await sleep(delay, this.#pause.signal, true);
        this.#pause.abort();
        if (this.isInUse(client) && this.status === 'reconnecting') this.setStatus('connecting');
      }
    }
  }

  async #makeReady(client: Client): Promise<void> {
    await client.connect();
    if (this.#clusterOptions.enableReadyCheck && (await topologyOf(client).isDown()))
      throw new ConnectionError('The cluster reports that it is down (cluster_state:fail).');
  }

  /** `slotsRefreshTimeout` is for each node that can be asked. The core does not wait that long to ask the next. */
  #withinSlotsTimeout<Result>(asking: Promise<Result>): Promise<Result> {
    const { slotsRefreshTimeout } = this.#clusterOptions;
    if (!slotsRefreshTimeout) return asking;
    const limit = slotsRefreshTimeout * Math.max(this.#seeds.length, this.topology.listed.size);
    const late = (): Error =>
      new ConnectionError(`No node gave the slots in ${limit} ms, the time that slotsRefreshTimeout allows.`);
    return within(limit, asking, late);
  }

  #found(): void {
    const { slotsRefreshInterval } = this.#clusterOptions;
    if (slotsRefreshInterval && slotsRefreshInterval > 0)
      this.#refresher = setInterval(() => this.topology.refreshSoon(), slotsRefreshInterval).unref();
    this.connected();
  }

  /** Gives another client if the startup nodes have been changed, or their names now lead elsewhere. */
  async #withSeedsLookedUp(client: Client): Promise<Client> {
    const given = this.#givenSeeds();
    if (given.length === 0) throw new UsageError('A Cluster needs at least one startup node.');
    const seeds = await lookUpSeeds(given, this.#clusterOptions);
    if (!this.isInUse(client)) throw closedError();
    if (seeds.map(urlOf).join() === this.#seeds.map(urlOf).join()) return client;
    this.#seeds = seeds;
    this.use(this.createClient());
    void client.close({ timeout: 0 });
    return this.client;
  }
}
