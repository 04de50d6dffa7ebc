import { keyId, keysOf } from '../commands/key-positions';
import type { Sender } from '../connection/internal-commands';
import type { Request } from '../connection/request';
import type { Argument } from '../resp/types';

/** Keeps calls in order behind one that needs an answer from a server before it can be sent. */
export class CallOrder {
  /** For each key, settles when the last held call on that key has been sent. */
  readonly #tails = new Map<string, Promise<void>>();
  /** The same for all keys, while `holdAll` is in force. */
  #allKeys: Promise<void> | undefined;

  get isEmpty(): boolean {
    return this.#tails.size === 0 && this.#allKeys === undefined;
  }

  /** Resolves when every held call on `keys` has been sent. Undefined if there is none. */
  after(keys: readonly Argument[]): Promise<unknown> | undefined {
    if (this.isEmpty) return undefined;
    const ahead = keys.flatMap((key) => this.#tails.get(keyId(key)) ?? []);
    if (this.#allKeys !== undefined) ahead.push(this.#allKeys);
    return ahead.length === 0 ? undefined : Promise.all(ahead);
  }

  /** Calls `send` once `ready` has settled and the earlier calls on `keys` are sent. Later calls on them wait. */
  hold(keys: readonly Argument[], ready: Promise<unknown> | undefined, send: () => void): void {
    const ahead = this.after(keys);
    if (ahead === undefined && ready === undefined) {
      send();
      return;
    }
    const ids = keys.map(keyId);
    const sent = Promise.allSettled([ahead, ready]).then(() => {
      for (const id of ids) if (this.#tails.get(id) === sent) this.#tails.delete(id);
      if (this.#allKeys === sent) this.#allKeys = undefined;
      send();
    });
    if (this.#allKeys !== undefined) this.#allKeys = sent;
    else for (const id of ids) this.#tails.set(id, sent);
  }

  /** Holds every later call until `ready` has settled, as one connection keeps order across keys too. */
  holdAll(ready: Promise<unknown>): void {
    this.#allKeys ??= Promise.resolve();
    this.hold([], ready, () => {});
  }

  send(request: Request, via: Sender): void {
    const keys = request.calls.flatMap((call) => keysOf(call) ?? []);
    this.hold(keys, undefined, () => {
      if (!request.settled) via.send(request);
    });
  }
}
