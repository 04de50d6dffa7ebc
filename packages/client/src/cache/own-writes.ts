import type { Call } from '../commands/command';
import { keyId, keysOf } from '../commands/key-positions';
import type { Request } from '../connection/request';
import { now } from '../timers';
import type { Store } from './store';

/** They change keys without any report from the server, or with one that may come too late. */
const REPLACES_DATABASE = new Set(['flushall', 'flushdb', 'swapdb']);

/** A script may write keys that it did not declare. */
const isScript = ({ command }: Call): boolean => command.traits.runsScript === true;

/**
 * Lets a client read its own writes without waiting for the server to report them. A write kills the entries of
 * its keys when it is made, and again when it is answered, as it may have gone on another connection.
 */
export class OwnWrites {
  readonly #store: Store;
  readonly #onUnknown: () => void;
  /** Writes under way whose keys are not known. */
  #unknown = 0;
  #unknownEndedAt = Number.NEGATIVE_INFINITY;

  /** `onUnknown` is called when a write of unknown keys begins or ends. */
  constructor(store: Store, onUnknown: () => void) {
    this.#onUnknown = onUnknown;
    this.#store = store;
  }

  /** An entry may be served only if its connection has answered a request that was sent after this time. */
  get reportedBy(): number {
    return this.#unknown > 0 ? Number.POSITIVE_INFINITY : this.#unknownEndedAt;
  }

  note(request: Request, calls: readonly Call[]): void {
    const writes = calls.filter(({ command }) => command.access === 'write' && !command.publishes);
    if (writes.length === 0) return;
    const keys = writes.map(keysOf);
    const isUnknown = keys.some((known) => !known?.length) || writes.some(isScript);
    const replacesAll = writes.some(({ command }) => REPLACES_DATABASE.has(command.id));
    const invalidate = (change: 1 | -1): void => {
      if (replacesAll) this.#store.invalidateAll();
      for (const known of keys) for (const key of known ?? []) this.#store.invalidate(keyId(key));
      if (!isUnknown) return;
      this.#unknown += change;
      this.#unknownEndedAt = now();
      this.#onUnknown();
    };
    invalidate(1);
    if (request.settled) invalidate(-1);
    else request.observe(() => invalidate(-1));
  }
}
