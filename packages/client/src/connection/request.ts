import { rejectWithCallerStack } from '../caller-stack';
import type { Call, CallSettings } from '../commands/command';
import { type ActiveLimit, type Cancellable, cancelIfAborted, limitCall } from '../deadline';
import { PipewatchError, type ReplyError } from '../errors';
import type { Encoder } from '../resp/encoder';
import type { Decoding, Reply } from '../resp/types';
import type { Connection } from './connection';
import type { Session } from './session';
import type { Address } from './socket';

export type RequestKind = 'command' | 'pipeline' | 'transaction' | 'barrier';

/** After `awaiting-reply`, nothing more can be written on the connection until the server answers. */
export type Progress = 'done' | 'partial' | 'awaiting-reply';

/** Sees a request's outcome before its caller does. */
export type Observer = (error: Error | undefined, result: unknown) => void;

/** What a request needs from the connection that writes it. */
export interface Wire {
  readonly encoder: Encoder;
  readonly session: Session;
  readonly connection: Connection;
}

/** One caller's command or batch, from the call until its promise settles. */
export abstract class Request implements Cancellable {
  readonly settings: CallSettings;
  /** The bytes that the request took on its present connection. Set by the `RequestWriter`. */
  wireSize = 0;
  /** Where the request was last sent. Set by the `Connection`. */
  server: Address | undefined;
  readonly #resolve: (result: unknown) => void;
  readonly #reject: ((error: Error) => void) | undefined;
  #settled = false;
  #wasSent = false;
  #retries = 0;
  #needsAsking = false;
  #replyError: ReplyError | undefined;
  #limit: ActiveLimit | undefined;
  #observer: Observer | undefined;
  #onCancel: ((reason: Error) => void) | undefined;

  /** A user's call gives its promise's own `resolve` and no `reject`, so that an error's stack names the caller. */
  constructor(settings: CallSettings, resolve: (result: never) => void, reject?: (error: Error) => void) {
    this.settings = settings;
    this.#resolve = resolve as (result: unknown) => void;
    this.#reject = reject;
  }

  abstract readonly kind: RequestKind;
  abstract readonly calls: readonly Call[];
  /** The number of commands. */
  abstract readonly size: number;
  /** Milliseconds that the server may rightly take before it answers. */
  abstract readonly blocksFor: number;
  /** For the reply that comes next. */
  abstract readonly decoding: Decoding;
  /** False while it is certain that the request has changed nothing. */
  abstract readonly mayHaveWritten: boolean;

  protected abstract encodeCalls(wire: Wire, budget: number): Progress;
  /** Takes the next reply. True when it was the last. */
  abstract takeReply(reply: Reply): boolean;
  /** Settles with what was received. */
  abstract complete(): void;
  /** Settles without an answer, telling the caller whether anything may have been applied. */
  abstract fail(cause: Error): void;

  get settled(): boolean {
    return this.#settled;
  }

  /** True once any of it has been encoded for a socket. */
  get wasSent(): boolean {
    return this.#wasSent;
  }

  /** How often it has been put back to be sent again. */
  get retries(): number {
    return this.#retries;
  }

  /** The first error that the server answered with. */
  get replyError(): ReplyError | undefined {
    return this.#replyError;
  }

  /** Roughly the work that it is for the server, in short commands. */
  get weight(): number {
    return this.size;
  }

  get isSafeToResend(): boolean {
    return !this.mayHaveWritten;
  }

  /** True if it means nothing on another connection, as with AUTH. */
  get isTiedToConnection(): boolean {
    return false;
  }

  /** True if it may be sent, or sent again, behind later writes to its keys. */
  get mayBeOvertaken(): boolean {
    return false;
  }

  /** True if it has nothing left to send. */
  get isObsolete(): boolean {
    return this.#settled;
  }

  /** True if a script's hash may be sent in place of its source. */
  get mayGoByHash(): boolean {
    return false;
  }

