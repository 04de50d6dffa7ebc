import { UsageError } from '../../index';
import {
  type Argument,
  ask,
  type CallSettings,
  type Core,
  keysOf,
  ownQuery,
  type ReservedConnection,
  slotOf,
} from '../../internals';
import type { MethodCall } from '../calls/arguments';
import { reworded, WatchError } from '../errors';
import type { Lifecycle } from './lifecycle';

const WATCH = ownQuery('WATCH');
const UNWATCH = ownQuery('UNWATCH');
/** Milliseconds to wait for one of the connections that transactions share. */
const PATIENCE = 10_000;

/**
 * The keys that an instance watches, on a connection reserved for them and their transaction. That connection is
 * never replaced, so no EXEC can follow a WATCH that the server has forgotten.
 */
export class WatchedKeys {
  readonly #lifecycle: Lifecycle;
  readonly #settings: CallSettings;
  /** From the first WATCH on. `core` stands for the database. */
  #held: { connection: ReservedConnection; core: Core; key: Argument; closings: number } | undefined;
  #failure: Error | undefined;

  constructor(lifecycle: Lifecycle, settings: CallSettings) {
    this.#lifecycle = lifecycle;
    this.#settings = settings;
  }

  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  get firstKey(): Argument {
    return this.#held?.key ?? '';
  }

  /** The reads went over the instance's main connection, which may lead to another server once it is replaced. */
  get isLost(): boolean {
    const held = this.#held;
    return (
      held !== undefined &&
      (held.connection.failure !== undefined || held.closings !== this.#lifecycle.closings)
    );
  }

  async add(keys: Argument[]): Promise<void> {
    const lifecycle = this.#lifecycle;
    try {
      await lifecycle.afterEarlierCalls(this.#settings, keys);
      // The transaction is cancelled already, and its caller will start again.
      if (this.isLost) return;
      const { core, closings } = lifecycle;
      this.#held ??= {
        connection: await core.dispatcher.router.reserve(keys, PATIENCE),
        core,
        key: keys[0] as Argument,
        closings,
      };
      this.#checkPlace(keys);
      await ask(this.#held.connection, WATCH, keys);
    } catch (error) {
      this.#failure = reworded(error as Error);
      throw this.#failure;
    }
  }

  fail(error: Error): void {
    this.#failure = error;
  }

  /** Where to send the transaction, once the calls before it have run. Undefined if the WATCH is lost. */
  async connectionFor(calls: MethodCall[]): Promise<ReservedConnection | undefined> {
    if (this.#failure !== undefined) throw new WatchError(this.#failure);
    if (this.isLost) return undefined;
    const keys = calls.flatMap((call) => keysOf(call) ?? []);
    this.#checkPlace(keys);
    await this.#lifecycle.afterEarlierCalls(this.#settings, keys);
    return this.isLost ? undefined : this.#held?.connection;
  }

  /** `wasExecuted` says that an EXEC has cleared the keys already. */
  release(wasExecuted = false): void {
    const connection = this.#held?.connection;
    if (connection === undefined) return;
    if (wasExecuted) connection.release();
    else
      ask(connection, UNWATCH).then(
        () => connection.release(),
        (error) => connection.discard(error),
      );
  }

  #checkPlace(keys: Argument[]): void {
    const { core, isCluster } = this.#lifecycle;
    if (core !== this.#held?.core)
      throw new UsageError('Watched keys and their transaction must be in one database. Nothing was sent.');
    if (isCluster && keys.some((key) => slotOf(key) !== slotOf(this.firstKey)))
      throw new UsageError(
        'On a cluster, watched keys and their transaction must share a slot. Give them one {hash tag}.',
      );
  }
}
