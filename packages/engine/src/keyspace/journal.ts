import type { ReplyError } from '../protocol/reply';

/** A command that has the same result whenever it is replayed. */
export interface Effect {
  readonly db: number;
  readonly args: readonly string[];
}

/** Receives the effects of one atomic step: a command, a transaction, a script or a round of expiry. */
export type EffectListener = (effects: Effect[]) => void;

/** Where a durable engine keeps its journal, as far as commands need to know. */
export interface Storage {
  /** Why nothing may be written just now. */
  readonly refusal: ReplyError | undefined;
  /** Fields of INFO's Persistence section. */
  info(): Record<string, string | number>;
}

/**
 * Collects what commands did. Only a primary among nodes or an engine with a folder has a journal, so
 * handlers write `journal?.state(...)`.
 */
export class Journal {
  /** Whether the running command has stated its own effects. If not, the executor records its request. */
  stated = false;
  readonly #listener: EffectListener;
  #effects: Effect[] = [];

  constructor(listener: EffectListener) {
    this.#listener = listener;
  }

  /** Records an effect in place of the running command's request. */
  state(db: { index: number }, args: readonly string[]): void {
    this.stated = true;
    this.append(db, args);
  }

  /** Records an effect besides whatever the running command does. */
  append(db: { index: number }, args: readonly string[]): void {
    this.#effects.push({ db: db.index, args });
  }

  commit(): void {
    const effects = this.#effects;
    if (effects.length === 0) return;
    this.#effects = [];
    this.#listener(effects);
  }
}
