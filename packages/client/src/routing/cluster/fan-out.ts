import type { Call } from '../../commands/command';
import { UsageError } from '../../errors';
import type { Reply } from '../../resp/types';
import { crossSlot, MANY_SLOTS } from './slots';

/** Makes one reply of several. */
export type Merge = (replies: Reply[]) => Reply;

export interface Broadcast {
  readonly merge: Merge;
  /** Settings are not replicated, and a replica that lacked them would show it after a failover. */
  readonly includesReplicas?: true;
  /** A node that refuses with this code has nothing to add, which is a failure only if none has. */
  readonly idleCode?: string;
}

export const sum: Merge = (replies) => (replies as number[]).reduce((total, count) => total + count, 0);
const first: Merge = (replies) => replies[0] as Reply;
const most: Merge = (replies) => Math.max(...(replies as number[]));
const joined: Merge = (replies) => (replies as Reply[][]).flat();
const union: Merge = (replies) => [
  ...new Map((replies as Reply[][]).flat().map((name) => [String(name), name])).values(),
];
const anyOne: Merge = (replies) => {
  const found = replies.filter((reply) => reply !== null);
  return found[Math.floor(Math.random() * found.length)] ?? null;
};
const byPosition =
  (merge: (column: Reply[], position: number) => Reply): Merge =>
  (replies) =>
    (replies[0] as Reply[]).map((_, at) =>
      merge(
        (replies as Reply[][]).map((reply) => reply[at] as Reply),
        at,
      ),
    );
const onAll = byPosition((flags) => Math.min(...(flags as number[])));
const countsByName = byPosition((column, at) => (at % 2 === 0 ? first(column) : sum(column)));

const each = (names: string, broadcast: Broadcast): [string, Broadcast][] =>
  names.split(', ').map((name) => [name, broadcast]);

/** Commands without keys that concern the whole cluster. */
const BROADCASTS = new Map([
  ...each('dbsize, pubsub numpat', { merge: sum }),
  ...each('keys', { merge: joined }),
  ...each('randomkey', { merge: anyOne }),
  ...each('flushall, flushdb, script load, script flush', { merge: first }),
  ...each('function load, function delete, function flush, function restore', { merge: first }),
  ...each('script exists', { merge: onAll }),
  ...each('script kill, function kill', { merge: first, idleCode: 'NOTBUSY' }),
  ...each('pubsub channels, pubsub shardchannels', { merge: union }),
  ...each('pubsub numsub, pubsub shardnumsub', { merge: countsByName }),
  ...each('config set, config rewrite, config resetstat, acl setuser', {
    merge: first,
    includesReplicas: true,
  }),
  ...each('acl deluser', { merge: most, includesReplicas: true }),
]);
const BROADCAST_WORDS = new Set([...BROADCASTS.keys()].map((name) => name.split(' ')[0]));

/** Commands that mean the same when each key is asked for on its own. */
const BY_KEY = new Set(['mget', 'del', 'exists', 'unlink', 'touch']);

export function broadcastOf({ command: { id }, args }: Call): Broadcast | undefined {
  if (!BROADCAST_WORDS.has(id)) return undefined;
  return BROADCASTS.get(id) ?? BROADCASTS.get(`${id} ${String(args[0]).toLowerCase()}`);
}

/** Why a command whose keys do not name one slot cannot be sent; undefined if it can. */
export function routingErrorOf({ command }: Call, slot: number): UsageError | undefined {
  if (slot === MANY_SLOTS) return BY_KEY.has(command.id) ? undefined : crossSlot(command.name);
  if (command.id !== 'scan') return undefined;
  return new UsageError('A SCAN cursor belongs to one node. On a cluster, use scanIterator().');
}

/** Why these commands cannot run together on one node, apart from their slots. */
export function errorInBlock(calls: readonly Call[]): UsageError | undefined {
  const wide = calls.find((call) => call.command.id === 'scan' || broadcastOf(call) !== undefined);
  return (
    wide &&
    new UsageError(
      `${wide.command.name} concerns every node of a cluster, but a transaction or a blocking pipeline runs on one. ` +
        'Send it by itself.',
    )
  );
}
