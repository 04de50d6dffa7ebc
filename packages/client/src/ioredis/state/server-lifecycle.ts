import { type Client, ConnectionError, createClient } from '../../index';
import {
  coreOf,
  type Endpoint,
  type InternalOptions,
  ignore,
  isLoading,
  nextTick,
  overrides,
  type Sender,
  type StandaloneRouter,
  setImmediate,
  sleep,
} from '../../internals';
import { MaxRetriesPerRequestError, reworded } from '../errors';
import { serverOptions } from '../native-options';
import { Lifecycle } from './lifecycle';

/** Between attempts while the server loads its data, and for a database that is not the selected one. */
const QUIET_PAUSE = 500;

const lacksSentinel = (error: Error): boolean => error.message.startsWith('No sentinel');
const sentinelError = ({ message }: Error): Error =>
  new ConnectionError(`All sentinels are unreachable or of no help. ${message}`);

const endpointOf = (client: Client): Endpoint =>
  (coreOf(client).dispatcher.router as StandaloneRouter).endpoint;

/**
 * For one server, or a primary behind Sentinel. Each database that is selected has a native client of its own,
 * so no reconnect or resend can take a command to the wrong database.
 */
export class ServerLifecycle extends Lifecycle {
  readonly isCluster = false;
  readonly #clients = new Map<number, Client>();
  #selected: number | undefined;
  /** Why the last attempt to connect failed. */
  #failure: Error | undefined;

  reconnect(): void {
    if (!this.isConnected) return;
    const reason = new ConnectionError('The connection was dropped on purpose, to connect again.');
    for (const client of this.#clients.values()) endpointOf(client).reset(reason);
  }

  primaryOf(): Sender {
    return this.core.dispatcher.router;
  }

  async select(db: number): Promise<void> {
    if (db === this.db) return;
    const client = this.#clients.get(db) ?? this.#add(db);
    try {
      await client.connect();
    } catch (error) {
      this.#clients.delete(db);
      void client.close({ timeout: 0 });
      throw reworded(error as Error);
    }
    this.#selected = db;
    this.use(client);
    if (this.status !== 'ready' && !this.isEnding) this.connected();
    this.instance.emit('select', db);
  }

  /** Redis gives a blocked command up when the sending side closes. Waiting would let it pop an element. */
  hangUp(reason: Error): void {
    const endpoint = endpointOf(this.client);
    setImmediate(() => endpoint.hangUp(reason));
  }

  override get db(): number {
    return this.#selected ?? super.db;
  }

  protected createClient(): Client {
    return this.#add(this.db);
  }

  protected open(): void {
    const { client } = this;
    if (client.status === 'reconnecting' || client.status === 'connecting') endpointOf(client).hurry();
    // A tick later, so that an auth() right after the constructor is in time for the handshake.
    else nextTick(() => void client.connect().catch(ignore));
  }

  protected override async closeClients(timeout: number): Promise<void> {
    const clients = new Set([this.client, ...this.#clients.values()]);
    this.#clients.clear();
    await Promise.all([...clients].map((client) => client.close({ timeout })));
  }

  #add(db: number): Client {
    const { options } = this;
    const given = serverOptions(options, (error) => this.reportError(error));
    const settings: InternalOptions[typeof overrides] = {
      ...given[overrides],
      reconnectWait: given.reconnectWait ?? Number.POSITIVE_INFINITY,
      pauseBeforeReconnect: (hurry) => this.#pause(client, hurry),
    };
    // Read for each connection, as auth() changes them.
    const credentials = (): { username?: string; password?: string } => serverOptions(options);
    const client = createClient({ credentials, ...given, db, [overrides]: settings } as InternalOptions);
    client.on('ready', () => {
      this.#failure = undefined;
      if (this.isInUse(client) && this.status !== 'ready') this.connected();
    });
    client.on('error', (error) => {
      if (!this.isInUse(client)) return;
      this.#failure = error;
      if (!isLoading(error)) this.reportError(lacksSentinel(error) ? sentinelError(error) : error);
    });
    client.on('disconnect', (error) => {
      if (options.autoResendUnfulfilledCommands) return;
      for (const request of endpointOf(client).evacuate()) request.fail(error);
    });
    client.on('close', () => this.isInUse(client) && this.disconnect());
    this.#clients.set(db, client);
    return client;
  }

  async #pause(client: Client, hurry: AbortSignal): Promise<void> {
    const { options } = this;
    const failure = this.#failure;
    if (!this.isInUse(client) || (isLoading(failure) && this.status === 'connecting'))
      return sleep(Math.min(QUIET_PAUSE, options.maxLoadingRetryTime || QUIET_PAUSE), hurry);
    const delay =
      failure && lacksSentinel(failure)
        ? this.lost(options.sentinelRetryStrategy, failure, () => this.#failWaiting(sentinelError(failure)))
        : this.lost(options.retryStrategy, failure);
    if (delay === undefined) return;
    const limit = options.maxRetriesPerRequest ?? -1;
    if (limit >= 0 && this.retryAttempts % (limit + 1) === 0)
      this.#failWaiting(new MaxRetriesPerRequestError(limit, failure));
    await sleep(delay, hurry, true);
    if (this.isInUse(client) && this.status === 'reconnecting') this.setStatus('connecting');
  }

  #failWaiting(error: Error): void {
    for (const client of this.#clients.values())
      for (const request of endpointOf(client).evacuate()) request.fail(error);
  }
}
