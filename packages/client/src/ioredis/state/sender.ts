import { ReplyError } from '../../index';
import {
  type Call,
  type CallSettings,
  type Core,
  isIncomplete,
  mayBlock,
  type Sender as Via,
} from '../../internals';
import { type MethodCall, methodCall, wireArguments } from '../calls/arguments';
import type { Method } from '../calls/method';
import type { ReplyFormat } from '../calls/replies';
import { BatchRequest, MethodRequest, TransactionRequest, withScriptHashes } from '../calls/requests';
import { reworded } from '../errors';
import { withBlockingTimeout } from './blocking-timeout';
import type { Lifecycle } from './lifecycle';

/** What became of a transaction that the server answered. */
export type Executed = unknown[] | null;

/** Makes calls into the core's requests, and submits them at once. */
export class Sender {
  readonly format: ReplyFormat;
  readonly #lifecycle: Lifecycle;
  /** On a cluster a blocked command would hold up a whole node, so there it gets a connection of its own. */
  readonly #blocksInPlace: boolean;
  #blocked = 0;

  constructor(lifecycle: Lifecycle, format: ReplyFormat) {
    this.#lifecycle = lifecycle;
    this.format = format;
    this.#blocksInPlace = !lifecycle.isCluster;
  }

  /** True while a command may be blocked on the connection that all calls share. */
  get isBlocked(): boolean {
    return this.#blocked > 0 && this.#blocksInPlace;
  }

  /** Takes ownership of `given`. */
  prepare(method: Method, given: unknown[], prefix = this.#lifecycle.options.keyPrefix): MethodCall {
    const args = wireArguments(method, given, prefix);
    return methodCall(method, args, method.isBinary ? this.format.binary : this.format.text);
  }

  command(call: MethodCall, via?: Via, core = this.#lifecycle.core): Promise<unknown> {
    if (isIncomplete(call))
      return this.#completed([call], core, ([whole]) => this.command(whole as MethodCall, via, core));
    let request!: MethodRequest;
    const result = new Promise((resolve) => {
      request = new MethodRequest(call, this.format, this.#blocksInPlace, resolve);
      if (mayBlock(call)) this.#countBlocked(request);
      core.dispatcher.submit(request, via);
    });
    const isLimited =
      call.command.blockingTime !== undefined && Number(this.#lifecycle.options.blockingTimeout) > 0;
    return isLimited ? withBlockingTimeout(this.#lifecycle, request, result) : result;
  }

  /** Gives a raw reply or an error for each call. */
  batch(calls: MethodCall[]): Promise<unknown[]> {
    if (calls.some(isIncomplete))
      return this.#completed(calls, this.#lifecycle.core, (whole) => this.batch(whole)).catch((error) =>
        calls.map(() => error),
      );
    return new Promise((resolve) => {
      const settings = this.#settingsOf(calls);
      const request = new BatchRequest(
        withScriptHashes(calls, this.#lifecycle.isCluster),
        settings,
        this.#blocksInPlace,
        resolve,
      );
      if (calls.some(mayBlock)) this.#countBlocked(request);
      this.#lifecycle.core.dispatcher.submit(request);
    });
  }

  /** `onRefused` learns of each call that the server would not queue. */
  transaction(calls: MethodCall[], onRefused: OnRefused, via?: Via): Promise<Executed> {
    if (calls.some(isIncomplete))
      return this.#completed(calls, this.#lifecycle.core, (whole) => this.transaction(whole, onRefused, via));
    return new Promise((resolve) => {
      const request = new TransactionRequest(
        withScriptHashes(calls, false),
        this.#settingsOf(calls),
        resolve,
      );
      request.observe((error) => {
        if (error instanceof ReplyError) for (const [at, refusal] of request.refusals) onRefused(at, refusal);
      });
      this.#lifecycle.core.dispatcher.submit(request, via);
    });
  }

  /** For commands whose keys and flags the core has to look up first, such as a module's. */
  #completed<Result>(
    calls: MethodCall[],
    core: Core,
    send: (calls: MethodCall[]) => Promise<Result>,
  ): Promise<Result> {
    const proceed = (whole: Call[], { finishing }: CallSettings): Promise<Result> =>
      send(
        calls.map((call, at) => ({
          ...call,
          command: (whole[at] as Call).command,
          settings: finishing === undefined ? call.settings : { ...call.settings, finishing },
        })),
      );
    return core.dispatcher
      .withComplete(calls, this.format.text, proceed)
      .catch((error: Error) => Promise.reject(reworded(error))) as Promise<Result>;
  }

  /** A batch is decoded one way, so with any Buffer in it the text is made afterwards. */
  #settingsOf(calls: MethodCall[]): CallSettings {
    return (calls.find(({ method }) => method.isBinary) ?? calls[0])?.settings ?? this.format.text;
  }

  #countBlocked(request: MethodRequest | BatchRequest): void {
    this.#blocked++;
    request.observe(() => this.#blocked--);
  }
}

export type OnRefused = (position: number, error: Error) => void;
