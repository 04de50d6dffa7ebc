import type { Call } from '../../commands/command';
import { CommandRequest } from '../../connection/command-request';
import { MultiRequest } from '../../connection/multi-request';
import type { PipelineRequest } from '../../connection/pipeline-request';
import type { Request } from '../../connection/request';
import { reportRetry } from '../../diagnostics';
import type { Endpoint } from '../../endpoint/endpoint';
import type { EndpointHooks } from '../../endpoint/hooks';
import type { Lease } from '../../endpoint/lease';
import type { EndpointSettings } from '../../endpoint/settings';
import { ClosedError, ConnectionError, type ReplyError, UsageError } from '../../errors';
import type { Argument } from '../../resp/types';
import { backoff, now } from '../../timers';
import type { AddressMap, HostAndPort } from '../address-map';
import type { Router } from '../router';
import { ClusterLease } from './cluster-lease';
import { Barrier, type Detour, Detours } from './detours';
import type { ClusterNode } from './node';
import { destinationOf, isRedirect } from './redirect';
import { commandParts, mergeForAllPrimaries, Part, partsBySlot, pipelineParts, splitsByKey } from './scatter';
import {
  ANY_SLOT,
  crossSlot,
  MANY_SLOTS,
  slotOf,
  slotOfCall,
  slotOfCalls,
  slotOfKeys,
  tagForSlot,
} from './slots';
import { Topology } from './topology';

/** Two nodes can point at each other for a moment; past this many redirects, each one pauses. */
const EAGER_REDIRECTS = 3;

export interface ClusterSettings {
  seeds: readonly HostAndPort[];
  settings: EndpointSettings;
  mapAddress: AddressMap;
  allowReplicaReads: boolean;
}

/** Sends each request to the node of its slot, and follows the slots as they move. */
export class ClusterRouter implements Router {
  readonly #topology: Topology;
  readonly #detours = new Detours((detour) => this.#resume(detour));
  readonly #allowReplicaReads: boolean;
  readonly #redirectWait: number;
  readonly #firstRedirects = new WeakMap<Request, number>();
  /** Waiting for the first map of the cluster. */
  #early: Request[] = [];
  #turn = 0;
  #isClosing = false;

