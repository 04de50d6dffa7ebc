import { type Call, PLAIN } from '../commands/command';
import { CommandRequest } from '../connection/command-request';
import {
  ask,
  askTogether,
  ignore,
  ownCall,
  ownQuery,
  ownWrite,
  type Sender,
} from '../connection/internal-commands';
import type { Argument } from '../resp/types';
import type { Router } from '../routing/router';
import { now } from '../timers';

const BLPOP = ownWrite('BLPOP');
const GET = ownQuery('GET');
const SET = ownWrite('SET');
const DEL = ownWrite('DEL');
const RPUSH = ownWrite('RPUSH');
const PEXPIRE = ownWrite('PEXPIRE');

/** Milliseconds after the last commit for which the line is taken to be moving. */
export const LINE_TTL = 200;
/** Seconds after which a waiter goes ahead regardless, as it must when a process dies in its turn. */
const MAX_WAIT = '1';
/** The baton outlives the line, or a newcomer could wait for one that has just expired. */
const BATON_TTL = '2000';
/** Milliseconds to stay out of a line whose keys the server has refused. */
const AVOIDANCE = 5000;
/** A process that wins every race would never notice a line, so it looks now and then. A prime, to fall on all keys. */
const TURNS_PER_LOOK = 31;

/** What the lines of one client share. */
export interface Lines {
  turns: number;
  /** How many more leases may wait for a baton. Were they all to, a holder could not get one to pass its own on. */
  spareLeases: number;
}

export interface LineKeys {
  /** Holds the baton that was passed last. */
  latest: string;
  /** The list that waiters block on. */
  baton: string;
}

export function lineKeys(router: Router, prefix: string, keys: readonly Argument[]): LineKeys {
  const digest = process.getBuiltinModule('node:crypto').createHash('sha1');
  for (const key of keys) digest.update(key).update('\n');
  const id = digest.digest('hex');
  return {
    latest: router.keyBeside(keys, `${prefix}pipewatch:line:`, id),
    baton: router.keyBeside(keys, `${prefix}pipewatch:baton:`, id),
  };
}

type Place = LineKeys & { name: string };

/**
 * Makes rival processes take turns at a group commit, first come first served. Left to race, most of their work
 * is thrown away and an unlucky one starves. A process joins when it loses a race, waits for a baton with BLPOP,
 * and passes it on in its commit. This only saves conflicts: WATCH alone keeps the data right.
 */
export class Line {
  readonly #router: Router;
  readonly #lines: Lines;
  readonly #prefix: string;
  readonly #guarded: readonly Argument[];
  /** Made when first needed, which for most groups is never. */
  #place: Place | undefined;
  #passes = 0;
  #passedAt = 0;
  #hasRivals = false;
  #isLooking = false;
  #avoidUntil = 0;
  /** The baton in hand. When there are two, the one that commits first survives. */
  #baton: string | undefined;

  constructor(router: Router, lines: Lines, prefix: string, guarded: readonly Argument[]) {
    this.#router = router;
    this.#lines = lines;
    this.#prefix = prefix;
    this.#guarded = guarded;
  }

  /** Whether it knows, or is about to, something that the next transaction should. */
  get isWorthKeeping(): boolean {
    return this.#hasRivals || this.#isLooking || (this.#avoidUntil > 0 && now() < this.#avoidUntil);
  }

  get holdsBaton(): boolean {
    return this.#baton !== undefined;
  }

  /** After a lost race: starts a line, or finds the one that there is. */
  async join(): Promise<void> {
    const latest = this.#findPlace()?.latest;
    if (latest === undefined) return;
    const own = this.#baton ?? this.#newBaton();
    const claim = [ownCall(SET, [latest, own, 'NX', 'PX', `${LINE_TTL}`]), ownCall(GET, [latest])];
    // On a failure the transaction goes ahead without a turn, and reports whatever is wrong with the server.
    const replies = await askTogether(this.#router, claim).catch(ignore);
    this.#hasRivals = replies !== undefined;
    this.#baton = replies?.[1] === own ? own : undefined;
    this.#passedAt = now();
  }

  /** Holds up all that follows on `lease` until it is this process's turn, so that the turn starts with its reads. */
  wait(lease: Sender): void {
    const lines = this.#lines;
    if (this.#baton !== undefined) return;
    this.#hasRivals &&= now() - this.#passedAt <= LINE_TTL;
    if (!this.#hasRivals && ++lines.turns % TURNS_PER_LOOK === 0) void this.#look();
    if (!this.#hasRivals || lines.spareLeases === 0) return;
    lines.spareLeases--;
    const place = this.#place as Place;
    const take = (passed: [key: string, baton: string] | null): void => {
      lines.spareLeases++;
      this.#baton = passed?.[1] ?? this.#newBaton();
      if (passed?.[1].startsWith(place.name)) this.#hasRivals = false;
    };
    const goAhead = (): void => {
      lines.spareLeases++;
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
      ownCall(SET, [latest, next, 'PX', `${LINE_TTL}`]),
      ownCall(DEL, [baton]),
      ownCall(RPUSH, [baton, next]),
      ownCall(PEXPIRE, [baton, BATON_TTL]),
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
    // One key at a time, as a slot that is migrating refuses a transaction on two.
    const calls = this.passing();
    for (const part of [calls.slice(0, 1), calls.slice(1)]) askTogether(this.#router, part).catch(ignore);
    this.#baton = undefined;
    this.#hasRivals = false;
  }

  /** An ACL or a migrating slot may have refused the line's keys, and with them the transaction. */
  avoid(): void {
    this.leave();
    this.#avoidUntil = now() + AVOIDANCE;
    this.#hasRivals = false;
  }

  #findPlace(): Place | undefined {
    if (now() < this.#avoidUntil || this.#guarded.length === 0) return undefined;
    this.#place ??= { ...lineKeys(this.#router, this.#prefix, this.#guarded), name: crypto.randomUUID() };
    return this.#place;
  }

  async #look(): Promise<void> {
    const place = this.#findPlace();
    if (place === undefined) return;
    this.#isLooking = true;
    const latest = await ask(this.#router, GET, [place.latest]).catch(ignore);
    this.#isLooking = false;
    if (typeof latest !== 'string' || latest.startsWith(place.name) || now() < this.#avoidUntil) return;
    this.#hasRivals = true;
    this.#passedAt = now();
  }

  #newBaton(): string {
    return `${this.#place?.name} ${++this.#passes}`;
  }
}
