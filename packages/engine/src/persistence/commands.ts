import { fail, toCount, toKeyword, toRange, toTimeoutInMs } from '../commands/arguments';
import { command, NO_KEYS } from '../commands/define';
import type { Command } from '../execution/session';
import { error, OK, Status, SYNTAX_ERROR } from '../protocol/reply';
import type { ServerState } from '../state/server-state';
import { Store } from './store';

const FLAGS = 'admin noscript no_async_loading';

export const storeOf = ({ storage }: ServerState): Store | undefined =>
  storage instanceof Store ? storage : undefined;

/** Without a folder the data lasts as long as the engine, through `stop` and `start`, so a save is only noted. */
function noteSave(server: ServerState): void {
  server.lastSave = { at: server.keyspace.now, changes: server.keyspace.counters.changes };
}

/** The engine has one file, so saving and rewriting are the same compaction. */
export const persistenceCommands: Command[] = [
  command('save', 1, `${FLAGS} no_multi`, NO_KEYS, (session) => {
    const store = storeOf(session.server);
    if (!store) {
      noteSave(session.server);
      return OK;
    }
    const timeoutReply = error('SAVE was unblocked before it ended');
    const wait = session.block({ keys: [], timeout: 0, timeoutReply });
    store.compact((failure) => {
      const { waiter } = session;
      if (waiter?.options.timeoutReply !== timeoutReply) return;
      waiter.finish(failure ? error(`cannot save: ${failure.message}`) : OK);
    });
    return wait;
  }),
  command('bgsave', -1, FLAGS, NO_KEYS, ({ server }, args) => {
    if (args.length > 2) throw SYNTAX_ERROR;
    if (args.length === 2) toKeyword(args[1], 'schedule');
    const store = storeOf(server);
    const isCompacting = store?.isCompacting;
    if (isCompacting && args.length === 1) fail('Background save already in progress');
    if (store) store.compact();
    else noteSave(server);
    return new Status(`Background saving ${isCompacting ? 'scheduled' : 'started'}`);
  }),
  command('bgrewriteaof', 1, FLAGS, NO_KEYS, ({ server }) => {
    const store = storeOf(server);
    if (store?.isCompacting) fail('Background append only file rewriting already in progress');
    store?.compact();
    return new Status('Background append only file rewriting started');
  }),
  command('lastsave', 1, 'loading stale fast', NO_KEYS, ({ server }) =>
    Math.floor(server.lastSave.at / 1000),
  ),
  // The reply waits for the fsync requested here. No replica keeps a file, so waiting for one times out.
  command('waitaof', 4, 'blocking', NO_KEYS, (session, args) => {
    const local = toRange(args[1], 0, 1);
    const replicas = toCount(args[2]);
    const timeout = toTimeoutInMs(session, args[3]);
    const store = storeOf(session.server);
    if (local && !store) fail('WAITAOF cannot be used when numlocal is set but appendonly is disabled.');
    store?.requireSync();
    const synced = [store ? 1 : 0, 0];
    return replicas === 0 ? synced : session.block({ keys: [], timeout, timeoutReply: synced });
  }),
];
