import type { Request } from '../connection/request';
import { QueueFullError } from '../errors';
import { now, setImmediate } from '../timers';
import type { EndpointSettings } from './settings';

/** After a burst, other callers may add this share of the limits while it drains. */
const HEADROOM = 0.25;
/** A server that would clear the backlog within this many milliseconds is keeping up. */
const HEALTHY_DRAIN_TIME = 1000;

/** Less than this is never refused while the server is up, so that tiny limits do not fail calls in a short pause. */
const SMALL_BACKLOG = { commands: 10_000, bytes: 1024 * 1024 };

export function bytesIn(request: Request): number {
  let bytes = 0;
  for (const { args } of request.calls) for (const arg of args) bytes += arg.length;
  return bytes;
}

/** A backlog that has passed the limits. */
interface Burst {
  /** The load past which a slow server gets no more. Unbounded until the event loop's turn ends. */
  ceiling: number;
  endedAt: number;
  /** The load that has left since then. */
  drained: number;
}

/**
 * Counts what waits to be sent, and says when that is too much. While the server is away the limits are exact.
 * Otherwise one turn of the event loop may add any amount, as may a producer that the server keeps up with.
 */
export class Backlog {
  readonly #settings: EndpointSettings;
  #commands = 0;
  #bytes = 0;
  #burst: Burst | undefined;
  #error: QueueFullError | undefined;

  constructor(settings: EndpointSettings) {
    this.#settings = settings;
  }

  /** Counts the request in, or gives the error to refuse it with. `outage` is why the server takes nothing. */
  admit(request: Request, bytes: number, outage: Error | undefined): QueueFullError | undefined {
    const load = this.#loadOf(this.#commands + request.size, this.#bytes + bytes);
    if (load > 1 && request.size > 0 && (outage !== undefined || this.#isOutrun(load)))
      return this.#full(outage);
    this.#commands += request.size;
    this.#bytes += bytes;
    return undefined;
  }

  remove(request: Request, bytes: number): void {
    this.#commands -= request.size;
    this.#bytes -= bytes;
    if (this.#commands === 0) this.#error = undefined;
    if (this.#burst === undefined) return;
    this.#burst.drained += this.#loadOf(request.size, bytes);
    if (this.#loadOf(this.#commands, this.#bytes) <= 1 - HEADROOM) this.#burst = undefined;
  }

  /** As a share of the nearer limit. */
  #loadOf(commands: number, bytes: number): number {
    const { maxQueuedCommands, maxQueuedBytes } = this.#settings;
    return Math.max(commands / (maxQueuedCommands || 0.5), bytes / (maxQueuedBytes || 0.5));
  }

  #isOutrun(load: number): boolean {
    if (this.#commands < SMALL_BACKLOG.commands && this.#bytes < SMALL_BACKLOG.bytes) return false;
    this.#burst ??= this.#beginBurst();
    const { ceiling, endedAt, drained } = this.#burst;
    return load > ceiling && load * (now() - endedAt) >= drained * HEALTHY_DRAIN_TIME;
  }

  #beginBurst(): Burst {
    const burst = { ceiling: Number.POSITIVE_INFINITY, endedAt: 0, drained: 0 };
    setImmediate(() => {
      burst.ceiling = this.#loadOf(this.#commands, this.#bytes) + HEADROOM;
      burst.endedAt = now();
      burst.drained = 0;
    });
    return burst;
  }

  #full(outage: Error | undefined): QueueFullError {
    const { maxQueuedCommands, maxQueuedBytes } = this.#settings;
    const why = outage?.message ?? 'Calls are made faster than it answers: await them, or use bulk().';
    if (this.#error === undefined || this.#error.cause !== outage) {
      const limits = `maxQueuedCommands ${maxQueuedCommands}, maxQueuedBytes ${maxQueuedBytes}`;
      this.#error = new QueueFullError(
        `Too much is waiting for the server (${limits}). ${why}`,
        'no',
        outage,
      );
    }
    return this.#error;
  }
}
