/** Runs every command, whether it comes from a socket, EXEC, a script, the log or a primary. */
import { quote } from '../protocol/inline';
import { error, type Reply, ReplyError, Status } from '../protocol/reply';
import { Block } from '../state/blocking';
import type { Args } from '../state/command-spec';
import { HEAP_FULL, hasRoomForScript, heapCostOf, noteRelease, noteWork, reserveHeap } from '../state/heap';
import { redacted, stopwatch } from '../state/stats';
import {
  admit,
  isPaused,
  redirectOf,
  refusalByAcl,
  refusalByHeap,
  refusalByMode,
  refusalByRole,
} from './admission';
import type { Command, Session } from './session';
import { Waiter } from './waiter';

/** A cluster client must see these as they are, even in answer to EXEC. */
const REDIRECT = /^(?:MOVED|ASK|TRYAGAIN|CROSSSLOT|CLUSTERDOWN) /;
const QUEUED = new Status('QUEUED');

/** Roughly what holding an argument costs besides its bytes. */
const ARGUMENT_OVERHEAD_BYTES = 24;

export const execAborted = ({ message }: ReplyError): ReplyError =>
  new ReplyError(`EXECABORT Transaction discarded because of: ${message.replace(/^ERR /, '')}`);

/** Takes one request as an atomic step. The reply goes to the session's peer, now or when it stops blocking. */
export function submit(session: Session, request: readonly string[]): void {
  const { commands, keyspace, pause } = session.server;
  const args = request as Args;
  const command = commands.lookup(args);
  keyspace.tick();
  session.lastCommand = command;
  session.lastActiveAt = keyspace.now;

  if (!command?.accepts(args.length)) {
    reject(session, command, commands.refusal(args));
    return;
  }
  session.server.checkMemory();
  const refusal =
    refusalByMode(session, command) ??
    redirectOf(session, command, args) ??
    admit(session, command, args) ??
    refusalByRole(session, command, args) ??
    refusalByHeap(session, command, args);
  if (refusal) {
    reject(session, command, refusal);
    return;
  }
  if (isPaused(session, command, args)) {
    pause.hold(session, args);
    return;
  }
  const preparation = command.prepare?.(args);
  if (preparation) {
    void holdUntil(preparation, session, command, args);
    return;
  }

  const { transaction } = session;
  if (transaction && !command.controlsTransaction) {
    if (!transaction.aborted) {
      transaction.queue.push([command, args]);
      for (const arg of args) transaction.bytes += arg.length + ARGUMENT_OVERHEAD_BYTES;
      if (command.needsMemory) transaction.heapBytes += heapCostOf(command, args);
    }
    session.reply(QUEUED);
    return;
  }

  session.server.currentClient = session;
  session.server.isUnderWay = transaction !== undefined && transaction.heapBytes > 0;
  const result = call(session, command, args);
  keyspace.journal?.commit();
  session.server.currentClient = undefined;
  if (result instanceof Block)
    session.waiter = new Waiter(session, args, result, (again) => retry(session, command, again));
  else session.reply(result);
  if (keyspace.ready.size > 0) keyspace.serveBlockedClients();
}

/** Runs an admitted command within the current step, as EXEC and scripts do. Errors are returned. */
export function call(session: Session, command: Command, args: Args): Reply | Block {
  if (session.isScript) {
    // A script's commands have not passed `submit`.
    const refusal =
      refusalByRole(session, command, args) ??
      session.server.topology.router?.refusalInScript(session.caller, [command, args]);
    if (refusal) return counted(session, command, refusal);
  }
  if (command.needsMemory) {
    if (!reserveHeap(heapCostOf(command, args), session.server.isUnderWay))
      return counted(session, command, HEAP_FULL);
  } else if (command.writes || command.controlsTransaction) {
    if (session.isScript && !session.server.isUnderWay && !hasRoomForScript())
      return counted(session, command, HEAP_FULL);
    noteRelease();
  }
  session.server.isUnderWay ||= command.writes;
  const isMonitored = session.server.monitors.size > 0 && !command.has('admin');
  // EVAL and FCALL have `skip_monitor`, yet MONITOR shows them, before the commands that they call.
  const isShownFirst = isMonitored && command.has('skip_monitor');
  if (isShownFirst && command.category === 'scripting') showMonitors(session, command, args);
  const startedAt = stopwatch();
  const result = run(session, command, args);
  countCall(session, command, args, startedAt);
  if (isMonitored && !isShownFirst) showMonitors(session, command, args);
  return result;
}

