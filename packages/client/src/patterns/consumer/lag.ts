import { rankOf } from './ids';
import { ifGone, type Membership } from './membership';

const PAGE = 1000;

/** How far a whole group is behind. */
export interface ConsumerLag {
  /** Entries that no consumer of the group has been given yet. */
  waiting: number;
  /** Entries that were delivered and are not acknowledged. */
  pending: number;
}

export async function measureLag(member: Membership): Promise<ConsumerLag> {
  const { redis, stream } = member;
  const info = await redis.xinfoStream(stream).catch(ifGone(undefined));
  if (!info) return { waiting: 0, pending: 0 };
  const found = await member.groupInfo().catch(ifGone(undefined));
  const { pending = 0, lastDeliveredId = '0-0', lag } = found ?? {};
  if (info.firstEntry === null || rankOf(lastDeliveredId) < rankOf(info.firstEntry.id))
    return { waiting: info.length, pending };
  if (typeof lag === 'number') return { waiting: lag, pending };

  // Redis 6.2 keeps no count, and later versions lose theirs when an entry is deleted.
  let waiting = 0;
  for (let after: string | undefined = lastDeliveredId; after !== undefined; ) {
    const page: { id: string }[] = await redis.xrange(
      stream,
      `(${after}`,
      info.lastGeneratedId,
      'COUNT',
      PAGE,
    );
    waiting += page.length;
    after = page[PAGE - 1]?.id;
  }
  return { waiting, pending };
}
