import type { Clock } from '../keyspace/clock';
import type { Client } from './client';
import type { Config } from './config';

interface Host {
  readonly config: Config;
  readonly clients: ReadonlySet<Client>;
  readonly monitors: ReadonlySet<Client>;
}

/** The `timeout` setting: closes idle clients, except those that are blocked, subscribed or monitoring. */
export class IdleTimeout {
  readonly #server: Host;
  readonly #clock: Clock;
  #cancelTimer: (() => void) | undefined;

  constructor(server: Host, clock: Clock) {
    this.#server = server;
    this.#clock = clock;
  }

  /** To be called when a client may have begun to idle. */
  watch(): void {
    if (this.#cancelTimer || this.#server.config.timeout === 0) return;
    this.#checkAt(this.#clock.now());
  }

  stop(): void {
    this.#cancelTimer?.();
    this.#cancelTimer = undefined;
  }

  #checkAt(time: number): void {
    this.#cancelTimer = this.#clock.schedule(time, () => {
      const { config, clients, monitors } = this.#server;
      this.#cancelTimer = undefined;
      let next = Infinity;
      for (const client of clients) {
        if (!client.takesRequests || client.subscriptions.size > 0 || monitors.has(client)) continue;
        const dueAt = client.lastActiveAt + config.timeout * 1000 + 1;
        if (dueAt <= this.#clock.now()) client.close();
        else next = Math.min(next, dueAt);
      }
      if (next < Infinity) this.#checkAt(next);
    });
  }
}
