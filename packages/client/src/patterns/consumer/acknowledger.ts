import { setImmediate } from '../../timers';
import type { Lifetime } from './lifetime';
import type { Membership } from './membership';

/** Sends one XACK for all that was handled in a turn of the event loop. Nobody waits for it. */
export class Acknowledger {
  readonly #member: Membership;
  readonly #lifetime: Lifetime;
  readonly #unconfirmed = new Map<string[], Promise<unknown>>();
  #ids: string[] = [];

  constructor(member: Membership, lifetime: Lifetime) {
    this.#member = member;
    this.#lifetime = lifetime;
  }

  /** How many XACKs have no answer yet. */
  get backlog(): number {
    return this.#unconfirmed.size;
  }

  /** Handled, but perhaps still pending on the server. */
  get ids(): string[] {
    return [this.#ids, ...this.#unconfirmed.keys()].flat();
  }

  add(id: string): void {
    if (this.#ids.push(id) === 1) setImmediate(this.#send);
  }

  async flush(): Promise<void> {
    this.#send();
    await Promise.all(this.#unconfirmed.values());
  }

  readonly #send = (): void => {
    const ids = this.#ids;
    if (ids.length === 0) return;
    this.#ids = [];
    const { redis, stream, group } = this.#member;
    const sending = this.#lifetime.retry(() => redis.xack(stream, group, ids));
    this.#unconfirmed.set(
      ids,
      sending.then(() => this.#unconfirmed.delete(ids)),
    );
  };
}
