import { keysOf } from '../../commands/key-positions';
import type { Request } from '../../connection/request';
import { reportRetry } from '../../diagnostics';
import type { EndpointSettings } from '../../endpoint/settings';
import { QueueFullError } from '../../errors';
import { bytesOf } from '../../key-slot';
import { now } from '../../timers';
import type { ClusterNode } from './node';

/** A request that has been held up on its way to its slot, and what has become of it so far. */
export class HeldRequest {
  readonly request: Request;
  readonly keys: readonly string[];
  readonly bytes: number = 0;
  /** When its wait began. */
  since = now();
  sentAt = 0;
  /** How often it was answered with MOVED. */
  moves = 0;
  /** Where it has to go, if that is not the primary of its slot. */
  target: ClusterNode | undefined;
  /** The target is importing the slot. */
  isAsked = false;
  /** Set while a detour has it. */
  onSettled: (() => void) | undefined;

  constructor(request: Request) {
    this.request = request;
    this.keys = [...new Set(request.calls.flatMap((call) => keysOf(call) ?? []).map(bytesOf))];
    for (const { args } of request.calls) for (const arg of args) this.bytes += Buffer.byteLength(arg);
  }

  sendTo(node: ClusterNode): void {
    const { request } = this;
    if (request.wasSent) {
      request.rewind();
      reportRetry('redirect', request.retries);
    }
    request.needsAsking = this.isAsked && node === this.target;
    this.target = undefined;
    this.isAsked = false;
    this.sentAt = now();
    node.forward(request);
  }

  /** Settles with the answer that it had, or else with `cause`. */
  giveUp(cause: Error): void {
    const { request } = this;
    if (request.refusal !== undefined) request.refuse(request.refusal);
    else if (request.wasSent) request.complete();
    else request.refuse(cause);
  }
}

/** How much all detours together hold. */
export class Backlog {
  commands = 0;
  #bytes = 0;
  readonly #settings: EndpointSettings;
  #full: QueueFullError | undefined;

  constructor(settings: EndpointSettings) {
    this.#settings = settings;
  }

  add({ request, bytes }: HeldRequest): void {
    this.commands += request.size;
    this.#bytes += bytes;
  }

  remove({ request, bytes }: HeldRequest): void {
    this.commands -= request.size;
    this.#bytes -= bytes;
    if (this.commands === 0) this.#full = undefined;
  }

  /** The error for the request added last, if that took it past the limits. */
  overflow(cause: Error | undefined): QueueFullError | undefined {
    const { maxQueuedCommands, maxQueuedBytes } = this.#settings;
    if (this.commands <= maxQueuedCommands && this.#bytes <= maxQueuedBytes) return undefined;
    this.#full ??= new QueueFullError(
      `Too much is waiting for the cluster (maxQueuedCommands ${maxQueuedCommands}, ` +
        `maxQueuedBytes ${maxQueuedBytes}). ${cause?.message ?? 'A node does not answer.'}`,
      'no',
      cause,
    );
    return this.#full;
  }
}
