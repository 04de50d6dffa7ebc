import { now } from '../timers';
import type { CommitOptions } from './options';
import type { Preamble } from './step/call';
import { encode, OP } from './step/instructions';

/** Milliseconds for which a safe policy is trusted. Asking costs the server more than a commit does. */
const TRUSTED_FOR = 1000;

/** Has some commit steps ask for the server's eviction policy, and fail if any key may be evicted. */
export class EvictionCheck {
  #trustedUntil = 0;

  isDue({ once, eviction = typeof once === 'string' ? 'refuse' : 'accept' }: CommitOptions): boolean {
    return eviction === 'refuse' && now() >= this.#trustedUntil;
  }

  /** A step with the check ran to its commands. */
  passed(): void {
    this.#trustedUntil = now() + TRUSTED_FOR;
  }
}

export function withEvictionCheck(preamble: Preamble): Preamble {
  return { ...preamble, codes: preamble.codes + encode(OP.requireNoEviction, 0) };
}
