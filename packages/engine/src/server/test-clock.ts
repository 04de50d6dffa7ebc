import { type Clock, systemClock } from '../keyspace/clock';
import { orderedMap } from '../values/ordered-map';

/** The time behind expiry, TIME, stream ids, idle times, blocking timeouts and delayed replies. */
export interface EngineClock {
  /** Milliseconds since the Unix epoch. */
  now(): number;
  /** Moves time on, frozen or not. Whatever falls due has happened, in order, when this returns. */
  advance(ms: number): void;
  /** Stops time, at the given moment or else now. A moment in the past brings no expired key back. */
  freeze(at?: Date | number): void;
  /** Lets time run on from where it stands. */
  unfreeze(): void;
}

interface Timer {
  time: number;
  turn: number;
}

const LATEST_DATE = 8.64e15;

export function checkMilliseconds(value: number, what: string): number {
  if (Number.isInteger(value) && value >= 0 && value <= LATEST_DATE) return value;
  const shown = typeof value === 'string' ? JSON.stringify(value) : value;
  throw new RangeError(`${what} must be a whole number of milliseconds, 0 or more, not ${shown}.`);
}

/** Real time, time that moves only when told, or the time that a function gives. */
export type ClockMode = 'real' | 'manual' | (() => number);

/** A clock function gives no notice when its time jumps, so it is polled while a timer is set. */
const POLL_MS = 10;

/** Follows its source of time until told otherwise. */
export class TestClock implements Clock, EngineClock {
  readonly #timers = orderedMap<Timer, () => void>((a, b) => a.time - b.time || a.turn - b.turn);
  readonly #initial: number | undefined;
  readonly #source: () => number;
  #frozenAt: number | undefined;
  #offset = 0;
  #turns = 0;
  #disarm: (() => void) | undefined;

  constructor(mode: ClockMode) {
    this.#source = typeof mode === 'function' ? () => Math.floor(mode()) : systemClock.now;
    const start = checkMilliseconds(this.#source(), "The clock's time");
    this.#initial = this.#frozenAt = mode === 'manual' ? start : undefined;
  }

  now(): number {
    return this.#frozenAt ?? this.#source() + this.#offset;
  }

  microseconds(millisecond: number): number {
    return this.#frozenAt === undefined && this.#isReal ? systemClock.microseconds(millisecond) : 0;
  }

  schedule(time: number, callback: () => void): () => void {
    const timer = { time, turn: this.#turns++ };
    this.#timers.set(timer, callback);
    if (this.#timers.minKey() === timer) this.#arm();
    return () => {
      if (this.#timers.delete(timer) && this.#timers.size === 0) this.#arm();
    };
  }

  advance(ms: number): void {
    this.#travel(checkMilliseconds(this.now() + checkMilliseconds(ms, 'The step'), 'The time'));
  }

  freeze(at: Date | number = this.now()): void {
    const time = checkMilliseconds(typeof at === 'object' ? Number(at) : at, 'The time');
    this.#frozenAt = this.now();
    // What is overdue happens first, or going back would undo it.
    this.#travel(this.#frozenAt);
    this.#travel(time);
  }

  unfreeze(): void {
    this.#offset = this.now() - this.#source();
    this.#frozenAt = undefined;
    this.#arm();
  }

  reset(): void {
    this.#frozenAt = this.#initial;
    this.#offset = 0;
    this.#arm();
  }

  /** Fires the timers that are due. Those set by their callbacks wait, so that clients are served in between. */
  fireDueTimers(): void {
    const [now, turns] = [this.now(), this.#turns];
    for (
      let due = this.#timers.minKey();
      due && due.time <= now && due.turn < turns;
      due = this.#timers.minKey()
    )
      this.#fire(due);
  }

  get #isReal(): boolean {
    return this.#source === systemClock.now;
  }

  /** Moves to `target`, stopping at each timer's time to fire it, as if the wait had been real. */
  #travel(target: number): void {
    for (let next = this.#timers.minKey(); next && next.time <= target; next = this.#timers.minKey()) {
      if (next.time > this.now()) this.#set(next.time);
      this.#fire(next);
    }
    this.#set(target);
    this.#arm();
  }

  #set(time: number): void {
    if (this.#frozenAt === undefined) this.#offset = time - this.#source();
    else this.#frozenAt = time;
  }

  #fire(timer: Timer): void {
    const callback = this.#timers.get(timer);
    this.#timers.delete(timer);
    callback?.();
  }

  /** One real timer serves the earliest of all. A frozen clock needs it only for what is already due. */
  #arm(): void {
    this.#disarm?.();
    const next = this.#timers.minKey();
    const wait = (next?.time ?? Infinity) - this.now();
    if (!next || (this.#frozenAt !== undefined && wait > 0)) return;
    this.#disarm = systemClock.schedule(
      systemClock.now() + (this.#isReal ? wait : Math.min(wait, POLL_MS)),
      () => {
        this.fireDueTimers();
        this.#arm();
      },
    );
  }
}
