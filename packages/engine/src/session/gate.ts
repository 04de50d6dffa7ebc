import { quote } from '../protocol/inline';
import { error, type Reply, ReplyError, Status } from '../protocol/reply';
import { admit } from './admission';
import { type Args, Block, type Command } from './command';
import type { Hub } from './hub';
import type { Session } from './session';
import { redacted, stopwatch } from './stats';
import { Waiter } from './waiter';

const QUEUED = new Status('QUEUED');
const NO_AUTH = new ReplyError('NOAUTH Authentication required.');
const ALLOWED_WHILE_SUBSCRIBED = /^(?:[ps]?(?:un)?subscribe|ping|quit|reset)$/;

/** Roughly what holding an argument costs besides its bytes. */
const ARGUMENT_OVERHEAD_BYTES = 24;

export const execAborted = ({ message }: ReplyError): ReplyError =>
  new ReplyError(`EXECABORT Transaction discarded because of: ${message.replace(/^ERR /, '')}`);

/** The one way in for commands, whether from a socket, EXEC, a script or a log. */
export class Gate {
  /** The client whose request is running. */
  current: Session | undefined;
  readonly #hub: Hub;

  constructor(hub: Hub) {
    this.#hub = hub;
  }

  /** Takes one request as an atomic step. The reply goes to the session's peer, now or when it stops blocking. */
  submit(session: Session, request: readonly string[]): void {
    const { commands, keyspace, pause } = this.#hub;
    const args = request as Args;
    const command = commands.lookup(args);
    keyspace.tick();
    session.lastCommand = command;
    session.lastActiveAt = keyspace.now;

    if (!command?.accepts(args.length)) {
      this.#reject(session, command, commands.refusal(args));
      return;
    }
    const refusal = this.#refusal(session, command) ?? admit(session, command, args);
    if (refusal) {
      this.#reject(session, command, refusal);
      return;
    }
    if (pause.mode && pause.holds(session, command, args)) return;
    const preparation = command.prepare?.(args);
    if (preparation) {
      void this.#holdUntil(preparation, session, command, args);
      return;
    }

    const { transaction } = session;
    if (transaction && !command.controlsTransaction) {
      if (!transaction.aborted) {
        transaction.queue.push([command, args]);
        for (const arg of args) transaction.bytes += arg.length + ARGUMENT_OVERHEAD_BYTES;
      }
      session.reply(QUEUED);
      return;
    }

    this.current = session;
    const result = this.call(session, command, args);
    this.current = undefined;
    keyspace.journal?.commit();
    if (result instanceof Block) session.waiter = new Waiter(session, command, args, result);
    else session.reply(result);
    if (keyspace.ready.size > 0) this.settle();
  }

  /** Runs an admitted command within the current step, as EXEC and scripts do. Errors are returned. */
  call(session: Session, command: Command, args: Args): Reply | Block {
    const isMonitored = this.#hub.monitors.size > 0 && !command.has('admin');
    // Scripts carry this flag because they are shown before their own commands.
    const isShownFirst = isMonitored && command.has('skip_monitor');
    if (isShownFirst && command.category === 'scripting') this.#showMonitors(session, command, args);
    const startedAt = stopwatch();
    const result = this.#run(session, command, args);
    this.#hub.stats.ran(session, command, args, startedAt);
    if (isMonitored && !isShownFirst) this.#showMonitors(session, command, args);
    return result;
  }

  /** Runs a command of the engine's own, such as one from its file. Nothing refuses, counts or shows it. */
  replay(session: Session, command: Command, args: Args): Reply | Block {
    return this.#run(session, command, args);
  }

  /** Answers a request with an error in place of running it, with the usual consequences for a transaction. */
  refuse(session: Session, request: readonly string[], reason: ReplyError): void {
    session.lastCommand = this.#hub.commands.lookup(request);
    this.#reject(session, session.lastCommand, reason);
  }

  /** Runs a blocked command again, as a step of its own. */
  retry(session: Session, command: Command, args: Args): Reply | Block {
    this.current = session;
    const result = this.#run(session, command, args);
    this.current = undefined;
    this.#hub.keyspace.journal?.commit();
    return result;
  }

  /** Ends a step: serves the clients blocked on the keys that it changed, and on those that they change. */
  settle(): void {
    const { keyspace } = this.#hub;
    for (const [name, [db, key]] of keyspace.ready) {
      keyspace.ready.delete(name);
      for (const waiter of db.waiters.get(key) ?? []) waiter.retry(key);
    }
    keyspace.journal?.commit();
  }

  #run(session: Session, command: Command, args: Args): Reply | Block {
    const { keyspace, storage } = this.#hub;
    // Scripts and blocked commands get here without passing `#refusal`.
    if (storage?.refusal && command.writes) return storage.refusal;
    const { journal, counters } = keyspace;
    const { changes } = counters;
    keyspace.reading = command.onlyReads;
    keyspace.touching = !session.noTouch;
    if (journal) journal.stated = false;
    let result: Reply | Block;
    try {
      result = command.handler(session, args);
    } catch (thrown) {
      // Such as a value too large for V8. It fails this command, not the process that hosts the engine.
      const failure =
        thrown instanceof ReplyError ? thrown : error(`internal error in '${command.name}': ${thrown}`);
      this.#hub.stats.of(command).failed++;
      this.#hub.stats.countError(failure);
      result = failure;
    }
    if (journal && command.writes && !journal.stated && counters.changes !== changes)
      journal.append(session.db, args);
    return result;
  }

  async #holdUntil(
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
      this.#reject(session, command, error(`cannot load what '${command.name}' needs: ${thrown}`));
    }
    session.preparing = false;
    session.peer.resume();
  }

  #refusal(session: Session, command: Command): ReplyError | undefined {
    if (!session.authenticated && this.#hub.config.requirepass !== '' && !command.has('no_auth'))
      return NO_AUTH;
    if (session.transaction && command.has('no_multi'))
      return error('Command not allowed inside a transaction');
    if (
      session.subscriptions.size > 0 &&
      session.protocol === 2 &&
      !ALLOWED_WHILE_SUBSCRIBED.test(command.name)
    ) {
      return error(
        `Can't execute '${command.name}': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context`,
      );
    }
    const { monitors, storage } = this.#hub;
    if (storage?.refusal) {
      const queue = command.name === 'exec' ? session.transaction?.queue : undefined;
      if (command.writes || queue?.some(([queued]) => queued.writes)) return storage.refusal;
    }
    if (monitors.size > 0 && monitors.has(session) && (command.writes || command.onlyReads)) {
      return error("Replica can't interact with the keyspace");
    }
    return undefined;
  }

  #reject(session: Session, command: Command | undefined, reason: ReplyError): void {
    let reply = reason;
    if (command?.name === 'exec') {
      session.transaction = undefined;
      session.watch.clear();
      reply = execAborted(reason);
    } else if (session.transaction) {
      session.transaction.aborted = true;
    }
    if (command) this.#hub.stats.of(command).rejected++;
    this.#hub.stats.countError(reply);
    session.reply(reply);
  }

  #showMonitors(session: Session, command: Command, args: Args): void {
    const words = redacted(command, args).map((arg) => quote(arg));
    const time = `${(session.now / 1000).toFixed(3)}000`;
    const line = new Status(`${time} [${session.db.index} ${session.peer.address}] ${words.join(' ')}`);
    for (const monitor of this.#hub.monitors) monitor.deliver(line);
  }
}