  constructor(options: ClusterSettings) {
    this.#allowReplicaReads = options.allowReplicaReads;
    this.#redirectWait = options.settings.reconnectWait;
    this.#topology = new Topology({
      ...options,
      hooks: (node) => this.#hooksFor(node),
      refreshed: (moved) => this.#refreshed(moved),
    });
  }

  get isBusy(): boolean {
    const nodes = [...this.#topology.nodes.values()];
    return this.#early.length > 0 || !this.#detours.isEmpty || nodes.some((node) => node.endpoint.isBusy);
  }

  send(request: Request): void {
    if (!this.#topology.isKnown) {
      if (this.#early.push(request) === 1) this.#topology.refresh().catch((error) => this.#failEarly(error));
    } else if (request instanceof CommandRequest) {
      this.#sendCommand(request);
    } else if (request instanceof MultiRequest || request.blocksFor > 0) {
      // A blocking pipeline runs on one leased connection, to keep its order.
      const slot = slotOfCalls(request.calls);
      if (slot !== MANY_SLOTS) this.#sendToSlot(request, slot);
      else
        request.refuse(
          crossSlot(request instanceof MultiRequest ? 'The transaction' : 'The blocking pipeline'),
        );
    } else {
      this.#sendPipeline(request as PipelineRequest);
    }
  }

  async lease(keys: readonly Argument[], patience: number, previous?: Lease): Promise<Lease> {
    const slot = this.#slotOfTransaction(keys);
    if (!this.#topology.isKnown) await this.#topology.refresh();
    const invited = previous instanceof ClusterLease && previous.invitation;
    const importer = invited && destinationOf(invited, previous.node.announced.host);
    const node = importer ? this.#topology.node(importer.address) : this.#primaryOf(slot);
    return new ClusterLease(await node.endpoint.lease(patience), node, slot, Boolean(importer));
  }

  isWorthWaiting(error: unknown): boolean {
    return this.#topology.isKnown && error instanceof ConnectionError && error.transient;
  }

  tagFor(keys: readonly Argument[]): string {
    return `${tagForSlot(this.#slotOfTransaction(keys))}:`;
  }

  async endpointFor(channel: string | undefined, isRetry: boolean): Promise<Endpoint> {
    if (isRetry || !this.#topology.isKnown) await this.#topology.refresh();
    return this.#primaryOf(channel === undefined ? ANY_SLOT : slotOf(channel)).endpoint;
  }

  async primaries(): Promise<Endpoint[]> {
    await this.#topology.refresh();
    return this.#topology.primaries.map((node) => node.endpoint);
  }

  beginClose(): void {
    this.#isClosing = true;
    for (const node of this.#topology.nodes.values()) node.endpoint.beginClose();
  }

  close(): void {
    this.#failEarly(new ClosedError());
    this.#detours.close();
    this.#topology.close();
  }

  #failEarly(error: Error): void {
    for (const request of this.#early.splice(0)) request.fail(error);
  }

  #slotOfTransaction(keys: readonly Argument[]): number {
    const slot = slotOfKeys(keys);
    if (slot === MANY_SLOTS) throw crossSlot('The transaction');
    if (slot === ANY_SLOT)
      throw new UsageError('On a cluster, a transaction must name a key to choose its slot.');
    return slot;
  }

  #sendCommand(request: CommandRequest, slot = slotOfCall(request)): void {
    const merge = slot === ANY_SLOT ? mergeForAllPrimaries(request) : undefined;
    const refusal = slot < 0 ? refusalOf(request, slot) : undefined;
    if (refusal !== undefined) {
      request.refuse(refusal);
    } else if (slot === MANY_SLOTS) {
      for (const part of partsBySlot(request)) this.#sendCommand(part);
    } else if (merge !== undefined) {
      const { primaries } = this.#topology;
      const copies = commandParts(request, new Array(primaries.length).fill(request.args), merge);
      for (const [index, copy] of copies.entries()) primaries[index]?.endpoint.send(copy);
    } else {
      this.#sendToSlot(request, slot);
    }
  }

  #sendPipeline(pipeline: PipelineRequest): void {
    const slots = pipeline.calls.map(slotOfCall);
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index] as number;
      const refusal = slot < 0 && refusalOf(pipeline.calls[index] as Call, slot);
      if (!refusal) continue;
      pipeline.refuse(
        new UsageError(`Nothing was sent, because of the command at index ${index}: ${refusal.message}`),
      );
      return;
    }
    const parts = pipelineParts(pipeline);
    for (let index = 0; index < parts.length; index++) {
      this.#sendCommand(parts[index] as CommandRequest, slots[index]);
    }
  }

  #sendToSlot(request: Request, slot: number): void {
    const detour = this.#detours.isEmpty ? undefined : this.#detours.at(slot);
    if (detour !== undefined) detour.later.push(request);
    else (this.#replicaFor(request, slot) ?? this.#primaryOf(slot)).endpoint.send(request);
  }

  /** For a slot that has no known node, any will do: it redirects, or says that the cluster is down. */
  #primaryOf(slot: number): ClusterNode {
    const { shards, primaries } = this.#topology;
    const owner = slot < 0 ? undefined : shards[slot]?.primary;
    return owner ?? primaries.find((node) => !node.isSuspect) ?? (primaries[0] as ClusterNode);
  }

  #replicaFor(request: Request, slot: number): ClusterNode | undefined {
    if (!this.#allowReplicaReads || request.retries > 0 || !(request instanceof CommandRequest))
      return undefined;
    // A pipeline's reads must see its writes.
    if (request.command.access !== 'read' || request instanceof Part) return undefined;
    const replicas = this.#topology.shards[slot]?.replicas ?? [];
    const replica = replicas[this.#turn++ % replicas.length];
    return replica?.isSuspect ? undefined : replica;
  }

  #hooksFor(node: ClusterNode): EndpointHooks {
    return {
      intercept: (request) =>
        (request.refusal !== undefined || !this.#detours.isEmpty) && this.#intercept(request, node),
      diverts: (refusal) => isRedirect(refusal) && this.#learn(refusal, node),
      troubled: () => this.#topology.refreshSoon(),
    };
  }

  #learn(refusal: ReplyError, from: ClusterNode): true {
    const moved = refusal.code === 'MOVED' && destinationOf(refusal, from.announced.host);
    if (moved) {
      if (!this.#detours.at(moved.slot) && this.#topology.shards[moved.slot]?.primary === from) {
        this.#detours.open(from, [moved.slot]);
      }
      this.#topology.assign(moved.slot, this.#topology.node(moved.address));
    } else if (refusal.code === 'CLUSTERDOWN') {
      this.#topology.refreshSoon();
    }
    return true;
  }

  #intercept(request: Request, from: ClusterNode): boolean {
    if (request instanceof Barrier) return false;
    const { refusal } = request;
    const slot = slotOfCalls(request.calls);
    if (refusal === undefined || !isRedirect(refusal) || request.mayHaveWritten) {
      const detour = this.#detours.at(slot);
      if (detour?.from === from && request.mayHaveWritten) this.#detours.overtake(detour, request);
      return false;
    }

    this.#learn(refusal, from);
    const since = this.#firstRedirects.get(request) ?? now();
    const isOverdue = request.retries > EAGER_REDIRECTS && now() - since >= this.#redirectWait;
    if (request.settled || isOverdue || (this.#isClosing && refusal.code === 'CLUSTERDOWN')) return false;
    this.#firstRedirects.set(request, since);

    const detour = this.#detours.at(slot) ?? this.#detours.open(from, [slot]);
    detour.refused.push(request);
    if (request.retries >= EAGER_REDIRECTS || refusal.code === 'TRYAGAIN' || refusal.code === 'CLUSTERDOWN') {
      detour.delay = Math.max(detour.delay, backoff(request.retries + 1, 5, 100));
    }
    return true;
  }

  #resume({ from, refused, recalled, later }: Detour): void {
    for (const request of refused) {
      const refusal = request.refusal as ReplyError;
      const destination = destinationOf(refusal, from.announced.host);
      request.rewind();
      reportRetry('redirect', request.retries);
      const endpoint = (
        destination ? this.#topology.node(destination.address) : this.#primaryOf(slotOfCalls(request.calls))
      ).endpoint;
      request.needsAsking = refusal.code === 'ASK';
      endpoint.send(request);
    }
    for (const request of recalled.concat(later)) this.#sendToSlot(request, slotOfCalls(request.calls));
  }

  #refreshed(moved: Map<ClusterNode, number[]>): void {
    const { nodes, primaries } = this.#topology;
    for (const [node, slots] of moved) this.#detours.open(node, slots);
    for (const node of nodes.values()) {
      if (!primaries.includes(node) && node.endpoint.isSuspect) this.#abandon(node);
    }
    for (const request of this.#early.splice(0)) this.send(request);
  }

  /** The node is down or frozen, and no longer a primary. Whatever waits for it goes elsewhere. */
  #abandon(node: ClusterNode): void {
    if (node.endpoint.dialer.isSilent) {
      node.endpoint.reset(
        new ConnectionError(`${node.endpoint.label} stopped answering, and is not a primary.`),
      );
    }
    for (const request of node.endpoint.evacuate()) {
      if (request instanceof Barrier) {
        request.succeed(undefined);
        continue;
      }
      const slot = slotOfCalls(request.calls);
      const detour = this.#detours.at(slot);
      // A node's share of a scan or a broadcast means nothing on another node.
      const wasForThisNode =
        slot === ANY_SLOT && (request instanceof Part || request.calls[0]?.command.id === 'scan');
      if (wasForThisNode) request.fail(new ConnectionError(`${node.endpoint.label} is no longer a primary.`));
      else if (detour?.from === node) detour.recalled.push(request);
      else this.#sendToSlot(request, slot);
    }
  }
}

/** Why a command whose keys do not name one slot cannot be sent; undefined if it can. */
function refusalOf({ command }: Call, slot: number): UsageError | undefined {
  if (slot === MANY_SLOTS) return splitsByKey(command) ? undefined : crossSlot(command.name);
  if (command.id !== 'scan') return undefined;
  return new UsageError('A SCAN cursor belongs to one node. On a cluster, use scanIterator().');
}
