import { addAbortListener, removeAbortListener } from '../../abort';
import { clearTimeout, setTimeout } from '../../timers';

/** Makes one client's contenders for a lock take turns, so that only the first of them asks the server. */
export class LockWaiters {
  /** Those who wait, in order, for each name whose turn is taken. */
  readonly #queues = new Map<string, Set<() => void>>();

  /** Gives the function that ends the turn, or undefined if `wait` ms pass or `signal` fires first. */
  async turn(name: string, wait: number, signal: AbortSignal | undefined): Promise<(() => void) | undefined> {
    const queue = this.#queues.get(name);
    if (queue === undefined) this.#queues.set(name, new Set());
    else if (wait === 0 || signal?.aborted || !(await waitIn(queue, wait, signal))) return undefined;
    let isOver = false;
    return () => {
      if (isOver) return;
      isOver = true;
      const [next] = this.#queues.get(name) as Set<() => void>;
      if (next === undefined) this.#queues.delete(name);
      else next();
    };
  }
}

function waitIn(queue: Set<() => void>, wait: number, signal: AbortSignal | undefined): Promise<boolean> {
  return new Promise((resolve) => {
    const leave = (hasTurn: boolean): void => {
      queue.delete(proceed);
      clearTimeout(timer);
      if (signal) removeAbortListener(signal, listener);
      resolve(hasTurn);
    };
    const proceed = (): void => leave(true);
    const listener = { aborted: (): void => leave(false) };
    const timer = setTimeout(listener.aborted, wait);
    if (signal) addAbortListener(signal, listener);
    queue.add(proceed);
  });
}
