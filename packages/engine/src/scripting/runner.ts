import type { Command } from '../execution/session';
import { Session } from '../execution/session';
import { error, type Reply, ReplyError } from '../protocol/reply';
import type { Peer } from '../state/client';
import type { ServerState } from '../state/server-state';
import { Execution, type Job, SLICE_ENDED } from './execution';
import { Interpreter } from './lua/interpreter';
import { LimitReached, MAX_MEMORY_BYTES } from './lua/machine';

const SCRIPT_PEER: Peer = { address: 'lua', localAddress: '', send() {}, resume() {}, close() {} };

/** Runs the Lua of one server, within its limits. */
export class Runner {
  /** Milliseconds. */
  timeLimit = 5000;
  readonly #session: Session;
  #interpreter: Interpreter | undefined;

  constructor(server: ServerState<Command>) {
    this.#session = new Session(server, SCRIPT_PEER);
    this.#session.canBlock = false;
  }

  get usedBytes(): number {
    return this.#interpreter?.usedBytes ?? 0;
  }

  /**
   * Gives the job's reply, or throws its error. The engine's clock stands still, as in any command.
   * @param command Is charged with a failure that one of the script's own commands has caused.
   */
  run(caller: Session, job: Job, command?: Command): Reply {
    const session = this.#session;
    session.db = caller.db;
    session.noTouch = caller.noTouch;
    session.protocol = 2;
    this.#interpreter ??= new Interpreter(session.server.version);
    const execution = new Execution(session, job, this.timeLimit, caller.protocol);
    try {
      this.#interpreter.run(execution);
    } catch (thrown) {
      this.#interpreter = undefined;
      if (thrown === SLICE_ENDED) throw thrown;
      const effects = execution.hasEffects ? ' What it wrote until then stays.' : '';
      throw error(`Script stopped: ${this.#explain(thrown)}.${effects} script: ${job.name ?? 'new'}`);
    }
    const { reply, countedError } = execution;
    if (!(reply instanceof ReplyError)) return reply;
    // The executor counts a thrown error for INFO. One that is counted already is returned instead.
    if (!command || !countedError || !reply.message.startsWith(countedError.message)) throw reply;
    caller.server.stats.of(command).failed++;
    return reply;
  }

  #explain(thrown: unknown): string {
    if (!(thrown instanceof LimitReached)) return `Lua failed with ${thrown}`;
    if (thrown.limit === 'heap') return "its reply might not fit in Node's heap";
    return thrown.limit === 'time'
      ? `it ran longer than the limit of ${this.timeLimit} ms`
      : `it needed more memory than the limit of ${MAX_MEMORY_BYTES / 2 ** 20} MB`;
  }
}

/** Gives each server its own piece of state, made on first use. */
export function perServer<T>(
  create: (server: ServerState<Command>) => T,
): (server: ServerState<Command>) => T {
  const states = new WeakMap<ServerState<Command>, T>();
  return (server) => {
    if (!states.has(server)) states.set(server, create(server));
    return states.get(server) as T;
  };
}

export const runnerOf: (server: ServerState<Command>) => Runner = perServer((server) => new Runner(server));
