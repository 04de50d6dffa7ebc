import { type Call, PLAIN } from '../../commands/command';
import { CommandRequest } from '../../connection/command-request';
import { PING } from '../../connection/direct';
import { onSettled } from '../../connection/limits';
import type { Request } from '../../connection/request';
import type { EndpointSettings } from '../../endpoint/settings';
import type { ReplyError } from '../../errors';
import { now } from '../../timers';
import type { AddressMap, HostAndPort } from '../address-map';
import { Detour, type DetourContext } from './detour';
import { Backlog, HeldRequest } from './held-request';
import type { ClusterNode, NodeEvents } from './node';
import { type Parts, Share } from './parts';
import { type Destination, destinationOf, isRedirect } from './redirect';
import { slotOfCalls } from './slots';
import { Topology } from './topology';

/** Up to this many waiting slots each try again at the full rate. */
const UNCROWDED = 200;
const MIN_WAKE_GAP = 50;
/** A blocking call that is turned away later than this had been served until then. */
const PROMPT_REFUSAL = 500;

export interface DeliveryOptions {
  seeds: readonly HostAndPort[];
  settings: EndpointSettings;
  mapAddress: AddressMap;
}

/** Gets a request for one slot to the node that will run it, however the slot moves. */
export class Delivery implements NodeEvents, DetourContext {
  readonly topology: Topology;
  readonly backlog: Backlog;
  readonly patience: number;
  isClosing = false;
  /** Unless a slot has one, all of its requests that are under way are at its primary. */
  readonly #detours = new Map<number, Detour>();
  readonly #held = new WeakMap<Request, HeldRequest>();
  #wokeAt = Number.NEGATIVE_INFINITY;
  #turn = 0;

  constructor(options: DeliveryOptions) {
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
    return this.backlog.commands > 0 || [...this.topology.nodes.values()].some((node) => node.isBusy);
  }

  get crowding(): number {
    return Math.max(1, this.#detours.size / UNCROWDED);
  }

  send(request: Request, slot: number): void {
    const detour = this.#detours.size === 0 ? undefined : this.#detours.get(slot);
    if (detour === undefined) this.topology.primaryOf(slot).forward(request);
    else detour.add(this.#hold(request));
  }

  /** Sends a pipeline as one request for each node. False if a slot is held up, so that its commands must go singly. */
  shareOut(parts: Parts, slots: readonly number[]): boolean {
    const detours = this.#detours;
    if (detours.size > 0 && slots.some((slot) => detours.has(slot))) return false;
    const { calls } = parts.whole;
    const shares = new Map<ClusterNode, Share>();
    for (let index = 0; index < slots.length; index++) {
      const node = this.topology.primaryOf(slots[index] as number);
      let share = shares.get(node);
      if (share === undefined) {
        share = parts.share();
        shares.set(node, share);
      }
      share.add(calls[index] as Call, index);
    }
    for (const [node, share] of shares) node.forward(share);
    return true;
  }

  /** Sends a read to a replica, if the slot has one that is well. */
  sendToReplica(request: Request, slot: number): void {
    const replicas = this.topology.replicasOf(slot);
    for (let left = replicas.length; left > 0 && !this.#detours.has(slot); left--) {
      this.#turn = (this.#turn + 1) & 0xffff;
      const replica = replicas[this.#turn % replicas.length] as ClusterNode;
      if (replica.isTroubled) continue;
      replica.read(request);
      return;
    }
    this.send(request, slot);
  }

  beginClose(): void {
    this.isClosing = true;
    this.topology.beginClose();
    for (const detour of this.#detours.values()) detour.wake();
  }

  close(): void {
    for (const detour of this.#detours.values()) detour.close();
    this.topology.close();
  }

  answered(request: Request, from: ClusterNode): boolean {
    const { refusal } = request;
    if (refusal === undefined && this.#detours.size === 0) return false;
    if (request.settled) return false;
    if (request instanceof Share) {
      for (const part of request.split()) if (!this.answered(part, from)) part.complete();
      return true;
    }
    const slot = slotOfCalls(request.calls);
    if (refusal === undefined || !isRedirect(refusal) || request.mayHaveWritten) {
      const detour = this.#detours.get(slot);
      return (
        detour?.hasReturned === true && request.blocksFor === 0 && detour.overtakenBy(this.#hold(request))
      );
    }

    // Before the map changes, as it is the old primary that has to finish answering.
    const detour = this.#detourAt(slot, this.primaryOf(slot));
    const destination = this.redirected(refusal, from);
    const held = this.#hold(request);
    if (request.blocksFor > 0 && now() - held.sentAt > PROMPT_REFUSAL) held.since = now();
    held.isAsked = refusal.code === 'ASK';
    // The slots differ where the key of an unknown command was guessed wrongly.
    if (destination !== undefined && (held.isAsked || destination.slot !== slot)) {
      held.target = this.topology.node(destination.address);
    }
    detour.refused(held, refusal, from);
    return true;
  }

  redirected(refusal: ReplyError, from: ClusterNode): Destination | undefined {
    const destination = destinationOf(refusal, from.announced.host);
    if (refusal.code === 'CLUSTERDOWN') this.topology.seekSecondOpinion();
    if (refusal.code === 'MOVED' && destination !== undefined) {
      this.topology.assign(destination.slot, this.topology.node(destination.address));
    }
    return destination;
  }

  stranded(request: Request): void {
    if (request.settled) return;
    if (request instanceof Share) {
      for (const part of request.split()) this.stranded(part);
      return;
    }
    const slot = slotOfCalls(request.calls);
    const detour = this.#detours.get(slot);
    request.needsAsking = false;
    if (detour === undefined) this.primaryOf(slot).forward(request);
    else detour.takeBack(this.#hold(request));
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
    for (const detour of this.#detours.values()) detour.wake();
  }

  ended(slot: number): void {
    this.#detours.delete(slot);
  }

  #hold(request: Request): HeldRequest {
    const known = this.#held.get(request);
    if (known !== undefined) return known;
    const held = new HeldRequest(request);
    this.#held.set(request, held);
    onSettled(request, () => held.onSettled?.());
    return held;
  }

  #detourAt(slot: number, from: ClusterNode): Detour {
    this.#open(from, [slot]);
    return this.#detours.get(slot) as Detour;
  }

  /** Holds up those of the slots that are not held up yet, until `from` has answered all that it was sent. */
  #open(from: ClusterNode, slots: number[]): void {
    const opened = slots
      .filter((slot) => !this.#detours.has(slot))
      .map((slot) => {
        const detour = new Detour(slot, from, this);
        this.#detours.set(slot, detour);
        return detour;
      });
    if (opened.length === 0) return;
    const drained = (): void => {
      for (const detour of opened) detour.drained();
    };
    from.send(new CommandRequest(PING, [], PLAIN, drained, drained));
  }
}
