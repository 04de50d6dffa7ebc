import Denque from 'denque';
import type { Backlog } from '../../endpoint/backlog';
import { ClosedError, type ReplyError } from '../../errors';
import { type Pace, retryDelay } from '../../retry';
import { clearTimeout, nextTick, now, setTimeout } from '../../timers';
import type { HeldRequest } from './held-request';
import type { ClusterNode } from './node';

/** Two nodes can point at each other for a moment; past this many moves, each one pauses. */
const EAGER_MOVES = 3;
/** A slot counts as migrating for this long after the last sign of it. */
const MIGRATION_MEMORY = 1000;
/** Bounds the work of one round, however long the queue. */
const MAX_PASSED_OVER = 1000;

const NO_ANSWER = new Error('A node of the cluster does not answer.');
const PACE: Pace = { first: 5, longest: 100 };

/**
 * - `draining`: the old node is still answering what it was sent before the first redirect.
 * - `sending`: a round is under way, or the queue is empty while the slot migrates.
 * - `paused`: the last round was turned away with nowhere to go.
 * - `probing`: after a pause, one request goes alone to find out whether the slot is served again.
 */
type State = 'draining' | 'sending' | 'paused' | 'probing' | 'closed';

export interface RedirectContext {
  readonly backlog: Backlog;
  /** Milliseconds that a request waits for a slot that takes none. */
  readonly patience: number;
  /** Stretches the pauses when many slots wait at once. */
  readonly crowding: number;
  readonly isClosing: boolean;
  primaryOf(slot: number): ClusterNode;
  /** A slot that took no requests takes them again. */
  recovered(): void;
  ended(slot: number): void;
}

/**
 * Keeps the order of each key's commands while a slot is redirected. It works in rounds: when all that was
 * sent has been answered, what was turned away goes again, ahead of what was issued meanwhile.
 */
export class SlotRedirectQueue {
  readonly #slot: number;
  readonly #context: RedirectContext;
  readonly #queue = new Denque<HeldRequest>();
  readonly #underWay = new Set<HeldRequest>();
  /** The requests that were taken back in this round. Those that share a key are in order. */
  #returned: HeldRequest[] = [];
  readonly #returnedKeys = new Set<string>();
  /** The node that this round waits for. */
  #awaited: ClusterNode;
  #state: State = 'draining';
  /** Why the last round has to be followed by a pause. */
  #stall: ReplyError | undefined;
  #pauses = 0;
  #migration: { from: ClusterNode; until: number } | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isPlanned = false;

  constructor(slot: number, from: ClusterNode, context: RedirectContext) {
    this.#slot = slot;
    this.#awaited = from;
    this.#context = context;
  }

  get hasReturned(): boolean {
    return this.#returned.length > 0;
  }

