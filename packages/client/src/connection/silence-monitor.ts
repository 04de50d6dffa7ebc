import { Deadline } from '../deadline';

const LONGEST_INTERVAL = 250;

export interface Monitored {
  readonly isIdle: boolean;
  /** Called at each check while a reply is owed and nothing has come for `ms`. */
  onSilence(ms: number): void;
}

/** Measures how long a busy connection has been silent. It adds up intervals, so a stall counts as one at most. */
export class SilenceMonitor {
  readonly #connection: Monitored;
  readonly #interval: number;
  #isAlive = false;
  #silence = 0;
  #nextCheck: Deadline | undefined;

  constructor(connection: Monitored, shortestLimit: number) {
    this.#connection = connection;
    this.#interval = Math.min(LONGEST_INTERVAL, Math.ceil(shortestLimit / 4));
  }

  get silence(): number {
    return this.#isAlive ? 0 : this.#silence;
  }

  /** At any sign of life, and when the connection becomes busy. */
  restart(): void {
    this.#isAlive = true;
    this.#nextCheck ??= new Deadline(this.#interval, this.#check);
  }

  stop(): void {
    this.#nextCheck?.clear();
    this.#nextCheck = undefined;
    this.#silence = 0;
  }

  readonly #check = (): void => {
    if (this.#connection.isIdle) {
      this.stop();
      return;
    }
    this.#silence = this.#isAlive ? 0 : this.#silence + this.#interval;
    this.#isAlive = false;
    this.#nextCheck = new Deadline(this.#interval, this.#check);
    if (this.#silence > 0) this.#connection.onSilence(this.#silence);
  };
}
