import type { Keyspace } from '../keyspace/keyspace';
import type { Client } from './client';
import type { Args } from './command-spec';

/** CLIENT PAUSE. */
export class Pause {
  mode: 'write' | 'all' | undefined;
  readonly #keyspace: Keyspace;
  #until = 0;
  readonly #held = new Set<Client>();
  #cancelTimer: (() => void) | undefined;

  constructor(keyspace: Keyspace) {
    this.#keyspace = keyspace;
  }

  /** A pause already in force is only ever widened and lengthened. */
  start(mode: 'write' | 'all', until: number): void {
    if (this.mode !== 'all') this.mode = mode;
    this.#until = Math.max(this.#until, until);
    this.#cancelTimer?.();
    this.#keyspace.paused = true;
    this.#cancelTimer = this.#keyspace.clock.schedule(this.#until, () => this.end());
  }

  /** Keeps a client's request until the pause ends. */
  hold(client: Client, args: Args): void {
    client.postponed = args;
    this.#held.add(client);
  }

  end(): void {
    this.#cancelTimer?.();
    this.mode = undefined;
    this.#until = 0;
    this.#keyspace.unpause();
    for (const client of this.#held) client.peer.resume();
    this.#held.clear();
  }
}