/** Answers a request with an error in place of running it, with the usual consequences for a transaction. */
export function refuse(session: Session, request: readonly string[], reason: ReplyError): void {
  const command = session.server.commands.lookup(request);
  session.lastCommand = command;
  reject(session, command, reason);
}

/** Runs a blocked command again, as a step of its own. */
function retry(session: Session, command: Command, args: Args): Reply | Block {
  session.server.currentClient = session;
  // The user may have lost a permission during the wait.
  const denial = refusalByAcl(session, command, args);
  const result = denial ? counted(session, command, denial) : run(session, command, args);
  session.server.keyspace.journal?.commit();
  session.server.currentClient = undefined;
  return result;
}

/** Runs a command without admitting, counting or showing it, as is right for the engine's file or a primary's writes. */
export function run(session: Session, command: Command, args: Args): Reply | Block {
  const { keyspace, storage } = session.server;
  // Scripts and blocked commands get here without passing `refusalByMode`.
  if (storage?.refusal && command.writes) return storage.refusal;
  const { journal, counters } = keyspace;
  const { changes } = counters;
  keyspace.reading = command.onlyReads;
  keyspace.writing = command.writes;
  keyspace.touching = !session.noTouch;
  if (journal) journal.stated = false;
  let result: Reply | Block;
  try {
    result = command.handler(session, args);
  } catch (thrown) {
    // An unexpected error, such as a string too long for V8, fails this command and not the whole process.
    const failure =
      thrown instanceof ReplyError ? thrown : error(`internal error in '${command.name}': ${thrown}`);
    session.server.stats.of(command).failed++;
    session.server.stats.countError(failure);
    result = failure;
  }
  if (journal && command.writes && !journal.stated && counters.changes !== changes)
    journal.append(session.db, args);
  return result;
}

async function holdUntil(
  preparation: Promise<void>,
  session: Session,
  command: Command,
  args: Args,
): Promise<void> {
  session.postponed = args;
  session.preparing = true;
  try {
    await preparation;
  } catch (thrown) {
    session.postponed = undefined;
    reject(session, command, error(`cannot load what '${command.name}' needs: ${thrown}`));
  }
  session.preparing = false;
  session.peer.resume();
}

function reject(session: Session, command: Command | undefined, reason: ReplyError): void {
  let reply = reason;
  if (command?.name === 'exec') {
    session.transaction = undefined;
    session.watch.clear();
    if (!REDIRECT.test(reason.message)) reply = execAborted(reason);
  } else if (session.transaction) {
    session.transaction.abort();
  }
  session.reply(counted(session, command, reply));
}

/** Counts a refusal for INFO, and returns it. */
function counted({ server }: Session, command: Command | undefined, reason: ReplyError): ReplyError {
  if (command) server.stats.of(command).rejected++;
  server.stats.countError(reason);
  return reason;
}

/** Counts a command that has just ended, and logs it if it was slow. */
function countCall(session: Session, command: Command, args: Args, startedAt: number): void {
  const microseconds = (stopwatch() - startedAt) * 1000;
  const { config, slowLog, stats } = session.server;
  if (command.needsMemory) noteWork(microseconds);
  const counts = stats.of(command);
  counts.calls++;
  counts.microseconds += microseconds;
  const threshold = config['slowlog-log-slower-than'];
  if (microseconds >= threshold && threshold >= 0 && !command.has('skip_slowlog'))
    slowLog.add(session, redacted(command, args), microseconds);
}

function showMonitors(session: Session, command: Command, args: Args): void {
  const words = redacted(command, args).map((arg) => quote(arg));
  const time = `${(session.now / 1000).toFixed(3)}000`;
  const line = new Status(`${time} [${session.db.index} ${session.peer.address}] ${words.join(' ')}`);
  for (const monitor of session.server.monitors) monitor.deliver(line);
}
