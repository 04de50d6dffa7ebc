import { setImmediate } from '../keyspace/clock';
import { storeOf } from '../persistence/commands';
import { runLocally } from '../persistence/local-session';
import type { ReplyError } from '../protocol/reply';
import type { Config } from '../session/config';
import type { Hub } from '../session/hub';

const CLEANING = ['FLUSHALL', 'SCRIPT FLUSH', 'FUNCTION FLUSH', 'SLOWLOG RESET', 'CONFIG RESETSTAT'];

/** Takes a hub back to how it started, but for its connections. */
export async function resetHub(hub: Hub, config: Config): Promise<void> {
  hub.pause.end();
  for (const { waiter } of hub.sessions) waiter?.finish(waiter.options.timeoutReply);
  // The requests that were held back run now, so that their writes are cleared too.
  await new Promise((resolve) => setImmediate(resolve));

  for (const request of CLEANING) runLocally(hub, ...request.split(' '));
  for (const name of hub.users.keys()) runLocally(hub, 'ACL', 'DELUSER', name);
  for (const { transaction } of hub.sessions) if (transaction) transaction.aborted = true;
  hub.configure(config);
  hub.gate.settle();

  const store = storeOf(hub);
  const failure = store && (await new Promise((resolve) => store.afterCommit(resolve)));
  if (failure) throw store.failure ?? new Error(`FLUSHALL failed: ${(failure as ReplyError).message}`);
}
