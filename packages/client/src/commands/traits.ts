import type { Argument } from '../resp/types';
import type { BlockingTime } from './blocking';
import { type KeyFinder, noKeys } from './key-finders';
import { type Broadcast, first, type Merge } from './merges';
import type { Undo } from './undo';

/** What a declaration says of a command besides its name, access, parameters and reply. */
export interface Traits {
  /**
   * Default: one key, in the first argument after any subcommand. A sharded channel counts as a key, since it
   * chooses the cluster slot.
   */
  keys?: KeyFinder | 'unknown';
  /** Replaces the default of putting the prefix before each key. Changes `args` in place. */
  applyPrefix?: (args: Argument[], prefix: string) => void;
  /** Throws for arguments that must not reach the server. */
  check?: (args: readonly Argument[]) => void;
  blockingTime?: BlockingTime;
  broadcast?: Broadcast;
  /** It means the same when a cluster is asked slot by slot. The replies are then summed, or put in key order. */
  splitBySlot?: 'sum' | 'in key order';
  /** Its cursor means something only to the server that gave it. */
  hasCursor?: boolean;
  /** A replica accepts it, but subscribers on the primary would miss the message. */
  publishes?: boolean;
  /** An error may then come after some writes, and those may be to keys that it does not name. */
  runsScript?: boolean;
  /** Its reply can change while its keys do not, so it cannot be cached. */
  volatile?: boolean;
  /** Its arguments, reply or error may hold a password, so traces leave them out. */
  hasSecrets?: boolean;
  /** Makes the reply's strings Buffers whatever the client's format, as DUMP needs. */
  alwaysBinary?: boolean;
  /** Every array of strings in the reply alternates between a name, which is read as text, and a value. */
  hasNames?: boolean;
  /** Which hash fields the reply rests on: those that the arguments name, those that the reply names, or all. */
  readsFields?: 'named' | 'replied' | 'all';
  /** How the commit step takes the command back. A `read` needs none. */
  undo?: Undo;
}

/** Traits without `undo`, so that the compiler can tell which commands `atomic()` offers. */
export type Trait = Omit<Traits, 'undo'>;

export const keyless: Trait = { keys: noKeys };
export const volatile: Trait = { volatile: true };
export const withCursor: Trait = { hasCursor: true, volatile: true };
export const withSecrets: Trait = { hasSecrets: true };

export function toEveryPrimary(merge: Merge = first, idleCode?: string): Trait {
  return { keys: noKeys, broadcast: { merge, idleCode } };
}

export function toEveryNode(merge: Merge = first): Trait {
  return { keys: noKeys, broadcast: { merge, includesReplicas: true } };
}
