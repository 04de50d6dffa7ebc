import { type Call, PLAIN } from '../../commands/command';
import { CommandRequest } from '../../connection/command-request';
import {
  ask,
  askTogether,
  ignore,
  ownCall,
  ownQuery,
  ownWrite,
  type Sender,
} from '../../connection/internal-commands';
import { digest } from '../../digest';
import type { Argument } from '../../resp/types';
import { now } from '../../timers';
import type { TransactionContext } from '../context';
import { keyBeside } from '../own-keys';
import type { SharedTurns } from '../watch/job';

const BLPOP = ownWrite('BLPOP');
const GET = ownQuery('GET');
const SET = ownWrite('SET');
const DEL = ownWrite('DEL');
const RPUSH = ownWrite('RPUSH');
const PEXPIRE = ownWrite('PEXPIRE');

/** Milliseconds after the last commit for which the queue is taken to be moving. */
export const QUEUE_TTL = 200;
/** Seconds after which a waiter goes ahead regardless, as it must when a process dies in its turn. */
const MAX_WAIT = '1';
/** The token outlives the queue, or a newcomer could wait for a token that has just expired. */
const TOKEN_TTL = '2000';
/** Milliseconds to stay out of a queue whose keys the server has refused. */
const AVOIDANCE = 5000;
/**
 * A process that wins every race would never notice a queue, so it looks once in this many commits. The
 * number is prime, so that commits which rotate over several keys do not always look at the same key.
 */
const COMMITS_PER_LOOK = 31;

export interface QueueKeys {
  /** Holds the token that was passed last. */
  last: string;
  /** The list that waiters block on, and get the token from. */
  next: string;
}

export function queueKeys(prefix: string, keys: readonly Argument[]): QueueKeys {
  const id = digest('sha1', Buffer.concat(keys.flatMap((key) => [Buffer.from(key), Buffer.from('\n')])));
  const named = (role: string): string => keyBeside(keys[0], `${prefix}pipewatch:turn:`, `${role}:${id}`);
  return { last: named('last'), next: named('next') };
}

/** The queue's keys, and the name that starts this process's tokens. */
type Membership = QueueKeys & { name: string };

/**
 * Makes rival processes take turns at a group commit, first come first served. Left to race, most of their work
 * is thrown away and an unlucky one starves. A process joins when it loses a race, waits for a token with BLPOP,
 * and passes the token on in its commit. This only saves conflicts: WATCH alone keeps the data right.
 */
export class ProcessQueue implements SharedTurns {
  readonly #context: TransactionContext;
  readonly #prefix: string;
  readonly #guarded: readonly Argument[];
  /** Made when first needed, which for most groups is never. */
  #membership: Membership | undefined;
  #tokensMade = 0;
  #passedAt = 0;
  #hasRivals = false;
  #isLooking = false;
  #avoidUntil = 0;
  /** Set during this process's turn. If two processes have a token, that of the first to commit survives. */
  #token: string | undefined;

  constructor(context: TransactionContext, prefix: string, guarded: readonly Argument[]) {
    this.#context = context;
    this.#prefix = prefix;
    this.#guarded = guarded;
  }

  /** True while this object holds queue state that the next commit on these keys can reuse. */
  get isWorthKeeping(): boolean {
    return this.#hasRivals || this.#isLooking || (this.#avoidUntil > 0 && now() < this.#avoidUntil);
  }

  /** Starts a queue, or finds the one that there is. */
  async join(): Promise<void> {
    const last = this.#findQueue()?.last;
    if (last === undefined) return;
    const own = this.#token ?? this.#newToken();
    const claim = [ownCall(SET, [last, own, 'NX', 'PX', `${QUEUE_TTL}`]), ownCall(GET, [last])];
    // On a failure the transaction goes ahead without a turn, and reports whatever is wrong with the server.
    const replies = await askTogether(this.#context.dispatcher.router, claim).catch(ignore);
    this.#hasRivals = replies !== undefined;
    this.#token = replies?.[1] === own ? own : undefined;
    this.#passedAt = now();
  }

  waitOn(connection: Sender): void {
    const context = this.#context;
    if (this.#token !== undefined) return;
    this.#hasRivals &&= now() - this.#passedAt <= QUEUE_TTL;
    if (!this.#hasRivals && ++context.unqueuedCommits % COMMITS_PER_LOOK === 0) void this.#lookForRivals();
    if (!this.#hasRivals || context.spareConnections === 0) return;
    context.spareConnections--;
    const { name, next } = this.#membership as Membership;
    const take = (passed: [key: string, token: string] | null): void => {
      context.spareConnections++;
      this.#token = passed?.[1] ?? this.#newToken();
      if (passed?.[1].startsWith(name)) this.#hasRivals = false;
    };
    const goAhead = (): void => {
      context.spareConnections++;
      this.#hasRivals = false;
    };
    connection.send(new CommandRequest(BLPOP, [next, MAX_WAIT], PLAIN, take, goAhead));
  }

  /** SET and DEL take a key of any type, so none of these commands can fail as it runs. */
  passCalls(): Call[] {
    if (this.#membership === undefined || this.#token === undefined) return [];
    const { last, next } = this.#membership;
    const token = this.#newToken();
    return [
      ownCall(SET, [last, token, 'PX', `${QUEUE_TTL}`]),
      ownCall(DEL, [next]),
      ownCall(RPUSH, [next, token]),
      ownCall(PEXPIRE, [next, TOKEN_TTL]),
    ];
  }

  passed(): void {
    this.#token = undefined;
    this.#passedAt = now();
  }

  /** Processes that write nothing do not get in each other's way, so this one stops queueing too. */
  leave(): void {
    if (this.#token === undefined) return;
    // One key at a time, as a slot that is migrating refuses a transaction on two.
    const calls = this.passCalls();
    for (const part of [calls.slice(0, 1), calls.slice(1)])
      askTogether(this.#context.dispatcher.router, part).catch(ignore);
    this.#token = undefined;
    this.#hasRivals = false;
  }

  /** An ACL or a migrating slot can refuse the queue's keys, and with them the transaction. */
  refused(): void {
    this.leave();
    this.#avoidUntil = now() + AVOIDANCE;
    this.#hasRivals = false;
  }

  #findQueue(): Membership | undefined {
    if (now() < this.#avoidUntil || this.#guarded.length === 0) return undefined;
    this.#membership ??= { ...queueKeys(this.#prefix, this.#guarded), name: crypto.randomUUID() };
    return this.#membership;
  }

  async #lookForRivals(): Promise<void> {
    const queue = this.#findQueue();
    if (queue === undefined) return;
    this.#isLooking = true;
    const last = await ask(this.#context.dispatcher.router, GET, [queue.last]).catch(ignore);
    this.#isLooking = false;
    if (typeof last !== 'string' || last.startsWith(queue.name) || now() < this.#avoidUntil) return;
    this.#hasRivals = true;
    this.#passedAt = now();
  }

  #newToken(): string {
    return `${this.#membership?.name} ${++this.#tokensMade}`;
  }
}
