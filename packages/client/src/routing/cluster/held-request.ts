import type { Request } from '../../connection/request';
import { reportRetry } from '../../diagnostics';
import { bytesIn } from '../../endpoint/backlog';
import { keyNamesOf } from '../../endpoint/resend';
import { now } from '../../timers';
import type { ClusterNode } from './node';

/**
 * A blocking call that is redirected more than this many ms after it was sent was blocked, so its wait starts
 * afresh.
 */
const PROMPT_REDIRECT = 500;

/** A request that has been held up on its way to its slot, and what has become of it so far. */
export class HeldRequest {
  readonly request: Request;
  readonly keys: readonly string[];
  readonly bytes: number;
  #since = now();
  #sentAt = 0;
  #moves = 0;
  #target: ClusterNode | undefined;
  #isAsked = false;
  #onSettled: (() => void) | undefined;

  constructor(request: Request) {
    this.request = request;
    this.keys = [...new Set(keyNamesOf(request))];
    this.bytes = bytesIn(request);
    request.observe(() => this.#onSettled?.());
  }

  /** When its wait began. */
  get since(): number {
    return this.#since;
  }

  /** How often it was answered with MOVED. */
  get moves(): number {
    return this.#moves;
  }

  /** Where it has to go, if that is not the primary of its slot. */
  get target(): ClusterNode | undefined {
    return this.#target;
  }

  /** The target is importing the slot. */
  get isAsked(): boolean {
    return this.#isAsked;
  }

  /** A barrier stays behind every request of its slot, whatever their keys. */
  get isBarrier(): boolean {
    return this.request.kind === 'barrier';
  }

  /** Set while a redirect queue has the request. */
  onSettled(handler: (() => void) | undefined): void {
    this.#onSettled = handler;
  }

  redirected(code: string, target: ClusterNode | undefined): void {
    if (this.request.blocksFor > 0 && now() - this.#sentAt > PROMPT_REDIRECT) this.#since = now();
    if (code === 'MOVED') this.#moves++;
    this.#isAsked = code === 'ASK';
    this.#target = target;
  }

  sendTo(node: ClusterNode): void {
    const { request } = this;
    if (request.wasSent) {
      request.rewind();
      if (!this.isBarrier) reportRetry('redirect', request.retries);
    }
    request.sendAfterAsking(this.#isAsked && node === this.#target);
    this.#target = undefined;
    this.#isAsked = false;
    this.#sentAt = now();
    node.forward(request);
  }

  /** Settles with the answer that it had, or else with `cause`. */
  giveUp(cause: Error): void {
    const { request } = this;
    if (request.replyError !== undefined) request.reject(request.replyError);
    else if (request.wasSent) request.complete();
    else request.reject(cause);
  }
}
