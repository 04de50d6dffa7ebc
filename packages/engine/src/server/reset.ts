import type { Command } from '../execution/session';
import { setImmediate } from '../keyspace/clock';
import { storeOf } from '../persistence/commands';
import { runLocally } from '../persistence/local-session';
import type { ReplyError } from '../protocol/reply';
import type { Config } from '../state/config';
import type { ServerState } from '../state/server-state';

const CLEANING = ['FLUSHALL', 'SCRIPT FLUSH', 'FUNCTION FLUSH', 'SLOWLOG RESET', 'CONFIG RESETSTAT'];

/** Takes a server back to how it started, but for its connections. */
export async function resetServer(server: ServerState<Command>, config: Config): Promise<void> {
  server.pause.end();
  for (const { waiter } of server.clients) waiter?.finish(waiter.options.timeoutReply);
  // The requests that were held back run now, so that their writes are cleared too.
  await new Promise((resolve) => setImmediate(resolve));

  for (const request of CLEANING) runLocally(server, ...request.split(' '));
  for (const name of server.users.keys()) runLocally(server, 'ACL', 'DELUSER', name);
  for (const { transaction } of server.clients) if (transaction) transaction.aborted = true;
  server.configure(config);
  server.keyspace.serveBlockedClients();

  const store = storeOf(server);
  const failure = store && (await new Promise((resolve) => store.afterCommit(resolve)));
  if (failure) throw store.failure ?? new Error(`FLUSHALL failed: ${(failure as ReplyError).message}`);
}
