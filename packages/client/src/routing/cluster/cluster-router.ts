import type { Call } from '../../commands/command';
import type { CommandRequest } from '../../connection/command-request';
import type { PipelineRequest } from '../../connection/pipeline-request';
import type { Request } from '../../connection/request';
import type { Address } from '../../connection/socket';
import type { Endpoint } from '../../endpoint/endpoint';
import type { ReservedConnection } from '../../endpoint/reserved-connection';
import type { ConnectionStatus } from '../../endpoint/settings';
import { ClosedError, ConnectionError, UsageError } from '../../errors';
import { slotOf } from '../../key-slot';
import type { Argument } from '../../resp/types';
import { suitsReplica } from '../replica-reader';
import type { Primary, Router } from '../router';
import { errorInBlock, routingErrorOf } from './fan-out';
import { destinationOf } from './redirect';
import { copiesOf, partsBySlot } from './scatter';
import { SlotConnection } from './slot-connection';
import { SlotRouter, type SlotRouterOptions } from './slot-router';
import { ANY_SLOT, crossSlot, MANY_SLOTS, slotOfCall, slotOfCalls, slotOfKeys } from './slots';
import { SplitRequest } from './split-request';
import type { Topology } from './topology';

/** Decides which slots or nodes each request is for, splitting it where that keeps its meaning. */
export class ClusterRouter implements Router {
  readonly #slots: SlotRouter;
  readonly #topology: Topology;
  /** Set while a map is being fetched that a request needs. Those after it wait too, to keep their order. */
  #waiting: Request[] | undefined;
  /** True while those requests are being sent. */
  #isMapFresh = false;
  #isClosed = false;

  constructor(options: SlotRouterOptions) {
    this.#slots = new SlotRouter(options);
    this.#topology = this.#slots.topology;
  }

  get topology(): Topology {
    return this.#topology;
  }

  /** `reconnecting` as soon as one primary is away, since some keys are out of reach then. */
  get status(): ConnectionStatus {
    const { isKnown, isRefreshing, primaries } = this.#topology;
    if (!isKnown) return isRefreshing ? 'connecting' : 'idle';
    return primaries.some((node) => node.isDown) ? 'reconnecting' : 'ready';
  }

  get isBusy(): boolean {
    return this.#waiting?.some((request) => !request.settled) === true || this.#slots.isBusy;
  }

