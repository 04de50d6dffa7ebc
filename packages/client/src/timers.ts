import { performance } from 'node:perf_hooks';
import timers from 'node:timers';
import { runInThisContext } from 'node:vm';
import { addAbortListener, removeAbortListener } from './abort';

// Taken at load, so that fake timers in a user's tests do not stop the client.
export const { setTimeout, clearTimeout, setInterval, clearInterval, setImmediate } = timers;
// Jest fakes the globals of its sandbox before any module loads, so these come from outside the sandbox.
const realGlobals: typeof globalThis = runInThisContext('globalThis');
export const { nextTick } = realGlobals.process;

/** Unix milliseconds. Unlike `now`, this clock runs on while a virtual machine is suspended. */
export const wallClock: () => number = realGlobals.Date.now;

/** Milliseconds on a clock that never jumps. */
export const now: () => number = performance.now.bind(performance);

/** Node fires a longer timer at once. */
export const MAX_DELAY = 2 ** 31 - 1;

/** Resolves after `ms`, or as soon as `signal` fires. A background sleep does not keep the process alive. */
export function sleep(ms: number, signal?: AbortSignal, isBackground = false): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const listener = {
      aborted(): void {
        clearTimeout(timer);
        if (signal) removeAbortListener(signal, listener);
        resolve();
      },
    };
    const timer = setTimeout(listener.aborted, ms);
    if (isBackground) timer.unref();
    if (signal) addAbortListener(signal, listener);
  });
}
