import type { Clock } from '../keyspace/clock';
import type { Args, Command } from './command';
import type { Session } from './session';

const changesAnything = (command: Command): boolean =>
  command.writes || /^s?publish$|^eval(sha)?$/.test(command.name);

/** CLIENT PAUSE. */
export class Pause {
  mode: 'write' | 'all' | undefined;
  readonly #clock: Clock;
  #until = 0;
  readonly #held = new Set<Session>();
  #cancelTimer: (() => void) | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** A pause already in force is only ever widened and lengthened. */
  start(mode: 'write' | 'all', until: number): void {
    if (this.mode !== 'all') this.mode = mode;
    this.#until = Math.max(this.#until, until);
    this.#cancelTimer?.();
    this.#cancelTimer = this.#clock.schedule(this.#until, () => this.end());
  }

  /** Keeps the request for later if the pause covers it. */
  holds(session: Session, command: Command, args: Args): boolean {
    const queued = command.name === 'exec' ? session.transaction?.queue : undefined;
    const writes = changesAnything(command) || queued?.some(([each]) => changesAnything(each));
    if (this.mode !== 'all' && !writes) return false;
    session.postponed = args;
    this.#held.add(session);
    return true;
  }

  end(): void {
    this.#cancelTimer?.();
    this.mode = undefined;
    this.#until = 0;
    for (const session of this.#held) session.peer.resume();
    this.#held.clear();
  }
}