  hasCallsUnderWay(keys: readonly Argument[]): boolean {
    if (this.#waiting !== undefined) return true;
    return this.#topology.isKnown && this.#slots.hasCallsUnderWay(slotOfKeys(keys));
  }

  addressFor({ calls }: Request): Address | undefined {
    const slot = this.#topology.isKnown ? slotOfCalls(calls) : ANY_SLOT;
    return slot < 0 ? undefined : this.#topology.primaryOf(slot).announced;
  }

  refusalOfPipeline({ calls }: Request): Error | undefined {
    for (const [index, call] of calls.entries()) {
      const slot = slotOfCall(call);
      const error = slot < 0 ? routingErrorOf(call, slot) : undefined;
      if (error !== undefined)
        return new UsageError(`Nothing was sent, because of the command at index ${index}: ${error.message}`);
    }
    return undefined;
  }

  send(request: Request): void {
    if (this.#waiting !== undefined || !this.#topology.isKnown) {
      this.#waitForMap(request);
    } else if (request.kind === 'command') {
      const command = request as CommandRequest;
      const slot = slotOfCall(command);
      if (slot === ANY_SLOT && this.#needsFreshMap(command)) this.#waitForMap(command);
      else this.#sendCommand(command, slot, suitsReplica(command));
    } else if (request.kind !== 'pipeline') {
      this.#sendBlock(request);
    } else {
      this.#sendPipeline(request as PipelineRequest);
    }
  }

  async reserve(
    keys: readonly Argument[],
    patience: number,
    previous?: ReservedConnection,
  ): Promise<ReservedConnection> {
    const slot = slotOfTransaction(keys);
    const topology = this.#topology;
    if (!topology.isKnown) await topology.refresh();
    const ask = previous instanceof SlotConnection && previous.ask;
    const importer = ask && destinationOf(ask, previous.node.announced.host);
    const node = importer ? topology.node(importer.address) : topology.primaryOf(slot);
    try {
      return new SlotConnection(await node.endpoint.reserve(patience), node, slot, Boolean(importer));
    } catch (error) {
      if (this.#isClosed || !(error instanceof ClosedError)) throw error;
      throw new ConnectionError(`${node.endpoint.label} has left the cluster.`);
    }
  }

  async endpointFor(channel: string | undefined, isRetry: boolean): Promise<Endpoint> {
    if (isRetry || !this.#topology.isKnown) await this.#topology.refresh();
    return this.#topology.primaryOf(channel === undefined ? ANY_SLOT : slotOf(channel)).endpoint;
  }

  async primaries(): Promise<Primary[]> {
    await this.#topology.refresh();
    return this.#topology.primaries;
  }

  beginClose(): void {
    this.#slots.beginClose();
  }

  close(): void {
    this.#isClosed = true;
    this.#stopWaiting(new ClosedError());
    this.#slots.close();
  }

  /** No redirect would tell of a primary that a command for all of them has missed. */
  #needsFreshMap(call: Call): boolean {
    return !this.#isMapFresh && call.command.broadcast !== undefined;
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
    else if (toReplica) this.#slots.sendToReplica(request, slot);
    else this.#slots.send(request, slot);
  }

  /** For a command that names no slot, or several. */
  #sendWide(request: CommandRequest, slot: number, toReplica: boolean): void {
    const error = routingErrorOf(request, slot);
    const { broadcast } = request.command;
    if (error !== undefined) {
      request.reject(error);
    } else if (slot === MANY_SLOTS) {
      for (const part of partsBySlot(request))
        this.#sendCommand(part, slotOf(part.args[0] as Argument), toReplica);
    } else if (broadcast !== undefined) {
      const nodes = broadcast.includesReplicas ? [...this.#topology.listed] : this.#topology.primaries;
      for (const [index, copy] of copiesOf(request, nodes.length, broadcast).entries())
        nodes[index]?.send(copy);
    } else {
      this.#slots.send(request, slot);
    }
  }

  #sendBlock(request: Request): void {
    const slot = slotOfCalls(request.calls);
    const error = slot === MANY_SLOTS ? crossSlot('The transaction') : errorInBlock(request.calls);
    if (error === undefined) this.#slots.send(request, slot);
    else request.reject(error);
  }

  #sendPipeline(pipeline: PipelineRequest): void {
    const { calls } = pipeline;
    const slots = calls.map(slotOfCall);
    const isPlain = slots.every((slot) => slot >= 0);
    if (!isPlain) {
      const refusal = this.refusalOfPipeline(pipeline);
      if (refusal !== undefined) {
        pipeline.reject(refusal);
        return;
      }
      if (calls.some((call) => this.#needsFreshMap(call))) {
        this.#waitForMap(pipeline);
        return;
      }
    }
    const parts = new SplitRequest(pipeline, calls.length, (results) => pipeline.finish(results));
    if (isPlain && this.#slots.sendByNode(parts, slots)) return;
    // Never to a replica, as a pipeline's reads must see its writes.
    for (const [index, call] of calls.entries())
      this.#sendCommand(parts.single(call, index), slots[index] as number, false);
  }
}

function slotOfTransaction(keys: readonly Argument[]): number {
  const slot = slotOfKeys(keys);
  if (slot === MANY_SLOTS) throw crossSlot('The transaction');
  if (slot === ANY_SLOT)
    throw new UsageError('On a cluster, a transaction must name a key to choose its slot.');
  return slot;
}
