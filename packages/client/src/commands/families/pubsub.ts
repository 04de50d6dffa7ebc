import { query, takes, write } from '../command';
import { listAt } from '../expanders';
import { countsByName, sum, union } from '../merges';
import { notPrefixed } from '../prefix';
import { integer, recordOf, strings } from '../readers';
import { keyless, toEveryPrimary } from '../traits';
import type { Key, Many, Optional, Value } from '../types';
import { givenExactly } from '../undo';

const channels = listAt(0, { mayBeEmpty: true });

export const pubsub = {
  /** Sends a message to a channel, and gives how many subscribers on this server got it. */
  publish: write(
    'PUBLISH',
    takes<[channel: Key, message: Value]>(),
    integer,
    {
      undo: { unfailing: givenExactly(2) },
    },
    keyless,
    { publishes: true },
  ),
  /** As `publish`, for a channel that lives on one shard of a cluster. Redis 7.0. */
  spublish: write('SPUBLISH', takes<[channel: Key, message: Value]>(), integer, notPrefixed, {
    publishes: true,
  }),
  /** The channels that have subscribers, or those of them that match a glob. */
  pubsubChannels: query('PUBSUB CHANNELS', takes<Optional<[pattern: Key]>>(), strings, toEveryPrimary(union)),
  /** How many subscribers each of these channels has, by channel. */
  pubsubNumSub: query(
    'PUBSUB NUMSUB',
    takes<Many<Key>>(channels),
    recordOf(integer),
    toEveryPrimary(countsByName),
  ),
  /** How many patterns have subscribers. */
  pubsubNumPat: query('PUBSUB NUMPAT', takes<[]>(), integer, toEveryPrimary(sum)),
  /** As `pubsubChannels`, for sharded channels. Redis 7.0. */
  pubsubShardChannels: query(
    'PUBSUB SHARDCHANNELS',
    takes<Optional<[pattern: Key]>>(),
    strings,
    toEveryPrimary(union),
  ),
  /** As `pubsubNumSub`, for sharded channels. Redis 7.0. */
  pubsubShardNumSub: query(
    'PUBSUB SHARDNUMSUB',
    takes<Many<Key>>(channels),
    recordOf(integer),
    toEveryPrimary(countsByName),
  ),
};
