import type { Session } from '../execution/session';
import { type Protocol, type Reply, ReplyError } from '../protocol/reply';
import { stopwatch } from '../state/stats';
import type { LuaValue } from './lua/internals';
import type { Host } from './lua/interpreter';
import { LimitReached } from './lua/machine';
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
  /** Whether its commands run even when `maxmemory` is used up. */
  ignoresMemory?: boolean;
  /** Milliseconds after which it is dropped with `SLICE_ENDED`, if it has had no effect yet. */
  slice?: number;
  /** Receives each function that a library registers. */
  register?(args: LuaValue[]): void;
}

export const SLICE_ENDED: unique symbol = Symbol('slice ended');

/** The host's side of one job. */
export class Execution implements Host, ScriptContext {
  hasEffects = false;
  countedError: ReplyError | undefined;
  #failure: ReplyError | undefined;
  readonly #result: Result;
  readonly #startedAt = stopwatch();

  constructor(
    readonly session: Session,
    readonly job: Job,
    readonly timeLimit: number,
    clientProtocol: Protocol,
  ) {
    this.#result = new Result(clientProtocol);
  }

  get protocol(): Protocol {
    return this.session.protocol;
  }

  get reply(): Reply {
    return this.#failure ?? this.#result.reply;
  }

  checkTime(): void {
    const { slice = Infinity } = this.job;
    const elapsed = stopwatch() - this.#startedAt;
    if (elapsed > slice && slice < this.timeLimit && !this.hasEffects) throw SLICE_ENDED;
    if (elapsed > this.timeLimit) throw new LimitReached('time');
  }

  invoke(name: string, args: LuaValue[]): Reply | boolean | undefined {
    const { job } = this;
    switch (name) {
      case 'job': {
        const seed = (Math.random() * 2 ** 31) | 0;
        return [job.kind, seed, job.id, job.keys ?? [], job.args ?? [], job.name ?? ''];
      }
      case 'source':
        return job.source;
      case 'emit':
        return void this.#result.add(args, this.protocol);
      case 'register':
        return void job.register?.(args);
      case 'fail':
        this.#failure = new ReplyError(this.#describe(args[0] as string, args[1]));
        return undefined;
      default:
        this.checkTime();
        return REDIS_API[name]?.(this, args);
    }
  }

  /** `line` is undefined for a failure to compile, and null where no frame of the script is left. */
  #describe(message: string, line: LuaValue | undefined): string {
    const { kind, name } = this.job;
    if (line === undefined) return message;
    if (kind === 'load') return `ERR Error registering functions: ${message}`;
    return `${message} script: ${name}, on @user_${kind === 'eval' ? 'script' : 'function'}:${line ?? '?'}.`;
  }
}
