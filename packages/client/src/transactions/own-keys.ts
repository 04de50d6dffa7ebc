import { slotOf } from '../key-slot';
import type { Argument } from '../resp/types';
import { tagBetween } from '../routing/cluster/slots';

/**
 * A key of the client's own, named `head`, a hash tag and `tail`, in the slot of `key`. One address may stand
 * for several shards, so this holds without a cluster too.
 */
export function keyBeside(key: Argument | undefined, head: string, tail: string): string {
  return head + tagBetween(head, tail, slotOf(key ?? head)) + tail;
}
