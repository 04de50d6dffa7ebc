import { call } from '../execution/command-executor';
import type { Command, Session } from '../execution/session';
import { Frames, NULL_ARRAY, OK, type Reply, ReplyError } from '../protocol/reply';
import { Transaction } from '../state/client';
import type { Args } from '../state/command-spec';
import { fail } from './arguments';
import { ALL_KEYS, command, NO_KEYS } from './define';

const FLAGS = 'noscript loading stale fast allow_busy';

/** The user may have lost a permission since the command was queued. */
function recheck({ user }: Session, queued: Command, args: Args): ReplyError | undefined {
  const denial = user?.denial(queued, args);
  if (!denial) return undefined;
  const lost = {
    command: 'execute the command or subcommand',
    key: 'touch the specified keys',
    channel: 'access one of the channels used as arguments',
  }[denial.kind];
  return new ReplyError(
    `NOPERM ACLs rules changed between the moment the transaction was accumulated and the EXEC call. This command is no longer allowed for the following reason: no permission to ${lost}`,
  );
}

function exec(session: Session): Reply {
  const { queue, aborted } = session.transaction ?? fail('EXEC without MULTI');
  const isBroken = session.watch.isBroken();
  session.transaction = undefined;
  session.watch.clear();
  if (aborted) throw new ReplyError('EXECABORT Transaction discarded because of previous errors.');
  if (isBroken) return NULL_ARRAY;
  const { canBlock } = session;
  session.canBlock = false;
  let replies: Reply[] = [];
  for (const [queued, args] of queue) {
    const { protocol } = session;
    const reply = recheck(session, queued, args) ?? (call(session, queued, args) as Reply);
    // A queued HELLO changes the protocol of its own reply and later ones only.
    if (session.protocol !== protocol)
      replies = replies.map((each) =>
        each instanceof Frames && each.protocol ? each : new Frames([each], protocol),
      );
    replies.push(reply);
  }
  session.canBlock = canBlock;
  return replies;
}

export const transactionCommands: Command[] = [
  command('multi', 1, FLAGS, NO_KEYS, (session) => {
    if (session.transaction) fail('MULTI calls can not be nested');
    session.transaction = new Transaction();
    return OK;
  }),
  command('exec', 1, 'noscript loading stale skip_slowlog', NO_KEYS, exec),
  command('discard', 1, FLAGS, NO_KEYS, (session) => {
    if (!session.transaction) fail('DISCARD without MULTI');
    session.transaction = undefined;
    session.watch.clear();
    return OK;
  }),
  command('watch', -2, FLAGS, ALL_KEYS, ({ transaction, watch, db }, args) => {
    if (transaction) fail('WATCH inside MULTI is not allowed');
    for (const key of args.slice(1)) watch.add(db, key);
    return OK;
  }),
  command('unwatch', 1, FLAGS, NO_KEYS, ({ watch }) => {
    watch.clear();
    return OK;
  }),
];
