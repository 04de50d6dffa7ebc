import { clearTimeout, setTimeout } from '../../timers';

/** Makes one client's contenders for a lock take turns, so that only the first of them asks the server. */
export class LocalLines {
  /** Those who wait, in order, for each name whose turn is taken. */
  readonly #lines = new Map<string, Set<() => void>>();

  /** Gives the function that ends the turn, or undefined if `wait` ms pass or `signal` fires first. */
  async turn(name: string, wait: number, signal: AbortSignal | undefined): Promise<(() => void) | undefined> {
    const line = this.#lines.get(name);
    if (line === undefined) this.#lines.set(name, new Set());
    else if (wait === 0 || signal?.aborted || !(await waitIn(line, wait, signal))) return undefined;
    let isOver = false;
    return () => {
      if (isOver) return;
      isOver = true;
      const [next] = this.#lines.get(name) as Set<() => void>;
      if (next === undefined) this.#lines.delete(name);
      else next();
    };
  }
}

function waitIn(line: Set<() => void>, wait: number, signal: AbortSignal | undefined): Promise<boolean> {
  return new Promise((resolve) => {
    const leave = (hasTurn: boolean): void => {
      line.delete(proceed);
      clearTimeout(timer);
      signal?.removeEventListener('abort', giveUp);
      resolve(hasTurn);
    };
    const proceed = (): void => leave(true);
    const giveUp = (): void => leave(false);
    const timer = setTimeout(giveUp, wait);
    signal?.addEventListener('abort', giveUp);
    line.add(proceed);
  });
}
