/**
 * A script holds the only thread, so nobody can be told BUSY or send SCRIPT KILL while it runs. But one that has
 * changed nothing can be dropped unnoticed. Past `busy-reply-threshold` it is, and the server answers as a busy
 * Redis does for a while; then the request runs again from the start, for twice as long.
 */
import { command, NO_KEYS } from '../commands/define';
import { systemClock } from '../keyspace/clock';
import { error, NO_REPLY, OK, type Reply, ReplyError } from '../protocol/reply';
import type { Args, Command } from '../session/command';
import type { Hub } from '../session/hub';
import type { Session } from '../session/session';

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
const byHub = new WeakMap<Hub, Suspension>();

/** How long a request may run now before it gives way. Throws if it has been killed. */
export function nextSlice({ hub, canBlock }: Session, request: Args, name: string): number {
  const last = byRequest.get(request);
  if (last?.killed) throw error(`Script killed by user with SCRIPT KILL... script: ${name}`);
  if (!canBlock) return Infinity;
  return last ? 2 * last.slice : hub.config['busy-reply-threshold'] || Infinity;
}

export function suspend(session: Session, request: Args, family: Family, slice: number): Reply {
  const { hub } = session;
  const now = systemClock.now();
  const resume = (): void => {
    cancel();
    byHub.delete(hub);
    hub.busy = undefined;
    session.preparing = false;
    session.peer.resume();
  };
  const cancel = systemClock.schedule(now + Math.max(slice, MIN_PAUSE_MS), resume);
  const startedAt = byRequest.get(request)?.startedAt ?? now - slice;
  const suspension = { family, request, startedAt, slice, killed: false, resume };
  byRequest.set(request, suspension);
  byHub.set(hub, suspension);
  const advice = `You can only call ${family} KILL or SHUTDOWN NOSAVE.`;
  hub.busy = { session, refusal: new ReplyError(`BUSY Redis is busy running a script. ${advice}`) };
  session.postponed = request;
  session.preparing = true;
  return NO_REPLY;
}

/** The script that keeps the server busy, if any. One of the other family refuses the command that asks. */
export function suspended(hub: Hub, family: Family): Suspension | undefined {
  const suspension = byHub.get(hub);
  if (suspension && suspension.family !== family) throw hub.busy?.refusal;
  return suspension;
}

export const killCommand = (family: Family): Command =>
  command(`${family.toLowerCase()}|kill`, 2, 'noscript allow_busy', NO_KEYS, ({ hub }) => {
    const suspension = suspended(hub, family);
    if (!suspension) throw new ReplyError('NOTBUSY No scripts in execution right now.');
    suspension.killed = true;
    suspension.resume();
    return OK;
  });
