import { type Call, PLAIN } from '../../commands/command';
import { Barrier } from '../../connection/barrier';
import type { Request } from '../../connection/request';
import { Backlog } from '../../endpoint/backlog';
import type { EndpointSettings } from '../../endpoint/settings';
import type { ReplyError } from '../../errors';
import { recoveryFor } from '../../retry';
import { now } from '../../timers';
import type { AddressMap, HostAndPort } from '../address-map';
import { HeldRequest } from './held-request';
import type { ClusterNode, NodeEvents } from './node';
import { type Destination, destinationOf } from './redirect';
import { type RedirectContext, SlotRedirectQueue } from './slot-redirect-queue';
import { slotOfCalls } from './slots';
import { NodePipeline, type SplitRequest } from './split-request';
import { Topology } from './topology';

/** Up to this many waiting slots each try again at the full rate. */
const UNCROWDED = 200;
const MIN_WAKE_GAP = 50;

export interface SlotRouterOptions {
  seeds: readonly HostAndPort[];
  settings: EndpointSettings;
  mapAddress: AddressMap;
}

/** Gets a request for one slot to the node that will run it, however the slot moves. */
export class SlotRouter implements NodeEvents, RedirectContext {
  readonly topology: Topology;
  readonly backlog: Backlog;
  readonly patience: number;
  /** Unless a slot has a queue, all of its requests that are under way are at its primary. */
  readonly #redirectQueues = new Map<number, SlotRedirectQueue>();
  readonly #held = new WeakMap<Request, HeldRequest>();
  #wokeAt = Number.NEGATIVE_INFINITY;
  #turn = 0;
  #isClosing = false;

  constructor(options: SlotRouterOptions) {
    this.backlog = new Backlog(options.settings);
    this.patience = options.settings.reconnectWait;
    this.topology = new Topology({
      ...options,
      events: this,
      moved: (from, slots) => {
        if (from.endpoint.isBusy) this.#open(from, slots);
      },
    });
  }

  get isBusy(): boolean {
    return [...this.topology.nodes.values()].some((node) => node.isBusy);
  }

  get isClosing(): boolean {
    return this.#isClosing;
  }

  hasCallsUnderWay(slot: number): boolean {
    return this.#redirectQueues.has(slot) || this.primaryOf(slot).endpoint.hasCallsUnderWay;
  }

