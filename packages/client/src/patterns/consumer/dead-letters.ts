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

/** Redis would fail the XADD and still run the XACK. */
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
  await redis.with({ binary: true }).watch(
    key,
    async (tx) => {
      assertCanHoldDeadLetters(key, String(await tx.type(key)));
      // XACK trips no WATCH, but the XADD of a rival that buries the same entry does.
      const claim = await member.claimOn(id);
      // Read again and raw, to keep every byte and any repeated field. Not through tx: producers would trip it.
      const [[stored]] = await redis
        .with({ binary: true })
        .multi()
        .call<[id: Buffer, fields: Buffer[]][]>('XRANGE', stream, id, id)
        .exec();
      if (claim === undefined ? stored !== undefined : claim.consumer !== member.name) return;
      const fields = stored?.[1] ?? Object.entries(entry.fields).flat();
      const notes = ['dead:id', id, 'dead:group', group, 'dead:deliveries', deliveries, 'dead:error', reason];
      return tx
        .multi()
        .call('XADD', key, '*', [...fields, ...notes])
        .xack(stream, group, id);
    },
    { once: true },
  );
}
