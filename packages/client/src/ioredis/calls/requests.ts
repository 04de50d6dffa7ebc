import { ExecAbortError, type ReplyError, UsageError } from '../../index';
import {
  type Argument,
  type Call,
  type CallSettings,
  CommandRequest,
  digest,
  keysOf,
  MultiRequest,
  PipelineRequest,
  rawCommand,
  slotOf,
} from '../../internals';
import { reworded } from '../errors';
import type { MethodCall } from './arguments';
import type { Method } from './method';
import { errorOf, type ReplyFormat } from './replies';

type Resolve<Result> = (result: Result) => void;

/** Milliseconds that WAIT and WAITAOF may take, where 0 means for ever. */
const waitTime = ({ command, args }: Call): number =>
  command.id === 'wait' || command.id === 'waitaof' ? Number(args.at(-1)) || Number.POSITIVE_INFINITY : 0;

/**
 * One command. The core gives a request that blocks a connection of its own, so a request that is to block
 * `inPlace`, ahead of the calls after it, reports its `blocksFor` only once it has been sent.
 */
export class MethodRequest extends CommandRequest implements MethodCall {
  declare readonly args: Argument[];
  readonly method: Method;
  readonly #format: ReplyFormat;
  readonly #inPlace: boolean;

  constructor(call: MethodCall, format: ReplyFormat, inPlace: boolean, resolve: Resolve<unknown>) {
    super(call.command, call.args, call.settings, resolve);
    this.method = call.method;
    this.#format = format;
    this.#inPlace = inPlace;
  }

  override get blocksFor(): number {
    if (!this.wasSent) return this.#inPlace ? 0 : super.blocksFor;
    return super.blocksFor || waitTime(this);
  }

  override succeed(reply: unknown): void {
    try {
      super.succeed(this.#format.result(this, reply));
    } catch (error) {
      super.reject(error as Error);
    }
  }

  override reject(error: Error): void {
    super.reject(errorOf(this, error));
  }
}

/** Resolves with a reply or an error for each call. */
export class BatchRequest extends PipelineRequest {
  readonly #inPlace: boolean;

  constructor(calls: Call[], settings: CallSettings, inPlace: boolean, resolve: Resolve<unknown[]>) {
    super(calls, settings, resolve);
    this.#inPlace = inPlace;
  }

  override get blocksFor(): number {
    return this.#inPlace && !this.wasSent ? 0 : super.blocksFor;
  }

  override finish(results: unknown[]): void {
    this.succeed(results);
  }

  override reject(error: Error): void {
    if (error instanceof UsageError) super.reject(error);
    else this.succeed(this.calls.map(() => error));
  }
}

/** Resolves with a reply or an error for each call, or with null if WATCH cancelled it. */
export class TransactionRequest extends MultiRequest {
  /** By position: what the server refused to queue, and last its answer to EXEC. */
  readonly refusals = new Map<number, ReplyError>();

  override finish(results: unknown[]): void {
    this.succeed(results);
  }

  override reject(error: Error): void {
    const answer = this.refusals.get(this.calls.length);
    if (!(error instanceof ExecAbortError) || answer === undefined) {
      super.reject(reworded(error));
      return;
    }
    const previousErrors = [...this.refusals.values()].filter((refusal) => refusal !== answer);
    super.reject(Object.assign(answer, { previousErrors }));
  }

  override rewind(isRetry?: boolean): void {
    super.rewind(isRetry);
    this.refusals.clear();
  }

  protected override noteErrorAt(error: ReplyError, index: number): void {
    super.noteErrorAt(error, index);
    this.refusals.set(index, error);
  }
}

const hashes = new WeakMap<object, string>();

/** Within a batch, a script goes in full once, and by its hash after that. With `bySlot`, once for each slot. */
export function withScriptHashes(calls: MethodCall[], bySlot: boolean): Call[] {
  if (!calls.some(({ method }) => method.script !== undefined)) return calls;
  const loaded = new Map<object, Set<number>>();
  return calls.map((call) => {
    const { script } = call.method;
    if (script === undefined) return call;
    const key = bySlot ? keysOf(call)?.[0] : undefined;
    const slot = key === undefined ? -1 : slotOf(key);
    const slots = loaded.get(script) ?? new Set();
    if (!slots.has(slot)) {
      loaded.set(script, slots.add(slot));
      return call;
    }
    const hash = hashes.get(script) ?? sha1(script.lua);
    hashes.set(script, hash);
    return { ...call, command: rawCommand('evalsha'), args: call.args.with(0, hash) };
  });
}

const sha1 = (text: string): string => digest('sha1', text);
