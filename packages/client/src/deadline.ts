import { type AbortListener, addAbortListener, removeAbortListener } from './abort';
import { withoutContext } from './async-context';
import { AbortError, TimeoutError } from './errors';
import { clearTimeout, MAX_DELAY, now, setImmediate, setTimeout } from './timers';

/** Milliseconds between two looks at the new deadlines. Most are cleared without ever getting a timer. */
const START_DELAY = 5;
/** Between two looks, only this many deadlines read the clock. Those of a busier client count from a look. */
const MAX_CLOCK_READS = 256;
/** A shorter deadline does not wait for a look, as the delay would distort it. */
const SHORTEST_DELAYED = 25;
/** A timer this late means that the event loop was stalled, and that replies may be waiting to be read. */
const STALL = 20;
/** The time that those replies then get. A call that was written only after a stall gets as much. */
const STALL_GRACE = 100;

/**
 * The client's one way to give up waiting. It never expires early, nor before the sockets have been read once
 * more, so a stalled event loop is not taken for a slow server. It does not keep the process alive.
 */
export class Deadline<Subject = void> {
  /** The deadlines that have no timer yet, in no order. */
  static readonly #unstarted: Deadline<unknown>[] = [];
  static #isLookPlanned = false;
  static #clockReads = 0;

  readonly #ms: number;
  #onExpired: ((subject: never, ms: number) => void) | undefined;
  readonly #subject: Subject | undefined;
  /** The position in `#unstarted`, or -1. */
  #index = -1;
  /** The time from which its `ms` count: when it was made, or else the first look after that. */
  #since: number | undefined;
  #timer: NodeJS.Timeout | undefined;

  /** `subject` is passed to `onExpired`, which spares a closure per call. With `Infinity` it never expires. */
  constructor(ms: number, onExpired: (subject: Subject, ms: number) => void, subject?: Subject) {
    this.#ms = ms;
    this.#onExpired = onExpired;
    this.#subject = subject;
    if (ms < SHORTEST_DELAYED) {
      setImmediate(() => this.#expireAt(now() + ms));
    } else if (ms !== Number.POSITIVE_INFINITY) {
      if (Deadline.#clockReads++ < MAX_CLOCK_READS) this.#since = now();
      this.#startLater();
    }
  }

  clear(): void {
    this.#onExpired = undefined;
    if (this.#index >= 0) {
      const unstarted = Deadline.#unstarted;
      const last = unstarted.pop() as Deadline<unknown>;
      if (last !== this) unstarted[this.#index] = last;
      last.#index = this.#index;
      this.#index = -1;
    } else if (this.#timer !== undefined) {
      // Node keeps a list for each duration, and frees it early only for a timer that is referenced.
      clearTimeout(this.#timer.ref());
      this.#timer = undefined;
    }
  }

  #startLater(): void {
    this.#index = Deadline.#unstarted.push(this) - 1;
    if (!Deadline.#isLookPlanned) Deadline.#planLook();
  }

  static #planLook(): void {
    Deadline.#isLookPlanned = true;
    withoutContext(() => setTimeout(Deadline.#look, START_DELAY).unref());
  }

  static #look(): void {
    Deadline.#isLookPlanned = false;
    Deadline.#clockReads = 0;
    const time = now();
    for (const deadline of Deadline.#unstarted.splice(0)) {
      const ms = deadline.#ms;
      if (deadline.#since === undefined) {
        deadline.#since = time;
        deadline.#startLater();
      } else {
        deadline.#index = -1;
        deadline.#expireAt(Math.max(deadline.#since + ms, time + Math.min(ms, STALL_GRACE)));
      }
    }
  }

  #expireAt(dueAt: number): void {
    if (this.#onExpired === undefined) return;
    const ms = Math.min(Math.max(Math.ceil(dueAt - now()), 1), MAX_DELAY);
    this.#timer = setTimeout(Deadline.#due, ms, this, dueAt).unref();
  }

  static #due(deadline: Deadline<unknown>, dueAt: number): void {
    const lateness = now() - dueAt;
    // Node's timers count whole milliseconds, and can fire up to one early.
    if (lateness < 0) deadline.#expireAt(dueAt);
    else if (lateness > STALL) deadline.#timer = setTimeout(Deadline.#expire, STALL_GRACE, deadline).unref();
    else setImmediate(Deadline.#expire, deadline);
  }

  static #expire(deadline: Deadline<unknown>): void {
    deadline.#onExpired?.(deadline.#subject as never, deadline.#ms);
  }
}

/** Settles as `work` does, or rejects with `late()` after `ms`. */
export function within<T>(ms: number, work: Promise<T>, late: () => Error): Promise<T> {
  return new Promise((resolve, reject) => {
    const deadline = new Deadline(ms, () => reject(late()));
    work.then(resolve, reject).finally(() => deadline.clear());
  });
}

/** The timeout and the abort signals that can end a call. */
export interface CallLimits {
  readonly timeout: number | undefined;
  readonly signals: readonly AbortSignal[] | undefined;
}

export interface Cancellable {
  cancel(reason: Error): void;
}

/** Clear it when the call ends, however it does. */
export interface ActiveLimit {
  clear(): void;
}

function timeOut(call: Cancellable, ms: number): void {
  call.cancel(new TimeoutError(`The call timed out after ${ms} ms.`));
}

/**
 * Milliseconds before a call that checks its own signals also gets an abort listener, which costs more than a
 * quick command does.
 */
const LISTEN_DELAY = 25;

class SignalLimit implements ActiveLimit, AbortListener {
  readonly #call: Cancellable;
  readonly #signals: readonly AbortSignal[];
  readonly #deadline: ActiveLimit | undefined;
  /** Set while the abort listeners have not been added yet. */
  #delay: ActiveLimit | undefined;

  constructor(
    call: Cancellable,
    signals: readonly AbortSignal[],
    deadline: ActiveLimit | undefined,
    isLazy: boolean,
  ) {
    this.#call = call;
    this.#signals = signals;
    this.#deadline = deadline;
    if (isLazy) this.#delay = new Deadline(LISTEN_DELAY, SignalLimit.#listen, this);
    else SignalLimit.#listen(this);
  }

  static #listen(limit: SignalLimit): void {
    limit.#delay = undefined;
    for (const signal of limit.#signals) addAbortListener(signal, limit);
    cancelIfAborted(limit.#call, limit.#signals);
  }

  aborted(signal: AbortSignal): void {
    this.#call.cancel(new AbortError(signal.reason));
  }

  clear(): void {
    this.#deadline?.clear();
    if (this.#delay !== undefined) this.#delay.clear();
    else for (const signal of this.#signals) removeAbortListener(signal, this);
  }
}

/** True if one of the signals has fired. */
export function cancelIfAborted(call: Cancellable, signals: readonly AbortSignal[]): boolean {
  for (const signal of signals) {
    if (!signal.aborted) continue;
    call.cancel(new AbortError(signal.reason));
    return true;
  }
  return false;
}

/**
 * Cancels `call` when its timeout passes or one of its signals fires; at once if one already has. A call that
 * `checksSignals` uses `cancelIfAborted` before each of its steps, and may hear of a signal a little late otherwise.
 */
export function limitCall(
  call: Cancellable,
  { timeout, signals }: CallLimits,
  checksSignals = false,
): ActiveLimit | undefined {
  if (signals !== undefined && cancelIfAborted(call, signals)) return undefined;
  const deadline = timeout === undefined ? undefined : new Deadline(timeout, timeOut, call);
  return signals === undefined ? deadline : new SignalLimit(call, signals, deadline, checksSignals);
}
