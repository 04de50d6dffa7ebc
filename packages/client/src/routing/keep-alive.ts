import { withoutContext } from '../async-context';
import { clearInterval, MAX_DELAY, setInterval } from '../timers';

/** Keeps the process running while a client has work. The client's sockets and timers do not do that themselves. */
export class KeepAlive {
  #holds = 0;
  #timer: NodeJS.Timeout | undefined;

  hold(): void {
    if (this.#holds++ > 0) return;
    this.#timer ??= withoutContext(() => setInterval(() => {}, MAX_DELAY));
    this.#timer.ref();
  }

  release(): void {
    if (--this.#holds === 0) this.#timer?.unref();
  }

  /** Lets the process exit, whatever is still held. */
  end(): void {
    this.#holds = Number.POSITIVE_INFINITY;
    clearInterval(this.#timer);
  }
}
