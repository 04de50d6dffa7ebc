import type { Request } from '../connection/request';
import { QueueFullError } from '../errors';
import { now } from '../timers';
import type { EndpointSettings } from './settings';

interface Entry {
  request: Request;
  since: number;
}

function bytesOf(request: Request): number {
  let bytes = 0;
  for (const { args } of request.calls) for (const arg of args) bytes += Buffer.byteLength(arg);
  return bytes;
}

/**
 * Requests that wait for a connection. The limits bind only once an attempt to connect has failed: a burst
 * of any size that merely came before the connection did is no sign of trouble.
 */
export class OfflineQueue {
  readonly #settings: EndpointSettings;
  #entries: Entry[] = [];
  #outage: Error | undefined;
  #full: QueueFullError | undefined;
  #commands = 0;
  #bytes = 0;

  constructor(settings: EndpointSettings) {
    this.#settings = settings;
  }

  get isEmpty(): boolean {
    return this.#entries.every(({ request }) => request.settled);
  }

  /** True from a failed attempt until the queue is next taken. */
  get isInOutage(): boolean {
    return this.#outage !== undefined;
  }

  add(request: Request, since = now()): void {
    if (this.#outage === undefined || this.#admit(request)) this.#entries.push({ request, since });
  }

  /** Reports a failed attempt. Requests that have waited `maxWait` ms fail with it, as do those that do not fit. */
  attemptFailed(error: Error, maxWait: number): void {
    const entries = this.#entries;
    this.#empty(error);
    const oldest = now() - maxWait;
    for (const { request, since } of entries) {
      if (since <= oldest) request.fail(error);
      else if (!request.settled) this.add(request, since);
    }
  }

  take(): Request[] {
    const requests = this.#entries.map(({ request }) => request);
    this.#empty(undefined);
    return requests;
  }

  #empty(outage: Error | undefined): void {
    this.#entries = [];
    this.#commands = this.#bytes = 0;
    this.#outage = outage;
    this.#full = undefined;
  }

  #admit(request: Request): boolean {
    const { maxQueuedCommands, maxQueuedBytes } = this.#settings;
    const commands = this.#commands + request.size;
    const bytes = commands > maxQueuedCommands ? 0 : this.#bytes + bytesOf(request);
    if (commands <= maxQueuedCommands && bytes <= maxQueuedBytes) {
      this.#commands = commands;
      this.#bytes = bytes;
      return true;
    }
    this.#full ??= new QueueFullError(
      `Too much is waiting for the server (maxQueuedCommands ${maxQueuedCommands}, ` +
        `maxQueuedBytes ${maxQueuedBytes}). ${this.#outage?.message}`,
      'no',
      this.#outage,
    );
    request.fail(this.#full);
    return false;
  }
}
