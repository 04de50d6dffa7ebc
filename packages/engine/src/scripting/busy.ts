/**
 * A script holds the only thread, so no client can be told BUSY or send SCRIPT KILL while it runs. So a
 * script that has changed nothing by `busy-reply-threshold` is suspended: its run is thrown away, the server
 * answers BUSY for a while, and then the request runs again from the start, for twice as long. Once that
 * time is no less than `Runner.timeLimit`, as it is by default, the script is stopped at the limit instead.
 */
import { command, NO_KEYS } from '../commands/define';
import type { Command, Session } from '../execution/session';
import { systemClock } from '../keyspace/clock';
import { error, NO_REPLY, OK, type Reply, ReplyError } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import type { ServerState } from '../state/server-state';

type Family = 'SCRIPT' | 'FUNCTION';

interface Suspension {
  readonly family: Family;
  readonly request: Args;
  readonly startedAt: number;
  /** How long the last run was allowed. */
  readonly slice: number;
  killed: boolean;
  resume(): void;
}

const MIN_PAUSE_MS = 100;

const byRequest = new WeakMap<Args, Suspension>();
const byServer = new WeakMap<ServerState, Suspension>();

/** How many milliseconds a request's script may run before it is suspended. Throws if it has been killed. */
export function nextSlice({ server, canBlock }: Session, request: Args, name: string): number {
  const last = byRequest.get(request);
  if (last?.killed) throw error(`Script killed by user with SCRIPT KILL... script: ${name}`);
  if (!canBlock) return Infinity;
  return last ? 2 * last.slice : server.config['busy-reply-threshold'] || Infinity;
}

export function suspend(session: Session, request: Args, family: Family, slice: number): Reply {
  const { server } = session;
  const now = systemClock.now();
  const resume = (): void => {
    cancel();
    byServer.delete(server);
    server.busy = undefined;
    session.preparing = false;
    session.peer.resume();
  };
  const cancel = systemClock.schedule(now + Math.max(slice, MIN_PAUSE_MS), resume);
  const startedAt = byRequest.get(request)?.startedAt ?? now - slice;
  const suspension = { family, request, startedAt, slice, killed: false, resume };
  byRequest.set(request, suspension);
  byServer.set(server, suspension);
  const advice = `You can only call ${family} KILL or SHUTDOWN NOSAVE.`;
  server.busy = {
    client: session,
    refusal: new ReplyError(`BUSY Redis is busy running a script. ${advice}`),
  };
  session.postponed = request;
  session.preparing = true;
  return NO_REPLY;
}

/** The suspended script, if any. Throws BUSY if SCRIPT asks about a function, or FUNCTION about a script. */
export function suspended(server: ServerState, family: Family): Suspension | undefined {
  const suspension = byServer.get(server);
  if (suspension && suspension.family !== family) throw server.busy?.refusal;
  return suspension;
}

export const killCommand = (family: Family): Command =>
  command(`${family.toLowerCase()}|kill`, 2, 'noscript allow_busy', NO_KEYS, ({ server }) => {
    const suspension = suspended(server, family);
    if (!suspension) throw new ReplyError('NOTBUSY No scripts in execution right now.');
    suspension.killed = true;
    suspension.resume();
    return OK;
  });
