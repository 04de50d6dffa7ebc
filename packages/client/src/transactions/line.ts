import { type Call, PLAIN } from '../commands/command';
import { CommandRequest } from '../connection/command-request';
import { askTogether, ignore, ownCall, ownWrite, type Sender } from '../connection/direct';
import type { Argument } from '../resp/types';
import type { Router } from '../routing/router';
import { now } from '../timers';

const BLPOP = ownWrite('BLPOP');

/** Milliseconds after the last commit for which the line is taken to be moving. */
export const LINE_TTL = 200;
/** Seconds after which a waiter goes ahead regardless, as it must when a process dies in its turn. */
const MAX_WAIT = '1';
/** The baton outlives the line, or a newcomer could wait for one that has just expired. */
const BATON_TTL = '2000';

/** `latest` holds the baton that was passed last, and `baton` is the list that waiters block on. */
export function lineKeys(router: Router, prefix: string, keys: readonly Argument[]) {
  const digest = process.getBuiltinModule('node:crypto').createHash('sha1');
  for (const key of keys) digest.update(key).update('\n');
  const id = digest.digest('hex');
  const named = (head: string): string => head + router.tagFor(keys, head, id) + id;
  return { latest: named(`${prefix}pipewatch:line:`), baton: named(`${prefix}pipewatch:baton:`) };
}

/**
 * Makes rival processes take turns at a group commit, first come first served. Left to race, most of their work
 * is thrown away and an unlucky one starves. A process joins when it loses a race, waits for a baton with BLPOP,
 * and passes it on in its commit. This only saves conflicts: WATCH alone keeps the data right.
 */
export class Line {
  readonly #router: Router;
  readonly #prefix: string;
  readonly #guarded: readonly Argument[];
  /** Made on the first conflict, which most groups never have. */
  #place: (ReturnType<typeof lineKeys> & { name: string }) | undefined;
  #passes = 0;
  #passedAt = 0;
  #hasRivals = false;
  #isForbidden = false;
  /** The baton in hand. When there are two, the one that commits first survives. */
  #baton: string | undefined;

  constructor(router: Router, prefix: string, guarded: readonly Argument[]) {
    this.#router = router;
    this.#prefix = prefix;
    this.#guarded = guarded;
  }

  get hasRivals(): boolean {
    return this.#hasRivals;
  }

  get holdsBaton(): boolean {
    return this.#baton !== undefined;
  }

  /** After a lost race: starts a line, or finds the one that there is. */
  async join(): Promise<void> {
    if (this.#isForbidden || this.#guarded.length === 0) return;
    this.#place ??= { ...lineKeys(this.#router, this.#prefix, this.#guarded), name: crypto.randomUUID() };
    const { latest } = this.#place;
    const own = this.#baton ?? this.#newBaton();
    const claim = [ownCall('SET', latest, own, 'NX', 'PX', `${LINE_TTL}`), ownCall('GET', latest)];
    // On a failure the transaction goes ahead without a turn, and reports whatever is wrong with the server.
    const replies = await askTogether(this.#router, claim).catch(ignore);
    this.#hasRivals = replies !== undefined;
    this.#baton = replies?.[1] === own ? own : undefined;
    this.#passedAt = now();
  }

  /** Holds up all that follows on `lease` until it is this process's turn, so that the turn starts with its reads. */
  wait(lease: Sender): void {
    const place = this.#place;
    if (place === undefined || this.#baton !== undefined) return;
    if (now() - this.#passedAt > LINE_TTL) this.#hasRivals = false;
    if (!this.#hasRivals) return;
    const take = (passed: [key: string, baton: string] | null): void => {
      this.#baton = passed?.[1] ?? this.#newBaton();
      if (passed?.[1].startsWith(place.name)) this.#hasRivals = false;
    };
    const goAhead = (): void => {
      this.#hasRivals = false;
    };
    lease.send(new CommandRequest(BLPOP, [place.baton, MAX_WAIT], PLAIN, take, goAhead));
  }

  /** The commands that pass the baton on. SET and DEL take a key of any type, so none can fail as it runs. */
  passing(): Call[] {
    if (this.#place === undefined || this.#baton === undefined) return [];
    const { latest, baton } = this.#place;
    const next = this.#newBaton();
    return [
      ownCall('SET', latest, next, 'PX', `${LINE_TTL}`),
      ownCall('DEL', baton),
      ownCall('RPUSH', baton, next),
      ownCall('PEXPIRE', baton, BATON_TTL),
    ];
  }

  /** A commit has carried `passing()`. */
  passed(): void {
    this.#baton = undefined;
    this.#passedAt = now();
  }

  /** Ends a turn that has committed nothing. Those who write nothing do not get in each other's way. */
  leave(): void {
    if (this.#baton === undefined) return;
    askTogether(this.#router, this.passing()).catch(ignore);
    this.#baton = undefined;
    this.#hasRivals = false;
  }

  /** An ACL may have refused `passing()`, and with it the commit. */
  forbid(): void {
    this.#isForbidden = true;
    this.#hasRivals = false;
    this.#baton = undefined;
  }

  #newBaton(): string {
    return `${this.#place?.name} ${++this.#passes}`;
  }
}
