import { ConnectionError, ReplyError, UsageError } from '../../index';
import { type CallSettings, type Core, ignore } from '../../internals';
import type { MethodCall } from '../calls/arguments';
import type { Method } from '../calls/method';
import { errorOf, type Outcome, ReplyFormat } from '../calls/replies';
import { closedError } from '../errors';
import type { Lifecycle } from './lifecycle';
import { type OnRefused, Sender } from './sender';
import { type Letter, Subscriptions } from './subscriptions';
import { isTracingCommands, traceCommand } from './tracing';
import { Transactions } from './transactions';

const SUBSCRIPTION = /^([ps]?)(un)?subscribe$/;
/** After `quit`, the milliseconds left for calls on other connections, such as the native client's. */
const QUIT_TIMEOUT = 10_000;

/**
 * Keeps what a Redis connection would remember for an ioredis instance, and routes each call by that state.
 */
export class Session {
  readonly lifecycle: Lifecycle;
  readonly sender: Sender;
  readonly #transactions: Transactions;
  readonly #subscriptions: Subscriptions;
  /** The calls since a MULTI that was sent by itself. They are held here until the EXEC. */
  #queued: MethodCall[] | undefined;
  /** Whether a call has been made since the instance was last ready. */
  #hasOfflineCalls = false;

  constructor(lifecycle: Lifecycle, readFrom: CallSettings['readFrom']) {
    this.lifecycle = lifecycle;
    this.sender = new Sender(lifecycle, new ReplyFormat(lifecycle.options, readFrom));
    this.#transactions = new Transactions(lifecycle, this.sender);
    this.#subscriptions = new Subscriptions(lifecycle);
    lifecycle.onReady = () => this.#resume();
  }

  get mode(): 'normal' | 'subscriber' | 'monitor' {
    const { monitor, protocol } = this.lifecycle.options;
    if (monitor) return 'monitor';
    return protocol === 2 && !this.lifecycle.isCluster && !this.#subscriptions.isEmpty
      ? 'subscriber'
      : 'normal';
  }

  /** Takes ownership of `args`. */
  call(method: Method, args: unknown[], prefix?: string): Promise<unknown> {
    try {
      return this.send(this.sender.prepare(method, args, prefix));
    } catch (error) {
      return Promise.reject(error);
    }
  }

  send(call: MethodCall): Promise<unknown> {
    const { method } = call;
    if (!method.isStateful && this.#isPlain) return this.sender.command(call);
    if (method.id === 'quit') return this.#quit().then(() => this.#status(call, 'OK'));
    const refusal = this.#admit(method.id);
    if (refusal !== undefined) return Promise.reject(refusal);
    if (this.#queued !== undefined) return this.#whileQueueing(call, this.#queued);
    return traceCommand(this.lifecycle, call, () =>
      method.isStateful ? this.#changeState(call) : this.#sendInTurn(call),
    );
  }

  /** Rejects only if the core refuses the pipeline as a whole, as for keys in several slots in one command. */
  async pipeline(calls: MethodCall[]): Promise<Outcome[]> {
    if (calls.length > 0 && this.#isPlain && !calls.some(({ method }) => method.isStateful)) {
      const replies = await this.sender.batch(calls);
      return calls.map((call, at) => this.sender.format.outcome(call, replies[at]));
    }
    const settle = (call: MethodCall): Promise<Outcome> =>
      this.send(call).then(
        // Only an EXEC that is called on the instance gives [error, reply] pairs.
        (result) => [null, call.method.id === 'exec' ? unpaired(result as Outcome[] | null) : result],
        (error: Error) => [error],
      );
    return Promise.all(calls.map(settle));
  }

  transaction(calls: MethodCall[], onRefused: OnRefused): Promise<Outcome[] | null> {
    const refusal =
      this.#admit('exec') ?? (this.#queued && new ReplyError('ERR MULTI calls can not be nested'));
    return refusal ? Promise.reject(refusal) : this.#transactions.exec(calls, onRefused);
  }

  /** True while a call can go straight to the core. */
  get #isPlain(): boolean {
    const { status, turns, options } = this.lifecycle;
    if (status !== 'ready' || !turns.isFree || this.#queued !== undefined || isTracingCommands())
      return false;
    return !options.reconnectOnError && !this.#transactions.isWatching && this.mode === 'normal';
  }

  /** Connects if that is still to do. Gives the reason if the command cannot be sent. */
  #admit(id: string): Error | undefined {
    const refusal = this.#refusalOf(id);
    if (refusal === undefined) this.#hasOfflineCalls ||= this.lifecycle.status !== 'ready';
    else if (id === 'watch') this.#transactions.watchFailed(refusal);
    else if (id === 'exec' || id === 'discard' || id === 'unwatch') this.#discard();
    return refusal;
  }

  #refusalOf(id: string): Error | undefined {
    const { lifecycle, mode } = this;
    if (lifecycle.status === 'wait') lifecycle.instance.connect()?.catch(ignore);
    if (lifecycle.isEnding) return closedError();
    if (mode === 'monitor')
      return new UsageError('Connection is in monitoring mode, so it takes no commands.');
    if (mode === 'subscriber' && id !== 'ping' && id !== 'reset' && !SUBSCRIPTION.test(id))
      return new UsageError(
        'Connection in subscriber mode: with protocol 2, it takes only subscriber commands.',
      );
    if (lifecycle.isConnected || lifecycle.options.enableOfflineQueue) return undefined;
    // Programs match this text, its slips of grammar included.
    return new ConnectionError("Stream isn't writeable and enableOfflineQueue options is false");
  }

