import { error, push, ReplyError } from '../protocol/reply';
import type { Client } from '../state/client';
import type { Request, SlotRouter } from '../state/topology';
import type { Node } from './node';
import type { Shard } from './shard';
import { dataOf, keysInSlot, SLOT_COUNT, type SlotMap, slotOf } from './slot-map';

const CROSS_SLOT = new ReplyError("CROSSSLOT Keys in request don't hash to the same slot");
const TRY_AGAIN = new ReplyError('TRYAGAIN Multiple keys request during rehashing of slot');
const UNSERVED = new ReplyError('CLUSTERDOWN Hash slot not served');
const DOWN = new ReplyError('CLUSTERDOWN The cluster is down');

const IN_SCRIPT = new Map([
  [
    CROSS_SLOT,
    (name: string) => `Command '${name}' in script attempted to access keys that don't hash to the same slot`,
  ],
  [
    TRY_AGAIN,
    (name: string) =>
      `Unable to execute command '${name}' in script because undeclared keys were accessed during rehashing of the slot`,
  ],
  [UNSERVED, () => 'Script attempted to access a slot not served'],
  [DOWN, () => 'Script attempted to access a key while the cluster is down'],
]);

const redirection = (code: 'MOVED' | 'ASK', slot: number, { primary }: Shard): ReplyError =>
  new ReplyError(`${code} ${slot} ${primary.host}:${primary.port}`);

const isShardChannelCommand = ([command]: Request): boolean => /^(?:spublish|ssubscribe)$/.test(command.name);

/** The keys or shard channels of a request. */
function routedNames(request: Request): string[] {
  const [command, args] = request;
  return isShardChannelCommand(request)
    ? args.slice(1, command.keys[1] < 0 ? undefined : 2)
    : command.keysIn(args);
}

/** Answers for one node what Redis's `getNodeByQuery` does. */
export class ClusterRouter implements SlotRouter {
  /** While a script that must keep to one slot runs: that slot, once it is known. */
  confinedScript: { slot: number | undefined } | undefined;
  readonly #node: Node;
  readonly #slots: SlotMap;

  constructor(node: Node, slots: SlotMap) {
    this.#node = node;
    this.#slots = slots;
  }

  redirect(client: Client, requests: readonly Request[], writes: boolean): ReplyError | undefined {
    const [node, slots] = [this.#node, this.#slots];
    const keys = requests.flatMap(routedNames);
    const [firstKey] = keys;
    if (firstKey === undefined) return undefined;
    const slot = slotOf(firstKey);
    if (keys.some((key) => key !== firstKey && slotOf(key) !== slot)) return CROSS_SLOT;
    const owner = slots.ownerOf(slot);
    if (!owner) return UNSERVED;
    const isInvited = client.asking && slots.importing.get(slot)?.primary === node;
    // Shard channels stay with a slot's owner until the move ends, and any node of the shard serves them.
    if (requests.every((request) => isShardChannelCommand(request) || routedNames(request).length === 0))
      return owner.nodes.includes(node) || isInvited ? undefined : redirection('MOVED', slot, owner);
    if (slots.assignedSlots < SLOT_COUNT) return DOWN;

    const countMissing = (): number => keys.filter((key) => !dataOf(node).peek(key)).length;
    if (owner.primary === node) {
      const receiver = slots.migrating.get(slot);
      const missing = receiver && requests[0]?.[0].name !== 'migrate' ? countMissing() : 0;
      if (!receiver || missing === 0) return undefined;
      return missing < keys.length ? TRY_AGAIN : redirection('ASK', slot, receiver);
    }
    if (isInvited) return keys.some((key) => key !== firstKey) && countMissing() > 0 ? TRY_AGAIN : undefined;
    if (client.readsFromReplica && !writes && node.primary === owner.primary) return undefined;
    return redirection('MOVED', slot, owner);
  }

  refusalInScript(client: Client, request: Request): ReplyError | undefined {
    const [command] = request;
    const redirect = this.redirect(client, [request], command.writes);
    if (redirect)
      return error(
        IN_SCRIPT.get(redirect)?.(command.name) ??
          'Script attempted to access a non local key in a cluster node',
      );
    const [key] = routedNames(request);
    const script = this.confinedScript;
    if (!script || key === undefined) return undefined;
    script.slot ??= slotOf(key);
    return script.slot === slotOf(key)
      ? undefined
      : error('Script attempted to access keys that do not hash to the same slot');
  }
}

/** Gives a slot to another shard. As in Redis, keys left behind are deleted, and waiting clients are sent on. */
export function handOver(slots: SlotMap, slot: number, receiver: Shard): void {
  const former = slots.ownerOf(slot);
  slots.assign(slot, receiver);
  if (!former || former === receiver) return;
  for (const client of former.nodes.flatMap(({ server }) => [...server.clients])) {
    const { waiter, subscriptions } = client;
    if (waiter?.options.keys.some((key) => slotOf(key) === slot))
      waiter.finish(redirection('MOVED', slot, receiver));
    for (const channel of subscriptions.names.shard) {
      if (slotOf(channel) !== slot) continue;
      subscriptions.remove('shard', channel);
      client.deliver(push(['sunsubscribe', channel, subscriptions.count('shard')]));
    }
  }
  deleteKeys(former.primary, keysInSlot(former.primary, slot));
}

/** Deletes keys of a primary and of its replicas. */
export function deleteKeys(node: Node, keys: readonly string[]): void {
  const db = dataOf(node);
  const { journal } = node.server.keyspace;
  for (const key of keys) if (db.delete(key)) journal?.state(db, ['DEL', key]);
}
