import type { Reply } from '../resp/types';

/** Makes one reply of those that several nodes of a cluster gave. */
export type Merge = (replies: Reply[]) => Reply;

/** How a command without keys is sent to a whole cluster. */
export interface Broadcast {
  readonly merge: Merge;
  /** Settings are not replicated, and a replica that lacked them would show it after a failover. */
  readonly includesReplicas?: boolean;
  /** A node that refuses with this code has nothing to add, which is a failure only if none has. */
  readonly idleCode?: string;
}

export const sum: Merge = (replies) => (replies as number[]).reduce((total, count) => total + count, 0);
export const first: Merge = (replies) => replies[0] as Reply;
export const most: Merge = (replies) => Math.max(...(replies as number[]));
export const joined: Merge = (replies) => (replies as Reply[][]).flat();
export const union: Merge = (replies) => [
  ...new Map((replies as Reply[][]).flat().map((name) => [String(name), name])).values(),
];
export const anyOne: Merge = (replies) => {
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

export const trueOnAll = byPosition((flags) => Math.min(...(flags as number[])));
export const countsByName = byPosition((column, at) => (at % 2 === 0 ? first(column) : sum(column)));
