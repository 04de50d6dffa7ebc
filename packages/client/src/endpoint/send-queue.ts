import Denque from 'denque';
import type { Request } from '../connection/request';
import { Deadline } from '../deadline';
import { now } from '../timers';
import { Backlog, bytesIn } from './backlog';
import type { EndpointSettings } from './settings';

interface Entry {
  request: Request;
  bytes: number;
  since: number;
}

interface Outage {
  error: Error;
  /** Milliseconds that a request waits for the server. */
  maxWait: number;
}

/** Requests that wait for the shared connection, because it is away, paused or congested. */
export class SendQueue {
  readonly #backlog: Backlog;
  readonly #entries = new Denque<Entry>();
  #outage: Outage | undefined;
  /** During an outage, when the oldest request has waited long enough. */
  #deadline: Deadline | undefined;

  constructor(settings: EndpointSettings) {
    this.#backlog = new Backlog(settings);
  }

  get isEmpty(): boolean {
    this.#dropSettled();
    return this.#entries.isEmpty();
  }

  /** True from a failed attempt to connect until `endOutage`. */
  get isInOutage(): boolean {
    return this.#outage !== undefined;
  }

  add(request: Request, since = now()): void {
    this.#dropSettled();
    const bytes = bytesIn(request);
    const full = this.#backlog.admit(request, bytes, this.#outage?.error);
    if (full !== undefined) {
      request.fail(full);
      return;
    }
    this.#entries.push({ request, bytes, since });
    // With no wait at all, a request still gets the next attempt.
    if (this.#deadline === undefined && this.#outage?.maxWait) this.#failOverdue();
  }

  /** Puts requests that were taken earlier back in front, and starts every request's wait afresh. */
  putBack(requests: readonly Request[]): void {
    for (const request of requests.concat(this.takeAll())) this.add(request);
  }

  shift(): Request | undefined {
    const entry = this.#entries.shift();
    if (entry !== undefined) this.#backlog.remove(entry.request, entry.bytes);
    return entry?.request;
  }

  takeAll(): Request[] {
    return Array.from({ length: this.#entries.length }, () => this.shift() as Request);
  }

  /** Requests fail with `error` once they have waited `maxWait` ms, and at once if they are past the limits. */
  attemptFailed(error: Error, maxWait: number): void {
    const entries = this.#entries.toArray();
    this.takeAll();
    this.#outage = { error, maxWait };
    for (const { request, since } of entries) if (!request.settled) this.add(request, since);
    this.#failOverdue();
  }

  endOutage(): void {
    this.#deadline?.clear();
    this.#outage = this.#deadline = undefined;
  }

  #dropSettled(): void {
    while (this.#entries.peekFront()?.request.settled) this.shift();
  }

  #failOverdue(): void {
    this.#deadline?.clear();
    this.#deadline = undefined;
    const time = now();
    for (let oldest = this.#entries.peekFront(); oldest && this.#outage; oldest = this.#entries.peekFront()) {
      const { error, maxWait } = this.#outage;
      const left = oldest.since + maxWait - time;
      if (left > 0) {
        this.#deadline ??= new Deadline(left, () => this.#failOverdue());
        return;
      }
      this.shift()?.fail(error);
    }
  }
}
