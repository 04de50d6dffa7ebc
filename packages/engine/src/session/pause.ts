import type { Keyspace } from '../keyspace/keyspace';
import type { Args, Command } from './command';
import type { Session } from './session';

const changesAnything = (session: Session, command: Command, args: Args): boolean =>
  command.writes ||
  (/^(?:s?publish|pfcount|eval|evalsha|fcall)$/.test(command.name) &&
    !command.declaresNoWrites?.(session, args));

/** CLIENT PAUSE. */
export class Pause {
  mode: 'write' | 'all' | undefined;
  readonly #keyspace: Keyspace;
  #until = 0;
  readonly #held = new Set<Session>();
  #cancelTimer: (() => void) | undefined;

  constructor(keyspace: Keyspace) {
    this.#keyspace = keyspace;
  }

  /** A pause already in force is only ever widened and lengthened. */
  start(mode: 'write' | 'all', until: number): void {
    if (this.mode !== 'all') this.mode = mode;
    this.#until = Math.max(this.#until, until);
    this.#cancelTimer?.();
    this.#keyspace.paused = true;
    this.#cancelTimer = this.#keyspace.clock.schedule(this.#until, () => this.end());
  }

  /** Keeps the request for later if the pause covers it. */
  holds(session: Session, command: Command, args: Args): boolean {
    const queued = command.name === 'exec' ? session.transaction?.queue : undefined;
    const writes =
      changesAnything(session, command, args) || queued?.some((each) => changesAnything(session, ...each));
    if (this.mode !== 'all' && !writes) return false;
    session.postponed = args;
    this.#held.add(session);
    return true;
  }

  end(): void {
    this.#cancelTimer?.();
    this.mode = undefined;
    this.#until = 0;
    this.#keyspace.unpause();
    for (const session of this.#held) session.peer.resume();
    this.#held.clear();
  }
}
