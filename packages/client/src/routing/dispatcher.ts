import { inThisContext } from '../async-context';
import { rejectWithCallerStack } from '../caller-stack';
import { type Call, type CallSettings, PLAIN } from '../commands/command';
import { keysOf } from '../commands/key-positions';
import { Barrier } from '../connection/barrier';
import type { Sender } from '../connection/internal-commands';
import type { PipelineRequest } from '../connection/pipeline-request';
import type { Request } from '../connection/request';
import { limitCall } from '../deadline';
import { ClosedError } from '../errors';
import type { Argument } from '../resp/types';
import { now, sleep } from '../timers';
import { sendInParts } from './blocking-pipeline';
import { CallOrder } from './call-order';
import { CommandCatalog } from './command-catalog';
import type { KeepAlive } from './keep-alive';
import type { Router } from './router';
import { Tracer, type TraceSettings } from './tracer';

const DRAIN_POLL = 2;
/** For a call that was made before any `close`, and is sent later. */
const ADMITTED: CallSettings['finishing'] = { isOver: false };

export type RequestObserver = (request: Request, calls: readonly Call[]) => void;

/** Passes callers' requests to the router, and counts the work that `close` has to wait for. */
export class Dispatcher {
  readonly router: Router;
  readonly order: CallOrder = new CallOrder();
  readonly catalog: CommandCatalog;
  readonly #keepAlive: KeepAlive;
  readonly #tracer: Tracer;
  #state: 'open' | 'closing' | 'closed' = 'open';
  #tasks = 0;
  #closeBy = Number.POSITIVE_INFINITY;
  #closed: Promise<void> | undefined;
  #observer: RequestObserver | undefined;
  #sendOwed: (() => void) | undefined;

  constructor(router: Router, keepAlive: KeepAlive, tracing: TraceSettings) {
    this.router = router;
    this.catalog = new CommandCatalog(router);
    this.#keepAlive = keepAlive;
    this.#tracer = new Tracer(router, tracing);
  }

  /** New work is refused from here on. */
  get isClosing(): boolean {
    return this.#state !== 'open';
  }

  get isClosed(): boolean {
    return this.#state === 'closed';
  }

  /** Whether a new call with these settings comes too late. */
  refuses({ finishing }: CallSettings): boolean {
    return this.#state !== 'open' && (this.#state === 'closed' || finishing?.isOver !== false);
  }

  /** Counts a request, or work in several steps such as a `watch`, until `endTask`. */
  beginTask(): void {
    if (this.#tasks++ === 0) this.#keepAlive.hold();
  }

  readonly endTask = (): void => {
    if (--this.#tasks === 0) this.#keepAlive.release();
  };

  submit(request: Request, via: Sender = this.router): void {
    if (this.refuses(request.settings)) {
      request.reject(new ClosedError());
      return;
    }
    this.beginTask();
    request.observe(this.endTask);
    this.announce(request);
    request.startLimits();
    if (request.settled) return;
    this.order.noteCalls(request);
    this.#send(request, via);
  }

  /**
   * Calls `start` once the calls made so far to the server of `keys` have run: at once if they have. Work on
   * another connection would otherwise overtake them. Several `start`s run in the order given.
   */
  afterEarlierCalls(keys: readonly Argument[], start: () => void): void {
    this.#sendOwed?.();
    if (this.order.isEmpty && !this.router.hasCallsUnderWay(keys)) {
      start();
      return;
    }
    const proceed = inThisContext(() => {
      start();
      this.endTask();
    });
    this.beginTask();
    // A barrier fails only after the requests before it have.
    const barrier = new Barrier(keys, PLAIN, proceed, proceed);
    if (this.order.isEmpty) this.router.send(barrier);
    else this.order.send(barrier, this.router);
  }

  /**
   * Calls `proceed` with complete calls, in call order, after asking the server about any that it has to. It must
   * send them with the settings that it gets, which pass a `close` that has begun meanwhile.
   */
  withComplete(
    calls: readonly Call[],
    settings: CallSettings,
    proceed: (calls: Call[], settings: CallSettings) => Promise<unknown>,
  ): Promise<unknown> {
    return new Promise((resolve) => {
      if (this.refuses(settings)) throw new ClosedError();
      const learning = this.catalog.learn(calls);
      if (learning === undefined) return resolve(proceed(this.catalog.complete(calls), settings));

      let isOver = false;
      const cancel = (error: unknown): void => {
        if (!isOver) rejectWithCallerStack(resolve, error);
        isOver = true;
      };
      const limit = limitCall({ cancel }, settings);
      const start = (): void => {
        limit?.clear();
        try {
          if (!isOver) resolve(proceed(this.catalog.complete(calls), { ...settings, finishing: ADMITTED }));
        } catch (error) {
          cancel(error);
        }
        this.endTask();
      };
      this.beginTask();
      this.order.defer(learning.catch(cancel), inThisContext(start));
    });
  }

  /** Shows a request that is about to be sent to the tracer and the cache. `batch` is the caller's own commands. */
  announce(request: Request, batch = request.standsFor): void {
    this.#tracer.trace(request, batch);
    if (this.#observer !== undefined) this.#observer(request, batch ?? request.calls);
    // The cache may be made while this request runs on another connection, and has to hear of its end.
    else if (request.kind === 'transaction' || request.blocksFor > 0)
      request.observe(() => this.#observer?.(request, batch ?? request.calls));
  }

  observeRequests(observer: RequestObserver): void {
    this.#observer = observer;
  }

  /** `sendOwed` sends the requests that earlier calls may still need, so that `afterEarlierCalls` waits for them. */
  beforeOtherConnection(sendOwed: () => void): void {
    this.#sendOwed = sendOwed;
  }

  /** Lets work under way finish, for `timeout` ms at most, then ends every connection. The earliest limit counts. */
  close(timeout: number): Promise<void> {
    this.#closeBy = Math.min(this.#closeBy, now() + timeout);
    this.#closed ??= this.#drain();
    return this.#closed;
  }

  async #drain(): Promise<void> {
    this.#state = 'closing';
    this.router.beginClose();
    while ((this.#tasks > 0 || !this.order.isEmpty || this.router.isBusy) && now() < this.#closeBy)
      await sleep(DRAIN_POLL);
    this.#state = 'closed';
    this.router.close();
    this.#keepAlive.end();
  }

  #send(request: Request, via: Sender): void {
    if (request.blocksFor > 0) {
      if (request.kind === 'pipeline') this.#sendBlockingPipeline(request as PipelineRequest, via);
      else this.#sendBlockingCommand(request, via);
    } else if (this.order.isEmpty) via.send(request);
    else this.order.send(request, via);
  }

  #sendBlockingPipeline(pipeline: PipelineRequest, via: Sender): void {
    const refusal = via === this.router ? this.router.refusalOfPipeline?.(pipeline) : undefined;
    if (refusal === undefined) sendInParts(pipeline, (part) => this.#send(part, via));
    else pipeline.reject(refusal);
  }

  #sendBlockingCommand(request: Request, via: Sender): void {
    const keys = request.calls.flatMap((call) => keysOf(call) ?? []);
    this.afterEarlierCalls(keys, () => {
      if (!request.settled) via.send(request);
    });
  }
}
