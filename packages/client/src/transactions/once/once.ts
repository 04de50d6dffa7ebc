import { PipewatchError } from '../../errors';
import type { Argument } from '../../resp/types';
import type { CommitOptions } from '../options';
import { encode, OP } from '../step/instructions';
import type { Preamble } from '../step/run';

const DEFAULT_TTL = 24 * 60 * 60 * 1000;
/** Longer than a lost request can stay on its way. Also covers a process that dies before it cleans up. */
const CALL_TTL = 10 * 60 * 1000;

/** Where the ids of a transaction's slot are stored. */
export interface OnceKeys {
  /** A sorted set of ids, scored by when they lapse. It has no expiry, so no `volatile-*` policy evicts it. */
  readonly set: string;
  /** The key in which version 0.1.0 recorded a named id. */
  readonly oldKey: string | undefined;
  readonly assumesOneShard: boolean;
}

export const appliedNothing = (error: unknown): boolean =>
  error instanceof PipewatchError && error.applied === 'no';

/** One call's use of `once`: its id, and which of its sends went unanswered. */
export class Once {
  /** The caller's id; undefined for `once: true`. */
  readonly name: string | undefined;
  /** What the commit adds to the sorted set. */
  readonly member: string;
  readonly ttl: number;
  keys!: OnceKeys;
  /** The set in which this call has bound the id on a full server. */
  tentativeBinding: string | undefined;
  readonly #call = `call:${crypto.randomUUID()}`;
  #lost = 0;
  #fenced = 0;

  constructor({ once, onceTtl = DEFAULT_TTL }: CommitOptions) {
    this.name = typeof once === 'string' ? once : undefined;
    this.member = this.name === undefined ? this.#call : `id:${this.name}`;
    this.ttl = this.name === undefined ? CALL_TTL : onceTtl;
  }

  /** True while a send of this call may have committed, or may yet. */
  get isInDoubt(): boolean {
    return this.#lost > this.#fenced;
  }

  /** A send went unanswered. The next one makes sure that it cannot commit later. */
  noteLost(): void {
    this.#lost++;
  }

  /** The script ran with the latest preamble and gave an answer, which is therefore final. */
  noteAnswered(): void {
    this.#fenced = this.#lost;
  }

  /** Instructions that end the script if the id is used, and otherwise record the id with a commit. */
  forCommit(): Preamble {
    return this.#preamble(this.ttl);
  }

  /** Instructions that only ask whether the id is used. */
  forQuestion(): Preamble {
    return this.#preamble(0);
  }

  /** As `forQuestion`, after a write, as WAIT covers only what came before its own connection's last write. */
  forDurability(): Preamble {
    return fenced(this.keys.set, ['durable'], this.forQuestion());
  }

  #preamble(ttl: number): Preamble {
    const { set, oldKey } = this.keys;
    const keys = oldKey === undefined ? [set] : [set, oldKey];
    const check: Argument[] = [set, this.member, `${this.#call}:${this.#lost}`, `${ttl}`];
    if (oldKey !== undefined) check.push(oldKey);
    const preamble = { codes: encode(OP.checkOnce, check.length), args: check, keys };
    if (!this.isInDoubt) return preamble;
    const lostSends: string[] = [];
    for (let send = this.#fenced; send < this.#lost; send++) lostSends.push(`${this.#call}:${send}`);
    return fenced(set, lostSends, preamble);
  }
}

/**
 * Puts before `rest` the instruction that adds `members` to the set. A late send that finds its own member
 * there stops without committing.
 */
function fenced(set: string, members: string[], rest: Preamble): Preamble {
  const args = [set, `${CALL_TTL}`, ...members];
  return {
    codes: encode(OP.fence, args.length) + rest.codes,
    args: [...args, ...rest.args],
    keys: rest.keys,
  };
}
