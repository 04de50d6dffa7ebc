import { ignore } from '../connection/internal-commands';
import type { CallLimits } from '../deadline';
import type { Reply } from '../resp/types';
import type { Slot } from './store';

/** A read that is under way. */
export interface Miss {
  readonly slot: Slot;
  readonly sentAt: number;
  /** Those of its requests. A call that joins raises the timeout to its own. */
  readonly settings: { timeout: number | undefined };
  readonly reply: Promise<Reply>;
  /** Sends the whole read again, ahead of any call that has not been sent yet. */
  readonly repeat: () => Promise<Reply>;
  lastJoinedAt?: number;
  secondReply?: Promise<Reply>;
}

/**
 * Lets calls share a read that is under way. A key can expire between the server's answer and a call that joins,
 * and such a call gets the reply of a second read. That read must not see the client's later writes, so it is sent
 * before one of them is, even though it may turn out not to be needed.
 */
export class SharedMisses {
  readonly #maxAge: number;
  /** By the id of their slots. */
  readonly #open = new Map<string, Miss>();
  /** Those that joined calls wait for, and that have no second read yet. */
  readonly #joined = new Map<Slot, Miss>();

  constructor(maxAge: number) {
    this.#maxAge = maxAge;
  }

  add(miss: Miss): void {
    this.#open.set(miss.slot.id, miss);
  }

  /** The server has answered, or the read has failed. */
  remove(slot: Slot): void {
    if (this.#open.get(slot.id)?.slot === slot) this.#open.delete(slot.id);
  }

  /** The reply for a call made at `time`. Undefined if there is no read to share. */
  join(id: string, time: number, { timeout }: CallLimits): Promise<Reply> | undefined {
    const miss = this.#open.get(id);
    if (miss === undefined || time - miss.sentAt >= this.#maxAge) return undefined;
    if (timeout !== undefined) miss.settings.timeout = Math.max(timeout, miss.settings.timeout ?? 0);
    miss.lastJoinedAt = time;
    this.#joined.set(miss.slot, miss);
    return miss.reply.then(
      (reply) => {
        this.#joined.delete(miss.slot);
        return miss.slot.expiresAt < time ? secondReplyOf(miss) : reply;
      },
      (error: Error) => {
        this.#joined.delete(miss.slot);
        throw error;
      },
    );
  }

  /** For a slot that will hear of no more writes: sends the second read now, if a call that joined needs it. */
  repeatIfExpired(slot: Slot): void {
    const joinedAt = this.#joined.get(slot)?.lastJoinedAt;
    if (joinedAt !== undefined && slot.expiresAt < joinedAt) this.endSharing(slot);
  }

  /** One of the slot's keys has changed, or is about to. */
  readonly endSharing = (slot: Slot): void => {
    const miss = this.#joined.get(slot);
    this.remove(slot);
    this.#joined.delete(slot);
    if (miss !== undefined) secondReplyOf(miss).catch(ignore);
  };

  /** Any key may have changed, or be about to. */
  readonly endAllSharing = (): void => {
    this.#open.clear();
    this.sendSecondReads();
  };

  /** For every read that a call has joined. Sent any later, one could be overtaken on another connection. */
  readonly sendSecondReads = (): void => {
    for (const slot of this.#joined.keys()) this.endSharing(slot);
  };
}

function secondReplyOf(miss: Miss): Promise<Reply> {
  miss.secondReply ??= miss.repeat();
  return miss.secondReply;
}
