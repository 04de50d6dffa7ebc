import { type Call, PLAIN } from '../../commands/command';
import { keysOf } from '../../commands/key-positions';
import { CommandRequest } from '../../connection/command-request';
import { ignore, ownCall, ownQuery } from '../../connection/internal-commands';
import type { Request } from '../../connection/request';
import type { ReservedConnection } from '../../endpoint/reserved-connection';
import type { ReplyError } from '../../errors';
import type { Argument } from '../../resp/types';
import { errorInBlock } from './fan-out';
import type { ClusterNode } from './node';
import { ANY_SLOT, crossSlot, slotOfCalls } from './slots';

const EXISTS = ownQuery('EXISTS');

/**
 * A reserved connection that keeps a transaction in one slot, and keeps it correct while that slot migrates.
 */
export class SlotConnection implements ReservedConnection {
  readonly node: ClusterNode;
  readonly #inner: ReservedConnection;
  readonly #slot: number;
  /** The node is importing the slot, and serves it only after ASKING. */
  readonly #isAsking: boolean;
  readonly #keys = new Set<Argument>();
  #first: Request | undefined;

  constructor(inner: ReservedConnection, node: ClusterNode, slot: number, isAsking: boolean) {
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
  get ask(): ReplyError | undefined {
    const error = this.#first?.replyError;
    return error?.code === 'ASK' ? error : undefined;
  }

  send(request: Request): void {
    const slot = slotOfCalls(request.calls);
    const isBlock = request.kind === 'transaction';
    const isElsewhere = slot !== ANY_SLOT && slot !== this.#slot;
    const error = isElsewhere
      ? crossSlot('The transaction')
      : isBlock
        ? errorInBlock(request.calls)
        : undefined;
    if (error !== undefined) {
      request.reject(error);
      return;
    }
    // The BLPOP of `ProcessQueue` is sent before the declared keys are watched, so its ASK does not count
    // either.
    if (request.blocksFor === 0) this.#first ??= request;
    if (isBlock) this.#guardBlock(request.calls as Call[]);
    else if (request.kind === 'command') this.#guardRead(request.calls[0] as Call);
    this.#forward(request);
  }

  discard(reason: Error): void {
    this.#inner.discard(reason);
  }

  handOver(): ReservedConnection | undefined {
    const inner = this.#isAsking ? undefined : this.#inner.handOver();
    return inner && new SlotConnection(inner, this.node, this.#slot, false);
  }

  release(): void {
    this.#inner.release();
  }

  /**
   * WATCH does not see a key being created on the node that imports the slot. The server redirects a block
   * that names a key which is not here, so the block has to name every watched key.
   */
  #guardBlock(calls: Call[]): void {
    const unnamed = this.#keys;
    for (const call of calls) for (const key of keysOf(call) ?? []) unnamed.delete(key);
    if (unnamed.size > 0) calls.push(ownCall(EXISTS, [...unnamed]));
  }

  /**
   * Asked for one key, the importing node calls it missing even if the old node still has it. Asked for
   * several, it answers TRYAGAIN.
   */
  #guardRead(read: Call): void {
    const keys = this.#keys;
    const known = keys.size;
    for (const key of keysOf(read) ?? []) keys.add(key);
    if (!this.#isAsking || known === 0 || keys.size === known) return;
    this.#forward(new CommandRequest(EXISTS, [...keys], PLAIN, ignore, (error) => this.discard(error)));
  }

  #forward(request: Request): void {
    request.sendAfterAsking(this.#isAsking);
    this.#inner.send(request);
  }
}
