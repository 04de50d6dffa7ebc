import { now } from '../timers';
import { KnownScripts } from './known-scripts';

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
  /** Undefined on a connection that cannot resend after NOSCRIPT, and so never sends a hash. */
  #scripts: KnownScripts | undefined;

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
    this.#scripts = new KnownScripts();
  }

  /** After NOSCRIPT. Scripts in steady use would otherwise go on by hash, and fail until one could be resent. */
  forgetScripts(): void {
    this.#scripts?.clear();
  }

  /** For a script that is being sent: its hash, or undefined when the source itself must go. */
  hashOf(source: string): string | undefined {
    const time = now();
    const hash = this.#scripts?.hashOf(source, time);
    this.#scripts?.noteRun(source, time);
    return hash;
  }
}
