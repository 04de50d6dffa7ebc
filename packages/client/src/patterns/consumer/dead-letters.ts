import { MAX_ARGUMENTS } from '../../atomic-limits';
import { UsageError } from '../../errors';
import { slotOf } from '../../key-slot';
import type { Membership } from './membership';
import type { ConsumedEntry } from './options';

/**
 * The default dead-letter stream: the first of these names in the slot of `fullKey`, which is `stream` behind
 * the client's key prefix. It is a stored name, so the rule must never change.
 */
export function deadLetterKeyFor(stream: string, fullKey: string): string {
  const prefix = fullKey.slice(0, -stream.length);
  const slot = slotOf(fullKey);
  const fits = (name: string): boolean => slotOf(prefix + name) === slot;
  const named = [`${stream}:dead`, `${stream}:dead:{${fullKey}}`].find(fits);
  if (named !== undefined) return named;
  // Stray braces can rule out every hash tag. The whole name is hashed then, so some number fits.
  let number = 0;
  while (!fits(`${stream}:dead:${number}`)) number++;
  return `${stream}:dead:${number}`;
}

export function assertCanHoldDeadLetters(key: string, type: string): void {
  if (type !== 'stream' && type !== 'none')
    throw new UsageError(`The dead-letter key "${key}" holds a ${type}, not a stream.`);
}

/** Copies an entry to the dead-letter stream and acknowledges it, both or neither. */
export async function bury(
  member: Membership,
  key: string,
  entry: ConsumedEntry,
  reason: string,
): Promise<void> {
  const { redis, stream, group } = member;
  const { id, deliveries } = entry;
  const claim = await member.claimOn(id);
  // Read again and raw, to keep every byte and any repeated field.
  const [type, [stored]] = await redis
    .with({ binary: true })
    .pipeline()
    .type(key)
    .call<[id: Buffer, fields: Buffer[]][]>('XRANGE', stream, id, id)
    .exec();
  assertCanHoldDeadLetters(key, String(type));
  // An entry that is neither pending nor stored was trimmed away, and this copy is the last.
  if (claim === undefined && stored !== undefined) return;
  const fields = stored?.[1] ?? Object.entries(entry.fields).flat();
  const notes = ['dead:id', id, 'dead:group', group, 'dead:deliveries', deliveries, 'dead:error', reason];
  const copy = [key, '*', ...fields, ...notes];
  if (copy.length > MAX_ARGUMENTS) {
    // Too many fields for a script. MULTI cannot check the claim again, which at worst makes a second copy.
    if (claim === undefined || claim.consumer === member.name)
      await redis.multi().xack(stream, group, id).call('XADD', copy).exec();
    return;
  }
  const batch = redis.atomic();
  if (claim !== undefined) batch.xpendingRange(stream, group, id, id, 1, member.name).expect({ not: null });
  // XACK goes first: a full server allows it, and then the rest of the transaction.
  const { ok } = await batch.xack(stream, group, id).call('XADD', copy).tryExec({ once: true });
  // A claim that ended just now need not have changed hands: renewing it drops an entry that was trimmed away.
  if (!ok && claim?.consumer === member.name) await bury(member, key, entry, reason);
}
