import { clearInterval, setInterval } from '../timers';

const TICK = 250;

export interface Watched {
  readonly isIdle: boolean;
  /** Called each tick while a reply is owed and nothing has come for `ms`. */
  onSilence(ms: number): void;
}

/**
 * Measures a connection's silence with one coarse timer. It counts ticks, not time, so a stalled event
 * loop costs one tick however long it lasts.
 */
export class Watchdog {
  /** Set at any sign of life. */
  heard = false;
  readonly #watched: Watched;
  readonly #tick: number;
  #silence = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(watched: Watched, shortestLimit: number) {
    this.#watched = watched;
    this.#tick = Math.min(TICK, Math.ceil(shortestLimit / 4));
  }

  get silence(): number {
    return this.heard ? 0 : this.#silence;
  }

  /** Starts measuring from now. */
  restart(): void {
    this.heard = true;
    this.#timer ??= setInterval(() => this.#check(), this.#tick).unref();
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#silence = 0;
  }

  #check(): void {
    if (this.#watched.isIdle) {
      this.stop();
    } else if (this.heard) {
      this.heard = false;
      this.#silence = 0;
    } else {
      this.#silence += this.#tick;
      this.#watched.onSilence(this.#silence);
    }
  }
}