  drained(): void {
    if (this.#state === 'draining') this.#state = 'sending';
    this.#plan();
  }

  /** Takes a request that has not been sent yet. */
  add(held: HeldRequest): void {
    if (!this.#take(held)) return;
    this.#queue.push(held);
    this.#plan();
  }

  /** Takes a request back from a node. */
  takeBack(held: HeldRequest): void {
    if (!this.#underWay.delete(held) && !this.#take(held)) return;
    this.#returned.push(held);
    if (held.request.blocksFor === 0) for (const key of held.keys) this.#returnedKeys.add(key);
    this.#plan();
  }

  refused(held: HeldRequest, error: ReplyError, from: ClusterNode): void {
    const { code } = error;
    if (code === 'ASK' || code === 'TRYAGAIN') {
      const source = from === this.#primary ? from : this.#migration?.from;
      this.#migration = source && { from: source, until: now() + MIGRATION_MEMORY };
    }
    if (code === 'MOVED' ? held.moves > EAGER_MOVES : !held.isAsked || !held.target) this.#stall = error;
    this.takeBack(held);
  }

  /**
   * `held` was answered, though earlier requests of the slot were turned away. A read is taken back, to go again
   * behind them, and the result is true. A write cannot be undone, so the requests that it overtook
   * keep their error.
   */
  overtakenBy(held: HeldRequest): boolean {
    if (!held.isBarrier && !held.keys.some((key) => this.#returnedKeys.has(key))) return false;
    if (!held.request.mayHaveWritten) {
      this.takeBack(held);
      return true;
    }
    const overtakenKeys = new Set(held.keys);
    for (const earlier of this.#returned.toReversed()) {
      if (earlier.request.blocksFor > 0 || !earlier.keys.some((key) => overtakenKeys.has(key))) continue;
      // One that was never sent came back from a node that is gone, so nothing can have overtaken it.
      if (!earlier.request.wasSent) continue;
      if (earlier.request.replyError === undefined) for (const key of earlier.keys) overtakenKeys.add(key);
      earlier.giveUp(this.#stall as Error);
    }
    for (const key of overtakenKeys) this.#returnedKeys.delete(key);
    return false;
  }

  /** Cuts a pause short. */
  wake(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#plan();
  }

  close(): void {
    this.#end();
    for (const { request } of [...this.#returned, ...this.#queue.toArray()]) request.fail(new ClosedError());
  }

  get #primary(): ClusterNode {
    return this.#context.primaryOf(this.#slot);
  }

  /** False if the request did not fit, and has failed. */
  #take(held: HeldRequest): boolean {
    const isDown = this.#stall !== undefined || this.#state === 'probing' || this.#awaited.isTroubled;
    const outage = isDown ? (this.#stall ?? NO_ANSWER) : undefined;
    const full = this.#context.backlog.admit(held.request, held.bytes, outage);
    if (full === undefined) held.onSettled(() => this.#release(held));
    else held.request.reject(full);
    return full === undefined;
  }

  #release(held: HeldRequest): void {
    held.onSettled(undefined);
    this.#context.backlog.remove(held.request, held.bytes);
    if (this.#underWay.delete(held)) this.#plan();
  }

  /** Plans the next round for the next tick, as the replies that are being read now belong to this round. */
  #plan(): void {
    if (this.#isPlanned) return;
    this.#isPlanned = true;
    nextTick(() => {
      this.#isPlanned = false;
      if (this.#state !== 'closed' && this.#state !== 'draining' && this.#underWay.size === 0)
        this.#advance();
    });
  }

  #advance(): void {
    for (const held of this.#returned.reverse()) this.#queue.unshift(held);
    this.#returned = [];
    this.#returnedKeys.clear();
    const stall = this.#stall;
    if (this.#state === 'paused') {
      if (this.#timer !== undefined) return;
    } else if (stall === undefined) {
      if (this.#state === 'probing') this.#context.recovered();
      this.#pauses = 0;
    } else if (this.#pause(stall)) {
      return;
    }
    clearTimeout(this.#timer);
    this.#timer = this.#stall = undefined;
    this.#dropWhile(() => false, stall);

    const memory = this.#migration?.from === this.#primary ? this.#migration.until - now() : 0;
    const mustProbe = stall !== undefined && stall.code !== 'TRYAGAIN' && !this.#queue.isEmpty();
    this.#state = mustProbe ? 'probing' : 'sending';
    if (mustProbe) this.#send(this.#queue.shift() as HeldRequest);
    else if (memory > 0) this.#sendIndependent(memory);
    else this.#sendAll();
  }

  /** False if nothing is left to pause for. */
  #pause(stall: ReplyError): boolean {
    const { patience, crowding, isClosing } = this.#context;
    const time = now();
    if (isClosing && stall.code === 'CLUSTERDOWN') this.#dropWhile(() => true, stall);
    else this.#dropWhile((held) => time - held.since >= patience, stall);
    const oldest = this.#queue.peekFront();
    if (oldest === undefined) return false;
    clearTimeout(this.#timer);
    const delay = Math.min(retryDelay(++this.#pauses, PACE) * crowding, oldest.since + patience - time);
    this.#timer = setTimeout(() => this.wake(), delay).unref();
    this.#state = 'paused';
    return true;
  }

  #dropWhile(isOverdue: (held: HeldRequest) => boolean, cause: Error | undefined): void {
    for (let held = this.#queue.peekFront(); held; held = this.#queue.peekFront()) {
      if (!held.request.settled && !isOverdue(held)) return;
      this.#queue.shift();
      if (!held.request.settled) held.giveUp(cause as Error);
    }
  }

  /**
   * In a migrating slot one request may run while the one before it is refused. So requests that share a key
   * go in one round only if they must share their fate: that key is their only one, and they go the same way.
   */
  #sendIndependent(memory: number): void {
    const queue = this.#queue;
    if (queue.isEmpty()) this.#timer = setTimeout(() => this.wake(), memory).unref();
    const ways = new Map<string, ClusterNode | null>();
    const passedOver: HeldRequest[] = [];
    const ready: HeldRequest[] = [];
    while (!queue.isEmpty() && passedOver.length < MAX_PASSED_OVER) {
      const held = queue.shift() as HeldRequest;
      if (held.request.settled) continue;
      const way = held.keys.length === 1 ? (held.target ?? this.#primary) : null;
      const isFree = held.isBarrier
        ? ready.every(({ isBarrier }) => isBarrier) && passedOver.length === 0
        : held.keys.every((key) => !ways.has(key) || (way !== null && ways.get(key) === way));
      for (const key of held.keys) ways.set(key, isFree ? way : null);
      (isFree ? ready : passedOver).push(held);
    }
    for (const held of passedOver.reverse()) queue.unshift(held);
    for (const held of ready) this.#send(held);
  }

  #send(held: HeldRequest): void {
    this.#awaited = held.target ?? this.#primary;
    // A blocking call has a connection to itself, and so no place in the order.
    if (held.request.blocksFor > 0) {
      this.#release(held);
      this.#plan();
    } else {
      this.#underWay.add(held);
    }
    held.sendTo(this.#awaited);
  }

  #sendAll(): void {
    this.#end();
    for (const held of this.#queue.toArray()) {
      if (held.request.settled) continue;
      this.#release(held);
      held.sendTo((held.isAsked ? undefined : held.target) ?? this.#primary);
    }
  }

  #end(): void {
    this.#state = 'closed';
    clearTimeout(this.#timer);
    this.#context.ended(this.#slot);
  }
}
