import type { StreamId } from './stream-id';

/** What XADD IDMP remembers: for each producer, the entries that its latest messages became. */
export class Producers {
  readonly messages = new Map<string, Map<string, StreamId>>();
  added = 0;
  duplicates = 0;

  constructor(
    public seconds: number,
    public maxSize: number,
  ) {}

  find(producer: string, message: string, now: number): StreamId | undefined {
    const id = this.messages.get(producer)?.get(message);
    return id && !this.#isStale(id, now) ? id : undefined;
  }

  remember(producer: string, message: string, id: StreamId): void {
    const known = this.messages.get(producer) ?? new Map<string, StreamId>();
    known.delete(message);
    this.messages.delete(producer);
    this.messages.set(producer, known.set(message, id));
    if (known.size > this.maxSize) known.delete(known.keys().next().value as string);
    this.added++;
  }

  /** Producers and their messages are kept oldest first, so this stops at the first one still in use. */
  forgetStale(now: number): void {
    for (const [producer, known] of this.messages) {
      for (const [message, id] of known) {
        if (!this.#isStale(id, now)) return;
        known.delete(message);
      }
      this.messages.delete(producer);
    }
  }

  #isStale(id: StreamId, now: number): boolean {
    return id.ms <= now - this.seconds * 1000;
  }

  clone(): Producers {
    const copy = new Producers(this.seconds, this.maxSize);
    for (const [producer, known] of this.messages) copy.messages.set(producer, new Map(known));
    copy.added = this.added;
    copy.duplicates = this.duplicates;
    return copy;
  }
}