  /** The caller's own commands, where the request carries them in another form. */
  get standsFor(): readonly Call[] | undefined {
    return undefined;
  }

  get publishes(): boolean {
    return this.calls.some(({ command }) => command.publishes);
  }

  /** Cancels it by the timeout and the signals of its settings. */
  startLimits(): void {
    this.#limit = limitCall(this, this.settings, this.settings.signals !== undefined && this.blocksFor === 0);
  }

  /**
   * Cancels the request if a signal has fired. Call it before the first `encode`; later steps call it
   * themselves.
   */
  checkSignals(): void {
    const { signals } = this.settings;
    if (signals !== undefined && !this.#settled) cancelIfAborted(this, signals);
  }

  observe(observer: Observer): void {
    const earlier = this.#observer;
    this.#observer = earlier === undefined ? observer : both(observer, earlier);
  }

  /**
   * Replaces what `cancel` does, for a request that needs more than failing, such as a blocked or split one.
   */
  onCancel(handler: ((reason: Error) => void) | undefined): void {
    this.#onCancel = handler;
  }

  /** For a cluster node that is importing the request's slot, and serves it only right after ASKING. */
  sendAfterAsking(isNeeded: boolean): void {
    this.#needsAsking = isNeeded;
  }

  /** Encodes until about `budget` bytes are waiting. */
  encode(wire: Wire, budget: number): Progress {
    if (this.#wasSent) this.checkSignals();
    else if (this.#needsAsking) wire.encoder.command('ASKING', []);
    this.#wasSent = true;
    return this.encodeCalls(wire, budget);
  }

  /** Takes the next reply on its connection. True when it was the last. */
  receive(reply: Reply): boolean {
    this.checkSignals();
    if (!this.#needsAsking) return this.takeReply(reply);
    this.#needsAsking = false;
    return false;
  }

  /** Forgets that it was sent. Without `isRetry`, that does not count towards the limit on resends. */
  rewind(isRetry = true): void {
    this.#replyError = undefined;
    this.#wasSent = this.#needsAsking = false;
    if (isRetry) this.#retries++;
  }

  cancel(reason: Error): void {
    if (this.#onCancel === undefined) this.fail(reason);
    else this.#onCancel(reason);
  }

  succeed(result: unknown): void {
    if (this.#settle(undefined, result)) this.#resolve(result);
  }

  /** Settles with exactly this error. */
  reject(error: Error): void {
    if (!this.#settle(error, undefined)) return;
    if (this.#reject === undefined) rejectWithCallerStack(this.#resolve, error);
    else this.#reject(error);
  }

  protected get isAfterAsking(): boolean {
    return this.#needsAsking;
  }

  protected markSent(): void {
    this.#wasSent = true;
  }

  protected noteReplyError(error: ReplyError): void {
    this.#replyError ??= error;
  }

  #settle(error: Error | undefined, result: unknown): boolean {
    if (this.#settled) return false;
    this.#settled = true;
    this.#limit?.clear();
    this.#observer?.(error, result);
    return true;
  }
}

function both(first: Observer, second: Observer): Observer {
  return (error, result) => {
    first(error, result);
    second(error, result);
  };
}

export function decodingOf({ command, settings }: Call): Decoding {
  if (settings.decoding !== undefined) return settings.decoding;
  if (!settings.binary) return command.alwaysBinary ? 'bytes' : 'text';
  return command.hasNames ? 'named bytes' : 'bytes';
}

/** A reply in its command's natural shape, or the error that stands for it. */
export function resultOf(call: Call, reply: Reply): unknown {
  if (reply instanceof Error) return reply;
  try {
    return call.command.read(reply, call);
  } catch (error) {
    if (error instanceof PipewatchError) return error;
    return new PipewatchError(
      `${call.command.name} ran, but its reply has an unexpected shape.`,
      'yes',
      error,
    );
  }
}
