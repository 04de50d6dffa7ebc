import type { Step } from './schedule';

/** A connection's next command, and how far the run has come. */
export interface Point {
  readonly connection: number;
  readonly position: number;
  readonly lastStep: Step | undefined;
  readonly lastFault: Step | undefined;
}

const placeOf = (at: Point | Step | undefined): string => (at ? `${at.connection}:${at.position}` : '');

/** The delay of a reconnect or a retry comes only in runs with the same fault. */
const keyOf = (point: Point, fault: Step | undefined): string =>
  `${placeOf(point)} ${placeOf(fault)} ${fault?.fault}`;

/** How long to wait for a command that has been so many milliseconds late. */
export const patienceFor = (delay: number): number => 2 * delay + 10;

const waitKeyOf = (point: Point): string => `${keyOf(point, point.lastFault)} ${placeOf(point.lastStep)}`;

/** The commands that have arrived late, after a timer or other I/O. It tells later runs what is worth waiting for. */
export class Delays {
  readonly #milliseconds = new Map<string, number>();
  /** Whether waiting at each point of a run has ever paid off. It cannot until the command's timer starts. */
  readonly #waits = new Map<string, boolean>();

  noteDelay(point: Point, ms: number): void {
    const key = keyOf(point, point.lastFault);
    const known = this.#milliseconds.get(key) ?? ms;
    // The waits that failed may only have been too short.
    if (ms > patienceFor(known)) this.#waits.clear();
    this.#milliseconds.set(key, Math.max(known, ms));
  }

  noteWait(point: Point, hasArrived: boolean): void {
    const key = waitKeyOf(point);
    this.#waits.set(key, hasArrived || this.#waits.get(key) === true);
  }

  /** How late the command has been, unless waiting for it here has only ever failed. */
  expectedAt(point: Point): number | undefined {
    if (this.#milliseconds.size === 0 || this.#waits.get(waitKeyOf(point)) === false) return undefined;
    return (
      this.#milliseconds.get(keyOf(point, point.lastFault)) ?? this.#milliseconds.get(keyOf(point, undefined))
    );
  }
}
