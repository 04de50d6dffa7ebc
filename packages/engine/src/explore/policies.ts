import { systemClock } from '../keyspace/clock';
import { patienceFor } from './delays';
import { FAULT_KINDS, type FaultKind, type Move, type Schedule, type Step } from './schedule';
import type { Policy, Scheduler } from './scheduler';

/** What befalls a connection at one of its commands. A `pause` lets every other connection go first. */
export interface Change {
  readonly connection: number;
  readonly position: number;
  readonly action: 'pause' | FaultKind;
}

/**
 * A run as in probabilistic concurrency testing (PCT): of the connections that have a command held, the one
 * with the highest priority goes, until it is paused.
 */
export interface Plan {
  /** The seed of the random priorities. With 0, older connections go first. */
  readonly seed: number;
  readonly changes: readonly Change[];
  /** In place of changes: the odds of a pause before each read and each write, and of a fault at each command. */
  readonly odds?: { readonly read: number; readonly write: number; readonly fault: number };
}

export const PLAIN_PLAN: Plan = { seed: 0, changes: [] };
export const MAX_FAULTS = 2;

/** A connection that repeats a command this often, while no data changes, is waiting for another. */
const MAX_IDLE_REPEATS = 3;
const MAX_COMMANDS_IN_A_ROW = 2000;
/** How long a run may hold commands back in all, waiting for idle connections. Clients time out if it is long. */
const MAX_WAIT_MS = 1000;

/** A number from 0 up to 1 that depends only on the integers given. */
export function draw(...inputs: number[]): number {
  let hash = 0;
  for (const input of inputs) {
    hash = Math.imul(hash ^ (input + 0x9e3779b9), 0x85ebca6b);
    hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
    hash ^= hash >>> 16;
  }
  return (hash >>> 0) / 2 ** 32;
}

export class PlanPolicy implements Policy {
  readonly #plan: Plan;
  /** The priorities of paused connections, which are below all others. */
  readonly #lowered = new Map<number, number>();
  /** The pauses and waits that have been made, so that none is made twice. */
  readonly #done = new Set<string>();
  readonly #idleRepeats = new Map<string, number>();
  #pauses = 0;
  #waitedMs = 0;
  #inARow = 0;
  #stepsSeen = 0;
  #faults = 0;

  constructor(plan: Plan) {
    this.#plan = plan;
  }

  async choose(scheduler: Scheduler): Promise<Move | undefined> {
    this.#observe(scheduler.steps);
    // One extra connection is ranked, since a late command may come on a connection that is not open yet.
    const ranked = Array.from({ length: scheduler.connections + 1 }, (_, connection) => connection).sort(
      (a, b) => this.#priorityOf(b) - this.#priorityOf(a),
    );
    for (const connection of ranked) {
      const position = scheduler.positionOf(connection);
      if (scheduler.isHeld(connection)) {
        if (
          !this.#pausesAt(connection, position, scheduler.isWriteHeld(connection)) ||
          !this.#isFirst(`pause ${connection}:${position}`)
        )
          return { connection, fault: this.#faultAt(connection, position) };
        this.#pause(connection);
        return undefined;
      }
      const delay = scheduler.delayOf(connection);
      // Again after each pause: an earlier wait may have come before the connection's timer had even started.
      if (delay === undefined || !this.#isFirst(`wait ${connection}:${position}:${this.#pauses}`)) continue;
      const since = systemClock.now();
      await scheduler.waitFor(connection, Math.min(patienceFor(delay), MAX_WAIT_MS - this.#waitedMs));
      this.#waitedMs += systemClock.now() - since;
      return undefined;
    }
    return undefined;
  }

  /** Pauses a connection that would otherwise spin for ever, such as one that polls a lock. */
  #observe(steps: readonly Step[]): void {
    for (; this.#stepsSeen < steps.length; this.#stepsSeen++) {
      const { connection, changedData, shape, keys, fault } = steps[this.#stepsSeen] as Step;
      if (fault) this.#faults++;
      if (changedData) this.#idleRepeats.clear();
      const request = `${connection} ${shape} ${keys[0]}`;
      const repeats = (this.#idleRepeats.get(request) ?? 0) + 1;
      this.#idleRepeats.set(request, repeats);
      this.#inARow = steps[this.#stepsSeen - 1]?.connection === connection ? this.#inARow + 1 : 1;
      if (repeats % MAX_IDLE_REPEATS === 0 || this.#inARow % MAX_COMMANDS_IN_A_ROW === 0)
        this.#pause(connection);
    }
  }

  #priorityOf(connection: number): number {
    const { seed } = this.#plan;
    return this.#lowered.get(connection) ?? (seed === 0 ? 1 / (connection + 1) : draw(seed, connection));
  }

  #pause(connection: number): void {
    this.#lowered.set(connection, -++this.#pauses);
  }

  #isFirst(event: string): boolean {
    return !this.#done.has(event) && Boolean(this.#done.add(event));
  }

  #plannedAt(connection: number, position: number): Change['action'][] {
    return this.#plan.changes
      .filter((change) => change.connection === connection && change.position === position)
      .map(({ action }) => action);
  }

  #pausesAt(connection: number, position: number, writes: boolean): boolean {
    const { seed, odds } = this.#plan;
    if (odds) return draw(seed, connection, position, 1) < (writes ? odds.write : odds.read);
    return this.#plannedAt(connection, position).includes('pause');
  }

  #faultAt(connection: number, position: number): FaultKind | undefined {
    const { seed, odds } = this.#plan;
    if (!odds) return this.#plannedAt(connection, position).find((action) => action !== 'pause');
    if (this.#faults >= MAX_FAULTS) return undefined;
    return FAULT_KINDS[Math.floor((draw(seed, connection, position, 2) / odds.fault) * FAULT_KINDS.length)];
  }
}

/** Follows a schedule as far as it fits, and then the plain plan. */
export class ReplayPolicy implements Policy {
  readonly #schedule: Schedule;
  readonly #isExact: boolean;
  readonly #rest = new PlanPolicy(PLAIN_PLAN);
  #at = 0;
  #waitedInVainMs = 0;

  /** @param isExact The schedule is that of a real run, so each of its commands is worth a long wait. */
  constructor(schedule: Schedule, isExact: boolean) {
    this.#schedule = schedule;
    this.#isExact = isExact;
  }

  async choose(scheduler: Scheduler): Promise<Move | undefined> {
    const move = this.#schedule[this.#at];
    if (!move) return this.#rest.choose(scheduler);
    const { connection } = move;
    const delay = this.#isExact ? Infinity : scheduler.delayOf(connection);
    const since = systemClock.now();
    if (delay !== undefined)
      await scheduler.waitFor(connection, Math.min(patienceFor(delay), MAX_WAIT_MS - this.#waitedInVainMs));
    if (scheduler.isHeld(connection)) return this.#schedule[this.#at++];
    this.#waitedInVainMs += systemClock.now() - since;
    while (this.#schedule[this.#at]?.connection === connection) this.#at++;
    return undefined;
  }
}
