import { PLAIN } from '../../commands/command';
import { keysOf } from '../../commands/key-positions';
import { CommandRequest } from '../../connection/command-request';
import { PING } from '../../connection/direct';
import type { Request } from '../../connection/request';
import { sleep } from '../../timers';
import type { ClusterNode } from './node';

/** The pause in some slots' traffic while they change course. */
export interface Detour {
  readonly from: ClusterNode;
  /** Sent to `from` and turned away, in order. */
  refused: Request[];
  /** Taken back from `from` without an answer, in order. */
  readonly recalled: Request[];
  /** Issued since the pause began, in order. */
  readonly later: Request[];
  /** Milliseconds to pause for at least. */
  delay: number;
}

/** The PING that marks the end of what a node had been sent when a detour began. */
export class Barrier extends CommandRequest {
  constructor(passed: () => void) {
    super(PING, [], PLAIN, passed, passed);
  }
}

function keyNames(request: Request): string[] {
  return request.calls
    .flatMap((call) => keysOf(call) ?? [])
    .map((key) => Buffer.from(key).toString('latin1'));
}

const writes = (request: Request): boolean => request.calls.some((call) => call.command.access === 'write');

/**
 * Keeps the order of each key's commands through redirects. New commands for a slot that is changing course
 * wait until the old node has answered all it was sent; then those it turned away go first.
 */
export class Detours {
  readonly #bySlot = new Map<number, Detour>();
  readonly #resume: (detour: Detour) => void;
  readonly #closed = new AbortController();

  constructor(resume: (detour: Detour) => void) {
    this.#resume = resume;
  }

  get isEmpty(): boolean {
    return this.#bySlot.size === 0;
  }

  at(slot: number): Detour | undefined {
    return this.#bySlot.get(slot);
  }

  /** Pauses those of the slots that are not paused yet. */
  open(from: ClusterNode, slots: number[]): Detour {
    const detour: Detour = { from, refused: [], recalled: [], later: [], delay: 0 };
    const own = slots.filter((slot) => !this.#bySlot.has(slot));
    for (const slot of own) this.#bySlot.set(slot, detour);
    void new Promise<void>((passed) => from.endpoint.send(new Barrier(passed))).then(async () => {
      if (detour.delay > 0) await sleep(detour.delay, this.#closed.signal);
      for (const slot of own) this.#bySlot.delete(slot);
      this.#resume(detour);
    });
    return detour;
  }

  /**
   * `request` ran although earlier ones of its slot were turned away. Sending those again would put them after
   * it, so the ones where that shows keep their refusal.
   */
  overtake(detour: Detour, request: Request): void {
    if (detour.refused.length === 0) return;
    const keys = new Set(keyNames(request));
    detour.refused = detour.refused.filter((earlier) => {
      const clashes = writes(request) && keyNames(earlier).some((key) => keys.has(key));
      if (clashes) earlier.complete();
      return !clashes;
    });
  }

  close(): void {
    this.#closed.abort();
  }
}
