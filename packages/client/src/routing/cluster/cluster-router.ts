import type { Call } from '../../commands/command';
import { CommandRequest } from '../../connection/command-request';
import type { Sender } from '../../connection/direct';
import { MultiRequest } from '../../connection/multi-request';
import type { PipelineRequest } from '../../connection/pipeline-request';
import type { Request } from '../../connection/request';
import type { Endpoint } from '../../endpoint/endpoint';
import type { Lease } from '../../endpoint/lease';
import { ClosedError, ConnectionError, UsageError } from '../../errors';
import { slotOf } from '../../key-slot';
import type { Argument } from '../../resp/types';
import type { Router } from '../router';
import { ClusterLease } from './cluster-lease';
import { Delivery, type DeliveryOptions } from './delivery';
import { broadcastOf, refusalInBlock, refusalOf } from './fan-out';
import { Parts } from './parts';
import { destinationOf } from './redirect';
import { copiesOf, partsBySlot } from './scatter';
import { ANY_SLOT, crossSlot, MANY_SLOTS, slotOfCall, slotOfCalls, slotOfKeys, tagBetween } from './slots';
import type { Topology } from './topology';

/** Their cursors mean something only to the server that gave them. */
const CURSOR_COMMANDS = new Set(['hscan', 'sscan', 'zscan']);

export interface ClusterSettings extends DeliveryOptions {
  allowReplicaReads: boolean;
}

/** Decides which slots or nodes each request is for, splitting it where that keeps its meaning. */
export class ClusterRouter implements Router {
  readonly #delivery: Delivery;
  readonly #topology: Topology;
  readonly #allowReplicaReads: boolean;
  /** Set while a map is being fetched that a request needs. Those after it wait too, to keep their order. */
  #waiting: Request[] | undefined;
  /** True while those requests are being sent. */
  #isMapFresh = false;
  #isClosed = false;

  constructor(options: ClusterSettings) {
    this.#delivery = new Delivery(options);
    this.#topology = this.#delivery.topology;
    this.#allowReplicaReads = options.allowReplicaReads;
  }

  get isBusy(): boolean {
    return this.#waiting?.some((request) => !request.settled) === true || this.#delivery.isBusy;
  }

  send(request: Request): void {
    if (this.#waiting !== undefined || !this.#topology.isKnown) {
      this.#waitForMap(request);
    } else if (request instanceof CommandRequest) {
      const slot = slotOfCall(request);
      if (slot === ANY_SLOT && this.#needsFreshMap(request)) this.#waitForMap(request);
      else this.#sendCommand(request, slot, this.#allowReplicaReads && suitsReplica(request));
    } else if (request instanceof MultiRequest) {
      this.#sendBlock(request, 'The transaction');
    } else if (request.blocksFor > 0) {
      // It runs on one connection of its own, to keep its order.
      this.#sendBlock(request, 'The blocking pipeline');
    } else {
      this.#sendPipeline(request as PipelineRequest);
    }
  }

  async lease(keys: readonly Argument[], patience: number, previous?: Lease): Promise<Lease> {
    const slot = slotOfTransaction(keys);
    const topology = this.#topology;
    if (!topology.isKnown) await topology.refresh();
    const invited = previous instanceof ClusterLease && previous.invitation;
    const importer = invited && destinationOf(invited, previous.node.announced.host);
    const node = importer ? topology.node(importer.address) : topology.primaryOf(slot);
    try {
      return new ClusterLease(await node.endpoint.lease(patience), node, slot, Boolean(importer));
    } catch (error) {
      if (this.#isClosed || !(error instanceof ClosedError)) throw error;
      throw new ConnectionError(`${node.endpoint.label} has left the cluster.`);
    }
  }

  isWorthWaiting(error: unknown): boolean {
    return this.#topology.isKnown && error instanceof ConnectionError && error.transient;
  }

  keyBeside(keys: readonly Argument[], head: string, tail: string): string {
    return head + tagBetween(head, tail, slotOfTransaction(keys)) + tail;
  }

  async endpointFor(channel: string | undefined, isRetry: boolean): Promise<Endpoint> {
    if (isRetry || !this.#topology.isKnown) await this.#topology.refresh();
    return this.#topology.primaryOf(channel === undefined ? ANY_SLOT : slotOf(channel)).endpoint;
  }

  async primaries(): Promise<Sender[]> {
    await this.#topology.refresh();
    return this.#topology.primaries;
  }

  beginClose(): void {
    this.#delivery.beginClose();
  }

  close(): void {
    this.#isClosed = true;
    this.#stopWaiting(new ClosedError());
    this.#delivery.close();
  }

  /** No redirect would tell of a primary that a command for all of them has missed. */
  #needsFreshMap(call: Call): boolean {
    return !this.#isMapFresh && broadcastOf(call) !== undefined;
  }

  #waitForMap(request: Request): void {
    if (this.#waiting?.push(request)) return;
    this.#waiting = [request];
    this.#topology.refresh().then(
      () => this.#stopWaiting(undefined),
      // A node that is busy with a script gives no map, yet SCRIPT KILL has to reach it.
      (error: Error) => this.#stopWaiting(this.#topology.isKnown ? undefined : error),
    );
  }

  #stopWaiting(error: Error | undefined): void {
    const requests = this.#waiting ?? [];
    this.#waiting = undefined;
    this.#isMapFresh = true;
    for (const request of requests) {
      if (error !== undefined) request.fail(error);
      else if (!request.settled) this.send(request);
    }
    this.#isMapFresh = false;
  }

