import { digest } from '../digest';
import { now } from '../timers';

/** As many as Redis itself keeps of the scripts that came by EVAL. */
const MAX_SCRIPTS = 500;
/** Redis evicts the least recently used scripts, so a script unused for this many ms is sent in full again. */
const SCRIPT_TRUST = 1000;

/** The scripts that a server has run lately, and so is taken to know by their hashes. */
export class KnownScripts {
  readonly #bySource = new Map<string, { hash: string; ranAt: number }>();

  /** The hash to send in place of `source`; undefined when the source itself must go. */
  hashOf(source: string, time = now()): string | undefined {
    const known = this.#bySource.get(source);
    return known !== undefined && time - known.ranAt < SCRIPT_TRUST ? known.hash : undefined;
  }

  noteRun(source: string, time = now()): void {
    const known = this.#bySource.get(source);
    if (known !== undefined) {
      known.ranAt = time;
      return;
    }
    if (this.#bySource.size >= MAX_SCRIPTS) this.clear();
    this.#bySource.set(source, { hash: digest('sha1', source), ranAt: time });
  }

  clear(): void {
    this.#bySource.clear();
  }
}
