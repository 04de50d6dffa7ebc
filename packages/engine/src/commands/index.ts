import type { Command } from '../execution/session';
import { aclCommand } from './acl';
import { bitfieldCommands } from './bitfield';
import { bitmapCommands } from './bitmaps';
import { clientCommand } from './client';
import { configCommand } from './config';
import { connectionCommands } from './connection';
import { counterCommands } from './counters';
import { clusterModeCommands, diagnosticCommands } from './diagnostics';
import { dumpCommands } from './dump';
import { geoCommands } from './geo';
import { hashExpiryCommands } from './hash-expiry';
import { hashCommands } from './hashes';
import { hyperLogLogCommands } from './hyperloglog';
import { infoCommand } from './info';
import { commandCommand } from './introspection';
import { keyExpiryCommands } from './key-expiry';
import { keyCommands } from './keys';
import { lcsCommand } from './lcs';
import { listCommands } from './lists';
import { pubsubCommands } from './pubsub';
import { databaseCommands, serverCommands } from './server';
import { setCommands } from './sets';
import { sortCommands } from './sort';
import { sortedSetAlgebraCommands } from './sorted-set-algebra';
import { sortedSetRangeCommands } from './sorted-set-ranges';
import { sortedSetCommands } from './sorted-sets';
import { streamAddCommands } from './stream-add';
import { streamGroupCommands } from './stream-groups';
import { streamPendingCommands } from './stream-pending';
import { streamReadCommands } from './stream-read';
import { streamCommands } from './streams';
import { stringCommands } from './strings';
import { transactionCommands } from './transactions';

function family(category: string, ...members: (Command | Command[])[]): Command[] {
  const all = members.flat();
  for (const member of all)
    for (const each of [member, ...member.subcommands.values()]) each.category = category;
  return all;
}

export const commands: readonly Command[] = [
  ...family('string', stringCommands, counterCommands, lcsCommand),
  ...family('bitmap', bitmapCommands, bitfieldCommands),
  ...family('keyspace', keyCommands, keyExpiryCommands, databaseCommands, dumpCommands),
  ...family('hash', hashCommands, hashExpiryCommands),
  ...family('list', listCommands, sortCommands),
  ...family('set', setCommands),
  ...family('sortedset', sortedSetCommands, sortedSetRangeCommands, sortedSetAlgebraCommands),
  ...family(
    'stream',
    streamCommands,
    streamAddCommands,
    streamReadCommands,
    streamPendingCommands,
    streamGroupCommands,
  ),
  ...family('geo', geoCommands),
  ...family('hyperloglog', hyperLogLogCommands),
  ...family('pubsub', pubsubCommands),
  ...family('transaction', transactionCommands),
  ...family('connection', connectionCommands, clientCommand, commandCommand, clusterModeCommands),
  ...family('', serverCommands, infoCommand, configCommand, aclCommand, diagnosticCommands),
];