  /** `db` is for a call that goes again: the database that it first went to. */
  #sendInTurn(given: MethodCall, db?: Core): Promise<unknown> {
    const { lifecycle } = this;
    // A replica's stale answer would get past the WATCH.
    const needsPrimary = this.#transactions.isWatching && given.settings.readFrom !== 'primary';
    const call: MethodCall = needsPrimary
      ? { ...given, settings: { ...given.settings, readFrom: 'primary' } }
      : given;
    let core = db;
    const sent = lifecycle.turns.send(() => {
      core ??= lifecycle.core;
      return this.sender.command(call, undefined, core);
    });
    if (!lifecycle.options.reconnectOnError) return sent;
    return sent.catch((error: Error) =>
      this.#reconnectOn(error, call, lifecycle.isCluster ? undefined : core),
    );
  }

  #reconnectOn(error: Error, call: MethodCall, db: Core | undefined): Promise<unknown> {
    const { lifecycle } = this;
    if (!(error instanceof ReplyError) || call.method.id === 'client') throw error;
    const verdict = lifecycle.options.reconnectOnError?.(error);
    // Later commands are answered first, or the writes among them would end in doubt.
    if (verdict) this.#step(async () => lifecycle.reconnect(), 'reconnect').catch(ignore);
    if (verdict === 2 && error.applied === 'no') return this.#sendInTurn(call, db);
    throw error;
  }

  async #whileQueueing(call: MethodCall, queued: MethodCall[]): Promise<unknown> {
    switch (call.method.id) {
      case 'exec':
        this.#queued = undefined;
        return this.#transactions.exec(queued);
      case 'discard':
      case 'reset':
        this.#discard();
        return call.method.id === 'reset' ? this.#changeState(call) : this.#status(call, 'OK');
      case 'multi':
        throw this.#refuse(call, 'MULTI calls can not be nested');
      case 'watch':
        throw this.#refuse(call, 'WATCH inside MULTI is not allowed');
      default:
        queued.push(call);
        return this.#status(call, 'QUEUED');
    }
  }

  async #changeState(call: MethodCall): Promise<unknown> {
    const { method, args } = call;
    const { lifecycle } = this;
    if (args.length === 0 && /^(watch|select|auth|[ps]?subscribe)$/.test(method.id))
      throw this.#refuse(call, `wrong number of arguments for '${method.id}' command`);
    switch (method.id) {
      case 'multi':
        this.#queued = [];
        break;
      case 'exec':
      case 'discard':
        throw this.#refuse(call, `${call.command.name} without MULTI`);
      case 'watch':
        await this.#transactions.watch(args);
        break;
      case 'unwatch':
        await this.#transactions.unwatch();
        break;
      case 'wait':
      case 'waitaof':
        return lifecycle.turns.send(() => this.#transactions.wait(call));
      case 'select':
        if (!/^\d+$/.test(String(args[0])))
          throw this.#refuse(call, 'value is not an integer or out of range');
        await this.#step(() => lifecycle.select(Number(String(args[0]))));
        break;
      case 'auth':
        return this.#logIn(call);
      case 'client':
        if (/^reply$/i.test(String(args[0])))
          throw new UsageError('CLIENT REPLY is not supported: every command needs its reply.');
        return this.#sendInTurn(call);
      case 'hello':
        // The shapes of replies, subscriptions and the native client's cache all rely on the protocol.
        if (String(args[0]) === (lifecycle.protocol === 2 ? '3' : '2'))
          throw new UsageError('HELLO cannot change the protocol of an instance. Use the protocol option.');
        return this.#sendInTurn(call);
      case 'reset':
        this.#discard();
        await this.#step(() => this.#subscriptions.removeAll().then(() => lifecycle.select(0)));
        return this.#status(call, 'RESET');
      default:
        return this.#changeSubscriptions(call);
    }
    return this.#status(call, 'OK');
  }

  async #changeSubscriptions({ method, args }: MethodCall): Promise<unknown> {
    const [, letter, isRemoval] = SUBSCRIPTION.exec(method.id) as unknown as [
      string,
      Letter,
      string | undefined,
    ];
    const change = (): Promise<number> => this.#subscriptions[isRemoval ? 'remove' : 'add'](letter, args);
    return this.sender.format.value(await this.#step(change, 'subscriptions'), false);
  }

  /** The login goes into the options, from which every further connection takes it. */
  #logIn(call: MethodCall): Promise<unknown> {
    const { lifecycle } = this;
    if (lifecycle.isCluster)
      throw new UsageError('On a cluster, give username and password in redisOptions.');
    const [password, username] = call.args.map(String).reverse();
    const remember = (): unknown => Object.assign(lifecycle.options, { username, password });
    // Without any password, the handshake would fail before AUTH got its turn.
    if (lifecycle.status !== 'ready' && !lifecycle.options.password) remember();
    return this.#step(async () => {
      const reply = await this.sender.command(call);
      const isOtherUser = (username || 'default') !== (lifecycle.options.username || 'default');
      remember();
      // Connections for WATCH, subscriptions and other databases would go on as the earlier user.
      if (isOtherUser) lifecycle.reconnect();
      return reply;
    });
  }

  async #quit(): Promise<void> {
    const { lifecycle } = this;
    if (lifecycle.isEnding) throw closedError();
    const close = async (): Promise<void> => void lifecycle.disconnect(QUIT_TIMEOUT);
    const finish = (): Promise<void> => lifecycle.afterAllCalls(this.sender.format.text).then(close);
    await (lifecycle.isConnected || this.#hasOfflineCalls ? lifecycle.turns.step(finish) : close());
  }

  #resume(): void {
    const { turns, options } = this.lifecycle;
    const subscriptions = this.#subscriptions;
    this.#hasOfflineCalls = false;
    if (subscriptions.isEmpty) return;
    void turns.step(() => subscriptions[options.autoResubscribe ? 'restore' : 'removeAll']()).catch(ignore);
  }

  #discard(): void {
    this.#queued = undefined;
    void this.#transactions.unwatch();
  }

  /** Runs `work` after every earlier call has been answered, and before any later call is sent. */
  #step<Result>(work: () => Promise<Result>, group?: string): Promise<Result> {
    const { lifecycle } = this;
    return lifecycle.turns.step(() => lifecycle.afterEarlierCalls(this.sender.format.text).then(work), group);
  }

  #status({ method }: MethodCall, text: string): unknown {
    return this.sender.format.value(text, method.isBinary);
  }

  /** What Redis would answer. */
  #refuse(call: MethodCall, reason: string): Error {
    return errorOf(call, new ReplyError(`ERR ${reason}`));
  }
}

const unpaired = (outcomes: Outcome[] | null): unknown =>
  outcomes?.map(([error, result]) => error ?? result) ?? null;
