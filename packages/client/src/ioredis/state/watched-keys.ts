import { UsageError } from '../../index';
import { type Argument, ask, type Core, ownQuery, type ReservedConnection, slotOf } from '../../internals';
import { reworded, WatchError } from '../errors';

const WATCH = ownQuery('WATCH');
const UNWATCH = ownQuery('UNWATCH');
/** Milliseconds to wait for one of the connections that transactions share. */
const PATIENCE = 10_000;

/**
 * The keys that an instance watches, on a connection reserved for them and their transaction. That connection is
 * never replaced, so no EXEC can follow a WATCH that the server has forgotten.
 */
export class WatchedKeys {
  readonly core: Core;
  readonly #isCluster: boolean;
  #connection: ReservedConnection | undefined;
  #slot: number | undefined;
  #failure: Error | undefined;

  constructor(core: Core, isCluster: boolean) {
    this.core = core;
    this.#isCluster = isCluster;
  }

  /** `ready` resolves when the calls before the WATCH have run. */
  async add(keys: Argument[], core: Core, ready: Promise<void>): Promise<void> {
    try {
      await ready;
      // The transaction is cancelled already, and its caller will start again.
      if (this.#connection?.failure !== undefined) return;
      if (core !== this.core) throw new UsageError('The keys of one WATCH must be in one database.');
      this.#slot ??= slotOf(keys[0] as Argument);
      if (this.#isCluster && keys.some((key) => slotOf(key) !== this.#slot))
        throw new UsageError('On a cluster, all watched keys must be in one slot. Give them one {hash tag}.');
      this.#connection ??= await core.dispatcher.router.reserve(keys, PATIENCE);
      await ask(this.#connection, WATCH, keys);
    } catch (error) {
      this.#failure = reworded(error as Error);
      throw this.#failure;
    }
  }

  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  fail(error: Error): void {
    this.#failure = error;
  }

  /** Where to send the transaction. Undefined if the WATCH is lost, which counts as a conflict. */
  get connection(): ReservedConnection | undefined {
    if (this.#failure !== undefined) throw new WatchError(this.#failure);
    return this.#connection?.failure === undefined ? this.#connection : undefined;
  }

  /** `wasExecuted` says that an EXEC has cleared the keys already. */
  release(wasExecuted = false): void {
    const connection = this.#connection;
    if (connection === undefined) return;
    if (wasExecuted) connection.release();
    else
      ask(connection, UNWATCH).then(
        () => connection.release(),
        (error) => connection.discard(error),
      );
  }
}