  #sendCommand(request: CommandRequest, slot: number, toReplica: boolean): void {
    if (slot < 0) this.#sendWide(request, slot, toReplica);
    else if (toReplica) this.#delivery.sendToReplica(request, slot);
    else this.#delivery.send(request, slot);
  }

  /** For a command that names no slot, or several. */
  #sendWide(request: CommandRequest, slot: number, toReplica: boolean): void {
    const refusal = refusalOf(request, slot);
    const broadcast = broadcastOf(request);
    if (refusal !== undefined) {
      request.refuse(refusal);
    } else if (slot === MANY_SLOTS) {
      for (const part of partsBySlot(request))
        this.#sendCommand(part, slotOf(part.args[0] as Argument), toReplica);
    } else if (broadcast !== undefined) {
      const nodes = broadcast.includesReplicas ? [...this.#topology.listed] : this.#topology.primaries;
      for (const [index, copy] of copiesOf(request, nodes.length, broadcast).entries())
        nodes[index]?.send(copy);
    } else {
      this.#delivery.send(request, slot);
    }
  }

  #sendBlock(request: Request, what: string): void {
    const slot = slotOfCalls(request.calls);
    const refusal = slot === MANY_SLOTS ? crossSlot(what) : refusalInBlock(request.calls);
    if (refusal === undefined) this.#delivery.send(request, slot);
    else request.refuse(refusal);
  }

  #sendPipeline(pipeline: PipelineRequest): void {
    const { calls } = pipeline;
    const slots = calls.map(slotOfCall);
    let isPlain = true;
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index] as number;
      if (slot >= 0) continue;
      isPlain = false;
      const call = calls[index] as Call;
      const refusal = refusalOf(call, slot);
      if (refusal !== undefined) {
        const message = `Nothing was sent, because of the command at index ${index}: ${refusal.message}`;
        pipeline.refuse(new UsageError(message));
        return;
      }
      if (this.#needsFreshMap(call)) {
        this.#waitForMap(pipeline);
        return;
      }
    }
    const parts = new Parts(pipeline, calls.length, (results) => pipeline.finish(results));
    if (isPlain && this.#delivery.shareOut(parts, slots)) return;
    // Never to a replica, as a pipeline's reads must see its writes.
    for (const [index, call] of calls.entries())
      this.#sendCommand(parts.single(call, index), slots[index] as number, false);
  }
}

function suitsReplica({ command, blocksFor }: CommandRequest): boolean {
  return command.access === 'read' && blocksFor === 0 && !CURSOR_COMMANDS.has(command.id);
}

function slotOfTransaction(keys: readonly Argument[]): number {
  const slot = slotOfKeys(keys);
  if (slot === MANY_SLOTS) throw crossSlot('The transaction');
  if (slot === ANY_SLOT)
    throw new UsageError('On a cluster, a transaction must name a key to choose its slot.');
  return slot;
}
