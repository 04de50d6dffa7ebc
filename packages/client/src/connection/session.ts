import { now } from '../timers';

/** As many as Redis itself keeps of the scripts that came by EVAL. */
const MAX_SCRIPTS = 500;
/**
 * Redis evicts the least recently used scripts, so a script unused for this many ms is sent in full again.
 */
const SCRIPT_TRUST = 1000;

/** What the server said of itself and of the connection in answer to HELLO. */
export interface Hello {
  /** The connection's id in CLIENT LIST. */
  readonly id: number | undefined;
  readonly protocol: number;
  readonly version: string;
  readonly isReplica: boolean;
}

/** What one connection knows of its state on the server. */
export class Session {
  /** When the connection began, by `now`. */
  readonly startedAt: number = now();
  #hello: Hello | undefined;
  #isMultiConfirmed = false;
  /** By source. Undefined on a connection that cannot resend after NOSCRIPT, and so never sends a hash. */
  #scripts: Map<string, { hash: string; usedAt: number }> | undefined;

  /** Undefined behind a proxy that lacks HELLO. */
  get hello(): Hello | undefined {
    return this.#hello;
  }

  /** True once MULTI is known to be allowed. After a refused MULTI, the commands would run one by one. */
  get isMultiConfirmed(): boolean {
    return this.#isMultiConfirmed;
  }

  greeted(hello: Hello): void {
    this.#hello = hello;
  }

  multiAnswered(isAllowed: boolean): void {
    this.#isMultiConfirmed = isAllowed;
  }

  allowScriptHashes(): void {
    this.#scripts = new Map();
  }

  /** The hash to send in place of `source`; undefined when the source itself must go. */
  hashOf(source: string): string | undefined {
    const scripts = this.#scripts;
    if (scripts === undefined) return undefined;
    const time = now();
    const known = scripts.get(source);
    if (known !== undefined) {
      const isRecent = time - known.usedAt < SCRIPT_TRUST;
      known.usedAt = time;
      return isRecent ? known.hash : undefined;
    }
    if (scripts.size >= MAX_SCRIPTS) scripts.clear();
    // Loaded on first use, as most programs would pay for it at start-up for nothing.
    const { createHash } = process.getBuiltinModule('node:crypto');
    scripts.set(source, { hash: createHash('sha1').update(source).digest('hex'), usedAt: time });
    return undefined;
  }
}
