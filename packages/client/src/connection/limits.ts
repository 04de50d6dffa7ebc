import type { CallSettings } from '../commands/command';
import { AbortError, TimeoutError } from '../errors';
import { now, STALL_GRACE, setImmediate, setTimeout } from '../timers';

export interface Cancellable {
  cancel(reason: Error): void;
}

/** A timer this late means that the event loop was stalled, and the server had no fair chance. */
const STALL = 20;

/** All calls with one timeout. They expire in the order they came, so one timer serves them all. */
class Deadlines {
  readonly due = new Map<Cancellable, number>();
  readonly #timeout: number;

  constructor(timeout: number) {
    this.#timeout = timeout;
    this.#wakeAt(now() + timeout);
  }

  #wakeAt(time: number): void {
    const wake = (): void => {
      const woke = now();
      // Either way the sockets are read once more before anything is called late.
      if (woke - time > STALL) setTimeout(() => this.#expire(woke), STALL_GRACE).unref();
      else setImmediate(() => this.#expire(woke));
    };
    setTimeout(wake, Math.max(1, time - now())).unref();
  }

  #expire(time: number): void {
    for (const [call, due] of this.due) {
      if (due > time) {
        this.#wakeAt(Math.max(due, now() + 1));
        return;
      }
      this.due.delete(call);
      call.cancel(new TimeoutError(`The call timed out after ${this.#timeout} ms.`));
    }
    byTimeout.delete(this.#timeout);
  }
}

/** All calls under one signal, behind one listener. */
class Abortables extends Set<Cancellable> {
  handleEvent(event: Event): void {
    const reason = new AbortError((event.target as AbortSignal).reason);
    for (const call of this) call.cancel(reason);
  }
}

const byTimeout = new Map<number, Deadlines>();
const bySignal = new WeakMap<AbortSignal, Abortables>();

function underTimeout(call: Cancellable, timeout: number): Deadlines {
  let deadlines = byTimeout.get(timeout);
  if (deadlines === undefined) {
    deadlines = new Deadlines(timeout);
    byTimeout.set(timeout, deadlines);
  }
  deadlines.due.set(call, now() + timeout);
  return deadlines;
}

function underSignal(call: Cancellable, signal: AbortSignal): Abortables {
  let calls = bySignal.get(signal);
  if (calls === undefined) {
    calls = new Abortables();
    bySignal.set(signal, calls);
  }
  if (calls.add(call).size === 1) signal.addEventListener('abort', calls);
  return calls;
}

export function hasLimits({ timeout, signal }: CallSettings): boolean {
  return timeout !== undefined || signal !== undefined;
}

/** A call that reports its outcome through replaceable callbacks. */
export interface Settling extends Cancellable {
  resolve: (result: unknown) => void;
  reject: (error: Error) => void;
}

/** Calls `observe` when the call settles, before its caller hears of it. */
export function onSettled(call: Settling, observe: (error: Error | undefined) => void): void {
  const { resolve, reject } = call;
  call.resolve = (result) => {
    observe(undefined);
    resolve(result);
  };
  call.reject = (error) => {
    observe(error);
    reject(error);
  };
}

/** Cancels the call when its timeout passes or its signal fires; at once if it already has. */
export function applyLimits(call: Settling, { timeout, signal }: CallSettings): void {
  if (signal?.aborted) {
    call.cancel(new AbortError(signal.reason));
    return;
  }
  const deadlines = timeout === undefined ? undefined : underTimeout(call, timeout);
  const abortables = signal === undefined ? undefined : underSignal(call, signal);
  onSettled(call, () => {
    deadlines?.due.delete(call);
    if (abortables?.delete(call) && abortables.size === 0) signal?.removeEventListener('abort', abortables);
  });
}
