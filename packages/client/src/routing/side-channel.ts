import type { Command } from '../commands/command';
import type { Connection } from '../connection/connection';
import { ask } from '../connection/direct';
import type { Dialer } from '../endpoint/dialer';
import type { Reply } from '../resp/types';

/** A connection for questions about the topology, which must not wait behind users' commands or for a reconnect. */
export class SideChannel {
  readonly #dialer: Dialer;
  #opening: Promise<Connection> | undefined;
  #connection: Connection | undefined;

  constructor(dialer: Dialer) {
    this.#dialer = dialer;
  }

  async ask(command: Command, args: string[]): Promise<Reply> {
    if (this.#connection === undefined || this.#connection.failure !== undefined) {
      this.#opening ??= this.#dialer.dial().finally(() => {
        this.#opening = undefined;
      });
      this.#connection = await this.#opening;
    }
    return ask(this.#connection, command, args);
  }
}
