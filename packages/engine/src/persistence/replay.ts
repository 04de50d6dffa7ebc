import { writeSync } from 'node:fs';
import { run } from '../execution/command-executor';
import type { Command, Session } from '../execution/session';
import { ReplyError } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import type { ServerState } from '../state/server-state';
import { Stream } from '../values/stream';
import { CUT_NOTE, IDMP_NOTE, SEEN_NOTE } from './format';
import { localSession, runLocally } from './local-session';
import type { LogFile } from './log-file';
import { LogReader } from './reader';

function applyNote({ db }: Session, note: string, previous: Args): void {
  const [, first = 0, second = 0] = note.split(':').map(Number);
  if (note.startsWith(SEEN_NOTE)) {
    const consumer = db.get(previous[2], Stream)?.groups.get(previous[3])?.consumers.get(previous[4]);
    if (consumer) Object.assign(consumer, { seenAt: first, activeAt: second });
  } else if (note.startsWith(IDMP_NOTE)) {
    const producers = db.get(previous[1], Stream)?.producers;
    if (producers) Object.assign(producers, { added: first, duplicates: second });
  }
}

/** Runs each whole step, and returns the offset at which the last one ends. */
function* runSteps(server: ServerState<Command>, reader: LogReader): Generator<Promise<void>, number> {
  const session = localSession(server);
  let step: [offset: number, args: Args][] = [];
  let previous: Args | undefined;
  let isInTransaction = false;
  let end = 0;
  for (let offset = 0, record = reader.next(); record; offset = reader.offset, record = reader.next()) {
    if (typeof record === 'string') {
      if (previous) applyNote(session, record, previous);
    } else {
      const name = (record[0] as string).toUpperCase();
      if (name !== 'MULTI' && name !== 'EXEC') step.push([offset, record as readonly string[] as Args]);
      else if (isInTransaction === (name === 'MULTI')) throw reader.damage(`${name} is out of place`, offset);
      else isInTransaction = !isInTransaction;
    }
    if (isInTransaction) continue;
    for (const [at, args] of step) {
      const command = server.commands.full.lookup(args);
      if (!command?.accepts(args.length) || !(command.writes || command.name === 'select')) {
        throw reader.damage(`${JSON.stringify(args[0].slice(0, 40))} is no write that the engine knows`, at);
      }
      const preparation = command.prepare?.(args);
      if (preparation) yield preparation;
      const reply = run(session, command, args);
      if (reply instanceof ReplyError)
        throw reader.damage(`${command.name} failed with ${reply.message}`, at);
      previous = args;
    }
    step = [];
    end = reader.offset;
  }
  return end;
}

/**
 * Replaces the server's data with the file's, and cuts off a torn tail. It yields whatever a command must
 * load before its first use in this process, and returns the number of bytes cut off.
 */
export function* loadLog(server: ServerState<Command>, file: LogFile): Generator<Promise<void>, number> {
  const { keyspace } = server;
  const { journal } = keyspace;
  const reader = new LogReader(file);
  keyspace.journal = undefined;
  keyspace.loading = true;
  keyspace.notifier.configure('');
  keyspace.tick();
  runLocally(server, 'FLUSHALL');
  runLocally(server, 'FUNCTION', 'FLUSH');
  const end = yield* runSteps(server, reader);
  keyspace.journal = journal;
  keyspace.loading = false;
  keyspace.notifier.configure(server.config['notify-keyspace-events']);

  const torn = file.size - end;
  if (reader.tornBlockAt !== undefined) writeSync(file.fd, CUT_NOTE, reader.tornBlockAt);
  if (torn > 0) file.truncate(end);
  return torn;
}
