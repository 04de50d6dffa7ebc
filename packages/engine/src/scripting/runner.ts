import { error, type Protocol, type Reply, ReplyError } from '../protocol/reply';
import type { Hub } from '../session/hub';
import { type Peer, Session } from '../session/session';
import { loadDigest } from '../values/digest';
import { type Host, Interpreter, type LuaValue } from './lua/interpreter';
import { LimitReached, loadLua, MAX_MEMORY_BYTES } from './lua/machine';
import { REDIS_API, type ScriptContext } from './redis-api';
import { Result } from './result';

/** One piece of work for the Lua runtime. */
export interface Job {
  kind: 'compile' | 'eval' | 'load' | 'call' | 'forget';
  /** The name under which the runtime keeps the compiled source. */
  id: string;
  source: string;
  /** The script's hash or the function's name, for error messages. */
  name?: string;
  keys?: readonly string[];
  args?: readonly string[];
  readOnly?: boolean;
  /** Receives each function that a library registers. */
  register?(args: LuaValue[]): void;
}

const SCRIPT_PEER: Peer = { address: 'lua', localAddress: '', send() {}, resume() {}, close() {} };

/** The `prepare` of every command that runs Lua. A script can call any command, so it needs all they need. */
export function prepareLua(): Promise<void> | undefined {
  const [lua, digest] = [loadLua(), loadDigest()];
  return lua || digest ? Promise.all([lua, digest]).then(() => {}) : undefined;
}

/** The host's side of one job. */
class Execution implements Host, ScriptContext {
  readonly readOnly: boolean;
  failure: ReplyError | undefined;

  constructor(
    readonly session: Session,
    readonly job: Job,
    readonly result: Result,
  ) {
    this.readOnly = job.readOnly ?? false;
  }

  get protocol(): Protocol {
    return this.session.protocol;
  }

  invoke(name: string, args: LuaValue[]): Reply | boolean | undefined {
    const { job } = this;
    switch (name) {
      case 'job':
        return [
          job.kind,
          (Math.random() * 2 ** 31) | 0,
          job.id,
          job.keys ?? [],
          job.args ?? [],
          job.name ?? '',
        ];
      case 'source':
        return job.source;
      case 'emit':
        return void this.result.add(args, this.protocol);
      case 'register':
        return void job.register?.(args);
      case 'fail':
        this.failure = new ReplyError(this.#describe(args[0] as string, args[1]));
        return undefined;
      default:
        return REDIS_API[name]?.(this, args);
    }
  }

  /** `line` is undefined for a failure to compile, and null where a tail call has erased it. */
  #describe(message: string, line: LuaValue | undefined): string {
    const { kind, name } = this.job;
    if (line === undefined) return message;
    if (kind === 'load') return `ERR Error registering functions: ${message}`;
    return `${message} script: ${name}, on @user_${kind === 'eval' ? 'script' : 'function'}:${line ?? '?'}.`;
  }
}

/** Runs the Lua of one server, within its limits. */
export class Runner {
  /** Milliseconds. Nothing else is served meanwhile, so no SCRIPT KILL could end a script. */
  timeLimit = 5000;
  readonly #session: Session;
  #interpreter: Interpreter | undefined;

  constructor(hub: Hub) {
    this.#session = new Session(hub, SCRIPT_PEER);
    this.#session.canBlock = false;
  }

  /** Gives the job's reply, or throws its error. The clock stands still, as it does throughout a command. */
  run(caller: Session, job: Job): Reply {
    const session = this.#session;
    session.db = caller.db;
    session.noTouch = caller.noTouch;
    session.protocol = 2;
    const execution = new Execution(session, job, new Result(caller.protocol));
    try {
      this.#interpreter ??= new Interpreter();
      this.#interpreter.run(execution, this.timeLimit);
    } catch (thrown) {
      this.#interpreter = undefined;
      const where = job.name ? ` Its writes so far remain. script: ${job.name}` : '';
      throw error(`Script stopped: ${this.#explain(thrown)}.${where}`);
    }
    const reply = execution.failure ?? execution.result.reply;
    if (reply instanceof ReplyError) throw reply;
    return reply;
  }

  #explain(thrown: unknown): string {
    if (!(thrown instanceof LimitReached)) return `Lua failed with ${thrown}`;
    return thrown.limit === 'time'
      ? `it ran longer than the limit of ${this.timeLimit} ms`
      : `it needed more memory than the limit of ${MAX_MEMORY_BYTES / 2 ** 20} MB`;
  }
}

/** Gives each server its own piece of state, made on first use. */
export function perHub<T>(create: (hub: Hub) => T): (hub: Hub) => T {
  const states = new WeakMap<Hub, T>();
  return (hub) => {
    if (!states.has(hub)) states.set(hub, create(hub));
    return states.get(hub) as T;
  };
}

export const runnerOf: (hub: Hub) => Runner = perHub((hub) => new Runner(hub));