  get crowding(): number {
    return Math.max(1, this.#redirectQueues.size / UNCROWDED);
  }

  send(request: Request, slot: number): void {
    const queue = this.#redirectQueues.size === 0 ? undefined : this.#redirectQueues.get(slot);
    if (queue === undefined) this.topology.primaryOf(slot).forward(request);
    else queue.add(this.#hold(request));
  }

  /** Sends a pipeline as one request for each node. False if a slot is held up, so that its commands must go singly. */
  sendByNode(parts: SplitRequest, slots: readonly number[]): boolean {
    const queues = this.#redirectQueues;
    if (queues.size > 0 && slots.some((slot) => queues.has(slot))) return false;
    const { calls } = parts.whole;
    const pipelines = new Map<ClusterNode, NodePipeline>();
    for (let index = 0; index < slots.length; index++) {
      const node = this.topology.primaryOf(slots[index] as number);
      let pipeline = pipelines.get(node);
      if (pipeline === undefined) {
        pipeline = parts.nodePipeline();
        pipelines.set(node, pipeline);
      }
      pipeline.add(calls[index] as Call, index);
    }
    for (const [node, pipeline] of pipelines) node.forward(pipeline);
    return true;
  }

  /** Sends a read to a replica, if the slot has one that is well. */
  sendToReplica(request: Request, slot: number): void {
    const replicas = this.topology.replicasOf(slot);
    for (let left = replicas.length; left > 0 && !this.#redirectQueues.has(slot); left--) {
      this.#turn = (this.#turn + 1) & 0xffff;
      const replica = replicas[this.#turn % replicas.length] as ClusterNode;
      if (replica.isTroubled) continue;
      replica.read(request);
      return;
    }
    this.send(request, slot);
  }

  beginClose(): void {
    this.#isClosing = true;
    this.topology.beginClose();
    for (const queue of this.#redirectQueues.values()) queue.wake();
  }

  close(): void {
    for (const queue of this.#redirectQueues.values()) queue.close();
    this.topology.close();
  }

  answered(request: Request, from: ClusterNode): boolean {
    const error = request.replyError;
    if (error === undefined && this.#redirectQueues.size === 0) return false;
    if (request.settled || request.isTiedToConnection) return false;
    if (request instanceof NodePipeline) {
      for (const part of request.split()) if (!this.answered(part, from)) part.complete();
      return true;
    }
    const slot = slotOfCalls(request.calls);
    if (error === undefined || recoveryFor(error) !== 'redirect' || request.mayHaveWritten) {
      const queue = this.#redirectQueues.get(slot);
      return queue?.hasReturned === true && request.blocksFor === 0 && queue.overtakenBy(this.#hold(request));
    }

    // Before the map changes, as it is the old primary that has to finish answering.
    const queue = this.#redirectQueueOf(slot, this.primaryOf(slot));
    const destination = this.redirected(error, from);
    const held = this.#hold(request);
    // The slots differ where the key of an unknown command was guessed wrongly.
    const hasOwnTarget = destination !== undefined && (error.code === 'ASK' || destination.slot !== slot);
    held.redirected(error.code, hasOwnTarget ? this.topology.node(destination.address) : undefined);
    queue.refused(held, error, from);
    return true;
  }

  redirected(error: ReplyError, from: ClusterNode): Destination | undefined {
    const destination = destinationOf(error, from.announced.host);
    if (error.code === 'CLUSTERDOWN') this.topology.askAnotherNode();
    if (error.code === 'MOVED' && destination === undefined) this.topology.refreshSoon();
    if (error.code === 'MOVED' && destination !== undefined) {
      this.topology.assign(destination.slot, this.topology.node(destination.address));
    }
    return destination;
  }

  stranded(request: Request): void {
    if (request.settled) return;
    if (request instanceof NodePipeline) {
      for (const part of request.split()) this.stranded(part);
      return;
    }
    const slot = slotOfCalls(request.calls);
    const queue = this.#redirectQueues.get(slot);
    request.sendAfterAsking(false);
    if (queue === undefined) this.primaryOf(slot).forward(request);
    else queue.takeBack(this.#hold(request));
  }

  troubled(): void {
    this.topology.refreshSoon();
  }

  primaryOf(slot: number): ClusterNode {
    return this.topology.primaryOf(slot);
  }

  recovered(): void {
    if (now() - this.#wokeAt < MIN_WAKE_GAP) return;
    this.#wokeAt = now();
    for (const queue of this.#redirectQueues.values()) queue.wake();
  }

  ended(slot: number): void {
    this.#redirectQueues.delete(slot);
  }

  #hold(request: Request): HeldRequest {
    const known = this.#held.get(request);
    if (known !== undefined) return known;
    const held = new HeldRequest(request);
    this.#held.set(request, held);
    return held;
  }

  #redirectQueueOf(slot: number, from: ClusterNode): SlotRedirectQueue {
    this.#open(from, [slot]);
    return this.#redirectQueues.get(slot) as SlotRedirectQueue;
  }

  /** Holds up those of the slots that are not held up yet, until `from` has answered all that it was sent. */
  #open(from: ClusterNode, slots: number[]): void {
    const opened = slots
      .filter((slot) => !this.#redirectQueues.has(slot))
      .map((slot) => {
        const queue = new SlotRedirectQueue(slot, from, this);
        this.#redirectQueues.set(slot, queue);
        return queue;
      });
    if (opened.length === 0) return;
    const drained = (): void => {
      for (const queue of opened) queue.drained();
    };
    from.send(new Barrier([], PLAIN, drained, drained));
  }
}
