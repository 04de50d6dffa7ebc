import type { ReplyError } from '../protocol/reply';
import type { Client } from './client';
import type { Args, CommandSpec } from './command-spec';

export type Request = readonly [command: CommandSpec, args: Args];

/** Decides which requests a cluster node may serve. */
export interface SlotRouter {
  /** MOVED, ASK, CROSSSLOT and the like, for a request or for all those of a transaction. */
  redirect(client: Client, requests: readonly Request[], writes: boolean): ReplyError | undefined;
  /** Why a script that `client` runs may not call a command here. */
  refusalInScript(client: Client, request: Request): ReplyError | undefined;
}

/** A server's place among others. */
export interface Topology {
  readonly mode: 'standalone' | 'cluster' | 'sentinel';
  readonly router?: SlotRouter | undefined;
  readonly onlineReplicas: number;
  /** INFO's Replication section. */
  info(): Record<string, string | number>;
}

export const ALONE: Topology = {
  mode: 'standalone',
  onlineReplicas: 0,
  info: () => ({ role: 'master', connected_slaves: 0, master_repl_offset: 0 }),
};
