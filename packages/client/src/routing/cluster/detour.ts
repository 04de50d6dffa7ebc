import Denque from 'denque';
import { ClosedError, type ReplyError } from '../../errors';
import { backoff, clearTimeout, nextTick, now, setTimeout } from '../../timers';
import type { Backlog, HeldRequest } from './held-request';
import type { ClusterNode } from './node';

/** Two nodes can point at each other for a moment; past this many moves, each one pauses. */
const EAGER_MOVES = 3;
/** A slot counts as migrating for this long after the last sign of it. */
const MIGRATION_MEMORY = 1000;
/** Bounds the work of one round, however long the queue. */
const MAX_PASSED_OVER = 1000;

export interface DetourContext {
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
 * Keeps the order of each key's commands while one slot changes course. It works in rounds: when all that was
 * sent has been answered, what was turned away goes again, ahead of what was issued meanwhile.
 */
export class Detour {
  readonly #slot: number;
  readonly #context: DetourContext;
  readonly #queue = new Denque<HeldRequest>();
  readonly #underWay = new Set<HeldRequest>();
  /** Came back in this round. Those that share a key are in order. */
  #returned: HeldRequest[] = [];
  readonly #returnedKeys = new Set<string>();
  /** The node that this round waits for. */
  #awaited: ClusterNode;
  /** True until the node has answered all that it was sent before the detour began. */
  #isDraining = true;
  /** Why the last round has to be followed by a pause. */
  #stall: ReplyError | undefined;
  #pauses = 0;
  #hasPaused = false;
  #isProbing = false;
  #migration: { from: ClusterNode; until: number } | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isPlanned = false;
  #isOver = false;

  constructor(slot: number, from: ClusterNode, context: DetourContext) {
    this.#slot = slot;
    this.#awaited = from;
    this.#context = context;
  }

  get hasReturned(): boolean {
    return this.#returned.length > 0;
  }

  drained(): void {
    this.#isDraining = false;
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

  refused(held: HeldRequest, refusal: ReplyError, from: ClusterNode): void {
    const { code } = refusal;
    if (code === 'ASK' || code === 'TRYAGAIN') {
      const source = from === this.#primary ? from : this.#migration?.from;
      this.#migration = source && { from: source, until: now() + MIGRATION_MEMORY };
    }
    if (code === 'MOVED' ? ++held.moves > EAGER_MOVES : code !== 'ASK') this.#stall = refusal;
    this.takeBack(held);
  }

  /**
   * `held` was answered, though earlier requests of the slot were turned away. A read is taken back, to go again
   * behind them: true is for that. A write cannot be undone, so those that it overtook keep their refusal.
   */
  overtakenBy(held: HeldRequest): boolean {
    if (!held.keys.some((key) => this.#returnedKeys.has(key))) return false;
    if (!held.request.mayHaveWritten) {
      this.takeBack(held);
      return true;
    }
    const spoilt = new Set(held.keys);
    for (const earlier of this.#returned.toReversed()) {
      if (earlier.request.blocksFor > 0 || !earlier.keys.some((key) => spoilt.has(key))) continue;
      // One that was never sent came back from a node that is gone, so nothing can have overtaken it.
      if (!earlier.request.wasSent) continue;
      if (earlier.request.refusal === undefined) for (const key of earlier.keys) spoilt.add(key);
      earlier.giveUp(this.#stall as Error);
    }
    for (const key of spoilt) this.#returnedKeys.delete(key);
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

  /** As on one server, the limits bind only once there is trouble: a burst of any size may follow a redirect. */
  #take(held: HeldRequest): boolean {
    const { backlog } = this.#context;
    backlog.add(held);
    held.onSettled = () => this.#release(held);
    const overflow =
      (this.#stall !== undefined || this.#isProbing || this.#awaited.isTroubled) &&
      backlog.overflow(this.#stall);
    if (overflow) held.request.refuse(overflow);
    return !overflow;
  }

  #release(held: HeldRequest): void {
    held.onSettled = undefined;
    this.#context.backlog.remove(held);
    if (this.#underWay.delete(held)) this.#plan();
  }

  /** Later, as the replies that are being read now belong to this round. */
  #plan(): void {
    if (this.#isPlanned) return;
    this.#isPlanned = true;
    nextTick(() => {
      this.#isPlanned = false;
      if (!this.#isOver && !this.#isDraining && this.#underWay.size === 0) this.#advance();
    });
  }

  #advance(): void {
    for (const held of this.#returned.reverse()) this.#queue.unshift(held);
    this.#returned = [];
    this.#returnedKeys.clear();
    const stall = this.#stall;
    if (stall === undefined) {
      if (this.#isProbing) this.#context.recovered();
      this.#isProbing = false;
      this.#pauses = 0;
    } else if (!this.#hasPaused && this.#pause(stall)) {
      return;
    } else if (this.#timer !== undefined && this.#hasPaused) {
      return;
    }
    clearTimeout(this.#timer);
    this.#timer = this.#stall = undefined;
    this.#hasPaused = false;
    this.#dropWhile(() => false, stall);

    const memory = this.#migration?.from === this.#primary ? this.#migration.until - now() : 0;
    this.#isProbing = stall !== undefined && stall.code !== 'TRYAGAIN' && !this.#queue.isEmpty();
    if (this.#isProbing) this.#send(this.#queue.shift() as HeldRequest);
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
    const delay = Math.min(backoff(++this.#pauses, 5, 100) * crowding, oldest.since + patience - time);
    this.#timer = setTimeout(() => this.wake(), delay);
    this.#hasPaused = true;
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
      const isFree = held.keys.every((key) => !ways.has(key) || (way !== null && ways.get(key) === way));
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
    this.#isOver = true;
    clearTimeout(this.#timer);
    this.#context.ended(this.#slot);
  }
}
