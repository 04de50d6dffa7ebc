import { performance } from 'node:perf_hooks';
import timers from 'node:timers';

// Taken at load, so that fake timers in a user's tests do not stop the client.
export const { setTimeout, clearTimeout, setInterval, clearInterval, setImmediate } = timers;
export const { nextTick } = process;

/** Node fires a longer timer at once. */
export const MAX_DELAY = 2 ** 31 - 1;

/** After a stalled event loop, the time that replies get to be read before anything is called late. */
export const STALL_GRACE = 100;

/** Milliseconds on a clock that never jumps. */
export const now: () => number = performance.now.bind(performance);

/** Resolves after `ms`, or as soon as `signal` fires. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal?.addEventListener('abort', wake);
  });
}

/** Settles as `work` does, or rejects with `late()` after `ms`. */
export function within<T>(ms: number, work: Promise<T>, late: () => Error): Promise<T> {
  return new Promise((resolve, reject) => {
    let timer = setTimeout(() => {
      timer = setTimeout(() => reject(late()), STALL_GRACE);
    }, ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** A delay that doubles with each failure up to `cap`, jittered so that rivals spread out. */
export function backoff(failures: number, first: number, cap: number): number {
  return Math.min(cap, first * 2 ** (failures - 1)) * (0.25 + 0.75 * Math.random());
}
