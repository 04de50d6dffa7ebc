import timers from 'node:timers';
import { runInNewContext, runInThisContext } from 'node:vm';

/** The time behind expiry, TIME, stream ids, idle times and blocking timeouts. */
export interface Clock {
  /** Whole milliseconds since the Unix epoch. */
  now(): number;
  /** The microseconds past `millisecond`, for TIME. */
  microseconds?(millisecond: number): number;
  /** Calls back once `now()` has reached `time`, never from within this call. Returns a way to cancel. */
  schedule(time: number, callback: () => void): () => void;
}

// Taken at load, so that fake timers installed by a test do not stop the server under it.
// Jest can fake Date and process before any module loads, so those come from outside the test's context.
const { now }: DateConstructor = runInNewContext('Date');
export const { setTimeout, clearTimeout, setInterval, clearInterval, setImmediate } = timers;

export const LONGEST_TIMEOUT = 2 ** 31 - 1;

const { bigint: nanoseconds } = (runInThisContext('process') as NodeJS.Process).hrtime;
let firstReading = { millisecond: 0, at: 0n };

export const systemClock: Required<Clock> = {
  now,
  // `Date.now` has no microseconds, so they are counted from the first call in each millisecond.
  microseconds(millisecond) {
    if (millisecond !== firstReading.millisecond) firstReading = { millisecond, at: nanoseconds() };
    return Math.min(999, Number((nanoseconds() - firstReading.at) / 1000n));
  },
  schedule(time, callback) {
    const arm = (): NodeJS.Timeout =>
      setTimeout(check, Math.min(Math.max(time - now(), 1), LONGEST_TIMEOUT)).unref();
    const check = (): void => {
      if (now() >= time) callback();
      else timer = arm();
    };
    let timer = arm();
    return () => clearTimeout(timer);
  },
};
