import { withoutContext } from '../../async-context';
import { ask, ownQuery, tell } from '../../connection/internal-commands';
import { ReplyError, UsageError } from '../../errors';
import { slotOf } from '../../key-slot';
import type { Argument } from '../../resp/types';
import { crossSlot, MANY_SLOTS, slotOfKeys, tagBetween } from '../../routing/cluster/slots';
import type { Dispatcher } from '../../routing/dispatcher';
import { nextTick, now, setTimeout } from '../../timers';
import { bind, unbind } from './binding';
import type { Once, OnceKeys } from './once';

const ZDIFF = ownQuery('ZDIFF');
/**
 * Declared a query, as it is safe to send twice. As a write, it would keep earlier steps from being resent
 * after a lost connection.
 */
const ZREM = ownQuery('ZREM');

/** Milliseconds between a busy client's removals of ids, which would otherwise double its packets. */
const FORGET_INTERVAL = 25;
/** How many sorted sets share the bindings of ids to slots. Few enough that each is used, and so cleaned, often. */
const BINDING_SETS = 256;

const headOf = (prefix: string): string => `${prefix}pipewatch:once:`;
const bindingSet = (head: string, number: number): string => `${head}{${number}}:#slots`;
/** False where a hash tag in the key prefix puts every key in one slot. */
const spansSlots = (head: string): boolean =>
  !head.includes('{') || slotOf(bindingSet(head, 0)) !== slotOf(bindingSet(head, 1));

export const isCrossSlot = (error: unknown): boolean =>
  error instanceof ReplyError && (error.code === 'CROSSSLOT' || isCrossSlot(error.cause));

export function usedInOtherSlot({ name }: Once): UsageError {
  return new UsageError(
    `The once id "${name}" was already tried with keys in another slot, where it may yet commit. ` +
      'Nothing was sent. Repeat it with keys in that slot, or use a new id.',
  );
}

/**
 * Knows where `once` ids are stored. A server without shards has one sorted set for all. With shards each slot
 * has its own, and a named id is first bound to its transaction's slot, so that it cannot commit in two.
 */
export class OnceStore {
  readonly #dispatcher: Dispatcher;
  readonly #isCluster: boolean;
  /** Undefined until the server has said whether it takes keys of several slots in one command. */
  #hasShards: boolean | undefined;
  #asking: Promise<void> | undefined;
  #nextFlushAt = 0;
  readonly #toForget = new Map<string, string[]>();

  constructor(dispatcher: Dispatcher, isCluster: boolean) {
    this.#dispatcher = dispatcher;
    this.#isCluster = isCluster;
    if (isCluster) this.#hasShards = true;
  }

  /**
   * Sets `once.keys` for a transaction on `keys`. If that takes a round trip it gives a promise, of false
   * where the id is bound to another slot; `once.keys` are then that slot's.
   */
  locate(once: Once, prefix: string, keys: readonly Argument[]): Promise<boolean> | undefined {
    const head = headOf(prefix);
    const isOneSlot = !spansSlots(head);
    if (!this.#isCluster && (isOneSlot || this.#hasShards === false)) {
      once.keys = { set: `${head}#ids`, oldKey: once.name && head + once.name, assumesOneShard: !isOneSlot };
      return undefined;
    }
    if (this.#hasShards === undefined) {
      return this.#askForShards(head).then(() => this.locate(once, prefix, keys) ?? true);
    }
    // Checked before the id is bound, so that the corrected call can still use it.
    if (this.#isCluster && slotOfKeys(keys) === MANY_SLOTS) throw crossSlot('The transaction');
    const slot = slotOf(keys[0] ?? head);
    once.keys = this.#keysInSlot(once, head, slot);
    return once.name === undefined || isOneSlot ? undefined : this.#bind(once, head, slot);
  }

  /** After a CROSSSLOT. True if it is news that the server has shards, so that another try may work. */
  noteShards(once: Once): boolean {
    if (!once.keys.assumesOneShard) return false;
    this.#hasShards = true;
    return true;
  }

  /** Removes the id of `once: true`, which nobody will ask about. Calls that end together share a command. */
  forget({ name, keys: { set }, member }: Once): void {
    if (name !== undefined) return;
    if (this.#toForget.size === 0) {
      this.#dispatcher.beginTask();
      if (now() >= this.#nextFlushAt) nextTick(() => this.#flush());
      else withoutContext(() => setTimeout(() => this.#flush(), FORGET_INTERVAL));
    }
    const members = this.#toForget.get(set);
    if (members === undefined) this.#toForget.set(set, [set, member]);
    else members.push(member);
  }

  /** For a call that has surely committed nothing. */
  abandon({ name, tentativeBinding, isInDoubt }: Once): void {
    if (tentativeBinding !== undefined && !isInDoubt)
      unbind(this.#dispatcher.router, tentativeBinding, name as string);
  }

  #flush(): void {
    for (const args of this.#toForget.values()) tell(this.#dispatcher.router, ZREM, args);
    this.#toForget.clear();
    this.#nextFlushAt = now() + FORGET_INTERVAL;
    this.#dispatcher.endTask();
  }

  #keysInSlot({ name }: Once, head: string, slot: number): OnceKeys {
    const inSlot = (tail: string): string => head + tagBetween(head, tail, slot) + tail;
    return {
      set: inSlot('#ids'),
      oldKey: this.#isCluster ? name && inSlot(name) : undefined,
      assumesOneShard: false,
    };
  }

  #askForShards(head: string): Promise<void> {
    if (this.#asking !== undefined) return this.#asking;
    const keys = [0, 1, 2, 3].map((number) => `${head}{${number}}:#none`);
    this.#asking = ask(this.#dispatcher.router, ZDIFF, [`${keys.length}`, ...keys])
      .catch((error) => {
        // Any other refusal is the commit's to report.
        if (error instanceof ReplyError) return error;
        throw error;
      })
      .then((reply) => {
        this.#hasShards ??= isCrossSlot(reply);
      })
      .finally(() => {
        this.#asking = undefined;
      });
    this.#dispatcher.order.holdAll(this.#asking);
    return this.#asking;
  }

  async #bind(once: Once, head: string, slot: number): Promise<boolean> {
    const name = once.name as string;
    const set = bindingSet(head, slotOf(name) % BINDING_SETS);
    const bound = await bind(this.#dispatcher.router, set, name, slot, once.ttl);
    if (bound.isTentative) once.tentativeBinding = set;
    if (bound.slot !== slot) once.keys = this.#keysInSlot(once, head, bound.slot);
    return bound.slot === slot;
  }
}
