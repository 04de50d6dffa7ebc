import { PLAIN } from '../../commands/command';
import { keysOf } from '../../commands/key-positions';
import { CommandRequest } from '../../connection/command-request';
import { ignore, ownQuery } from '../../connection/direct';
import { MultiRequest } from '../../connection/multi-request';
import type { Request } from '../../connection/request';
import type { Lease } from '../../endpoint/lease';
import { ReplyError } from '../../errors';
import type { Argument } from '../../resp/types';
import type { ClusterNode } from './node';
import { crossSlot, slotOfKeys } from './slots';

const EXISTS = ownQuery('EXISTS');

/** A lease that keeps a transaction in one slot, and right while that slot migrates. */
export class ClusterLease implements Lease {
  readonly node: ClusterNode;
  readonly #inner: Lease;
  readonly #slot: number;
  /** The node is importing the slot, and serves it only after ASKING. */
  readonly #isAsking: boolean;
  readonly #keys = new Set<Argument>();
  #first: Request | undefined;

  constructor(inner: Lease, node: ClusterNode, slot: number, isAsking: boolean) {
    this.node = node;
    this.#inner = inner;
    this.#slot = slot;
    this.#isAsking = isAsking;
  }

  get failure(): Error | undefined {
    return this.#inner.failure;
  }

  /**
   * The ASK that the next attempt may follow. Only the reply to the first request counts: an ASK for a key read
   * later says nothing of the declared keys, which the importing node would report as missing.
   */
  get invitation(): ReplyError | undefined {
    const refusal = this.#first?.refusal;
    return refusal instanceof ReplyError && refusal.code === 'ASK' ? refusal : undefined;
  }

  send(request: Request): void {
    const keys = request.calls.flatMap((call) => keysOf(call) ?? []);
    if (keys.length > 0 && slotOfKeys(keys) !== this.#slot) {
      request.refuse(crossSlot('The transaction'));
      return;
    }
    this.#first ??= request;
    const watched = [...this.#keys];
    for (const key of keys) this.#keys.add(key);

    if (request instanceof MultiRequest) {
      // WATCH does not see a key being created on the importing node. Naming every key in the block makes
      // the server redirect it if any of them is not here.
      if (watched.length > 0) request.calls.push({ command: EXISTS, args: watched, settings: PLAIN });
    } else if (this.#isAsking && this.#keys.size > Math.max(1, watched.length)) {
      // Asked for one key, the importing node calls it missing even if the old node still has it. Asked for
      // several, it answers TRYAGAIN.
      this.#forward(new CommandRequest(EXISTS, [...this.#keys], PLAIN, ignore, (error) => this.spoil(error)));
    }
    this.#forward(request);
  }

  spoil(reason: Error): void {
    this.#inner.spoil(reason);
  }

  handOver(): Lease | undefined {
    const inner = this.#isAsking ? undefined : this.#inner.handOver();
    return inner && new ClusterLease(inner, this.node, this.#slot, false);
  }

  release(): void {
    this.#inner.release();
  }

  #forward(request: Request): void {
    request.needsAsking = this.#isAsking;
    this.#inner.send(request);
  }
}
