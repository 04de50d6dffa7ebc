import { slotOf } from '../key-slot';
import type { Argument } from '../resp/types';
import { tagBetween, tagForSlot } from '../routing/cluster/slots';

/**
 * A key of the client's own, named `head`, a hash tag and `tail`, in the slot of `key`. One address may stand
 * for several shards, so this holds without a cluster too.
 */
export function keyBeside(key: Argument | undefined, head: string, tail: string): string {
  return head + tagBetween(head, tail, slotOf(key ?? head)) + tail;
}

/** A key of the client's own in the slot of `key`. Where it can, it starts with `key`, so that one ACL pattern allows both. */
export function keyNamedAfter(key: Argument, purpose: string, keyPrefix: string): string {
  const slot = slotOf(key);
  const name = `${key}:pipewatch:${purpose}:${tagForSlot(slot)}`;
  return typeof key === 'string' && slotOf(name) === slot
    ? name
    : keyBeside(key, `${keyPrefix}pipewatch:${purpose}:`, '');
}
