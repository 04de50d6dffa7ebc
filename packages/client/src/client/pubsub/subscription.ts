import Denque from 'denque';
import { QueueFullError, UsageError } from '../../errors';
import { callSafely } from '../events';

export interface Message<Payload = string> {
  message: Payload;
  channel: string;
  /** The pattern that matched, for `psubscribe`. */
  pattern: string | undefined;
}

export type MessageHandler<Payload = string> = (
  message: Payload,
  channel: string,
  pattern: string | undefined,
) => unknown;

export interface SubscribeOptions {
  /** Unread messages that an iterator may hold. Default 100,000. */
  maxBuffered?: number | undefined;
  /** Their total size. Default 64 MiB. */
  maxBufferedBytes?: number | undefined;
  /** Called when the subscription is back after a lost connection. Messages sent meanwhile are gone. */
  onRestored?: (() => unknown) | undefined;
}

/** Without a handler, read the messages with `for await`. Leaving the loop unsubscribes. */
export interface Subscription<Payload = string> extends AsyncIterable<Message<Payload>>, AsyncDisposable {
  unsubscribe(): Promise<void>;
}

type Payload = string | Buffer;
type Step = IteratorResult<Message<Payload>, undefined>;

/** One caller's end of a subscription: a handler, or a bounded buffer behind an iterator. */
export class Listener implements Subscription<Payload> {
  readonly #handler: MessageHandler<Payload> | undefined;
  readonly #options: SubscribeOptions;
  readonly #leave: (listener: Listener) => Promise<void>;
  readonly #report: (error: unknown) => void;
  readonly #buffer = new Denque<Message<Payload>>();
  readonly #readers = new Denque<(step: Step | Promise<Step>) => void>();
  #bufferedBytes = 0;
  #ended: Promise<void> | undefined;
  #error: Error | undefined;

  constructor(
    handler: MessageHandler<Payload> | undefined,
    options: SubscribeOptions,
    leave: (listener: Listener) => Promise<void>,
    report: (error: unknown) => void,
  ) {
    this.#handler = handler;
    this.#options = options;
    this.#leave = leave;
    this.#report = report;
  }

  deliver(message: Payload, channel: string, pattern: string | undefined): void {
    if (this.#handler !== undefined) {
      callSafely(this.#handler, [message, channel, pattern], this.#report);
      return;
    }
    const value = { message, channel, pattern };
    const reader = this.#readers.shift();
    if (reader !== undefined) {
      reader({ done: false, value });
      return;
    }
    const { maxBuffered = 100_000, maxBufferedBytes = 64 * 1024 * 1024 } = this.#options;
    if (this.#buffer.length < maxBuffered && this.#bufferedBytes < maxBufferedBytes) {
      this.#buffer.push(value);
      this.#bufferedBytes += message.length;
      return;
    }
    // Ending loudly beats dropping messages quietly.
    const advice = 'Read faster, raise maxBuffered and maxBufferedBytes, or use a stream.';
    this.fail(
      new QueueFullError(`The subscription ended with ${this.#buffer.length} unread messages. ${advice}`),
    );
  }

  restored(): void {
    if (this.#options.onRestored) callSafely(this.#options.onRestored, [], this.#report);
  }

  /** An iterator gets what is buffered, then the error. */
  fail(error: Error): void {
    if (this.#ended !== undefined) return;
    if (this.#handler === undefined) this.#error = error;
    else this.#report(error);
    void this.unsubscribe();
  }

  unsubscribe(): Promise<void> {
    this.#ended ??= this.#leave(this);
    for (let reader = this.#readers.shift(); reader; reader = this.#readers.shift()) reader(this.#next());
    return this.#ended;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.unsubscribe();
  }

  [Symbol.asyncIterator](): AsyncIterator<Message<Payload>, undefined> {
    if (this.#handler !== undefined)
      throw new UsageError('A subscription with a handler cannot be iterated.');
    return {
      next: () => this.#next(),
      return: () => this.unsubscribe().then(() => ({ done: true, value: undefined })),
    };
  }

  #next(): Promise<Step> {
    const value = this.#buffer.shift();
    if (value !== undefined) {
      this.#bufferedBytes -= value.message.length;
      return Promise.resolve({ done: false, value });
    }
    if (this.#ended === undefined) return new Promise((resolve) => this.#readers.push(resolve));
    const error = this.#error;
    this.#error = undefined;
    return error ? Promise.reject(error) : Promise.resolve({ done: true, value: undefined });
  }
}
