import type { Command } from '../commands/command';
import type { Connection } from '../connection/connection';
import { ask } from '../connection/internal-commands';
import { Dialer, type Locator } from '../endpoint/dialer';
import type { EndpointSettings } from '../endpoint/settings';
import { ClosedError } from '../errors';
import type { Reply } from '../resp/types';

/** A connection for questions about the topology, which must not wait behind users' commands or for a reconnect. */
export class ControlConnection {
  readonly label: string;
  readonly #dialer: Dialer;
  #isUnreachable = false;
  #opening: Promise<Connection> | undefined;
  #connection: Connection | undefined;

  constructor(locator: Locator, settings: EndpointSettings, onSlow?: () => void) {
    this.label = locator.label;
    this.#dialer = new Dialer(locator, settings, { slow: onSlow });
  }

  /** The last attempt to connect failed. */
  get isUnreachable(): boolean {
    return this.#isUnreachable;
  }

  /** Unreachable, or overdue with a reply. */
  get isAway(): boolean {
    return this.#isUnreachable || this.#dialer.isSilent;
  }

  async ask(command: Command, args: string[] = []): Promise<Reply> {
    if (this.#connection === undefined || this.#connection.failure !== undefined) {
      this.#opening ??= this.dial().finally(() => {
        this.#opening = undefined;
      });
      this.#connection = await this.#opening;
    }
    return ask(this.#connection, command, args);
  }

  /** A further connection, which ends with this object. */
  async dial(): Promise<Connection> {
    try {
      const connection = await this.#dialer.dial();
      this.#isUnreachable = false;
      return connection;
    } catch (error) {
      this.#isUnreachable = true;
      throw error;
    }
  }

  /** Ends the connection for questions. The next question opens a new one. */
  hangUp(): void {
    this.#connection?.destroy(new ClosedError());
  }

  close(): void {
    this.#dialer.reset(new ClosedError());
  }
}
