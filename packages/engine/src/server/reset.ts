import type { Command } from '../execution/session';
import { setImmediate } from '../keyspace/clock';
import { storeOf } from '../persistence/commands';
import { runLocally } from '../persistence/local-session';
import type { ReplyError } from '../protocol/reply';
import type { Config } from '../state/config';
import { randomId, type ServerState } from '../state/server-state';

/** No SCRIPT FLUSH: a client that has sent a script on its connection goes on to call it by its hash. */
const CLEANING = ['FLUSHALL', 'SLOWLOG RESET', 'CONFIG RESETSTAT'];

/** Drops what a real server keeps only in its process. */
export function forgetProcessState(server: ServerState<Command>): void {
  for (const request of ['SCRIPT FLUSH', 'SLOWLOG RESET', 'CONFIG RESETSTAT'])
    runLocally(server, ...request.split(' '));
  server.runId = randomId();
  server.lastClientId = 0;
}

/** Takes a server back to how it started, but for its connections. */
export async function resetServer(server: ServerState<Command>, config: Config): Promise<void> {
  server.pause.end();
  for (const { waiter } of server.clients) waiter?.finish(waiter.options.timeoutReply);
  // The requests that were held back run now, so that their writes are cleared too.
  await new Promise((resolve) => setImmediate(resolve));

  for (const request of CLEANING) runLocally(server, ...request.split(' '));
  for (const name of server.users.keys()) runLocally(server, 'ACL', 'DELUSER', name);
  server.resets++;
  server.configure(config);
  server.keyspace.tick();
  for (const client of server.clients) {
    client.transaction?.abort();
    client.watch.dirty ||= client.watch.size > 0;
    client.authenticated ||= config.requirepass === '';
    // The clock may have gone back.
    client.createdAt = Math.min(client.createdAt, client.now);
    client.lastActiveAt = client.now;
  }
  server.keyspace.serveBlockedClients();

  const store = storeOf(server);
  const failure = store && (await new Promise((resolve) => store.afterCommit(resolve)));
  if (failure) throw store.failure ?? new Error(`FLUSHALL failed: ${(failure as ReplyError).message}`);
}
