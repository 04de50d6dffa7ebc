import type { PendingSummary } from '../../commands/public-types';
import { isOutOfMemory } from '../../retry';
import { idAt, rankOf } from './ids';
import { type Membership, NAME_PREFIX } from './membership';
import type { Workers } from './workers';

/** A consumer is forgotten after this many times `claimAfter` without a sign of life. */
const FORGET_FACTOR = 10;
const ALL = 2 ** 31 - 1;
/** Makes an entry due for takeover under any `claimAfter`. */
const LONG_IDLE = 2 * 24 * 60 * 60 * 1000;

/**
 * Renews the claims on the workers' entries, and drops those that another consumer has taken over. True if
 * entries are pending for this consumer that it never received.
 */
export async function renewClaims(member: Membership, workers: Workers, minIdle: number): Promise<boolean> {
  const held = workers.heldIds();
  const { entries, at } = await member.pending();
  const aging = entries.filter(({ idle }) => idle >= minIdle);
  await member.reclaim({ entries: aging.filter(({ id }) => held.has(id)), at });

  const mine = new Set(entries.map(({ id }) => id));
  const missing = workers.queuedIds.filter((id) => held.has(id) && !mine.has(id));
  // Missing entries that are still in the stream went to another consumer. The others were deleted, and the
  // workers keep their last copy.
  const found = await member.fieldsOf(missing);
  if (missing.length > 0) workers.drop(new Set(missing.filter((_, index) => found[index] !== undefined)));
  return aging.some(({ id }) => !held.has(id));
}

/** On the way out: lets the next consumer have unfinished entries at once, or else removes this one's name. */
export async function leaveGroup(member: Membership, stillRunning: string[]): Promise<void> {
  const { entries, at } = await member.pending();
  if (entries.length === 0) return forget(member, member.name);
  const running = new Set(stillRunning);
  await member.reclaim({ entries: entries.filter(({ id }) => !running.has(id)), at }, 'IDLE', LONG_IDLE);
}

/** Removes the names of consumers that died. Only Pipewatch's, as only they show signs of life while idle. */
export async function forgetDeadConsumers(member: Membership): Promise<void> {
  const { redis, stream, group, settings } = member;
  await member.markAlive();
  for (const { name, pending, idle } of await redis.xinfoConsumers(stream, group)) {
    if (name.startsWith(NAME_PREFIX) && pending === 0 && idle > settings.claimAfter * FORGET_FACTOR)
      await forget(member, name);
  }
}

async function forget({ redis, stream, group }: Membership, name: string): Promise<void> {
  const [dropped] = await redis
    .multi()
    .xpendingRange(stream, group, '-', '+', ALL, name)
    .xgroupDelConsumer(stream, group, name)
    .exec()
    .catch((error) => {
      // A full server takes no transaction. The name can wait for a later round; the trimming that follows cannot.
      if (isOutOfMemory(error)) return [[]] as const;
      throw error;
    });
  // The consumer came back to life at the last moment, and DELCONSUMER took its entries off the pending list.
  const ids = dropped.map(({ id }) => id);
  if (ids.length > 0) await redis.xclaimJustId(stream, group, name, 0, ids, 'FORCE');
}

/** Drops the entries that every group has read and acknowledged. */
export async function trimAcknowledged({ redis, stream }: Membership): Promise<void> {
  // In this order, an entry delivered between the two look-ups is past the id that the first one gave.
  const groups = await redis.xinfoGroups(stream);
  if (groups.length === 0) return;
  const batch = redis.pipeline();
  for (const { name } of groups) batch.xpending(stream, name);
  const summaries = (await batch.exec()) as PendingSummary[];
  const needed = [
    ...groups.map(({ lastDeliveredId }) => rankOf(lastDeliveredId) + 1n),
    ...summaries.flatMap(({ firstId }) => (firstId === null ? [] : [rankOf(firstId)])),
  ];
  const keepFrom = idAt(needed.sort((a, b) => Number(a - b))[0] as bigint);
  // The approximate form stops after some thousands of entries, so a long stream does not hold the server.
  while ((await redis.xtrim(stream, 'MINID', '~', keepFrom)) > 0);
  await redis.xtrim(stream, 'MINID', keepFrom);
}
