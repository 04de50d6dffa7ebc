import type { Connection } from '../connection/connection';
import type { ConnectionOwner } from '../connection/owner';
import type { Request } from '../connection/request';
import { ClosedError } from '../errors';
import { isLoading, recoveryFor } from '../retry';
import type { Dialer, Locator } from './dialer';
import { Fence } from './fence';
import type { EndpointHooks } from './hooks';
import { askServer, checkAfterRest, hasRested } from './idle-check';
import { Reconnector, type ReconnectorOwner } from './reconnector';
import { canResend, keepResendable, rewindForResend } from './resend';
import { RoleCheck } from './role-check';
import { SendQueue } from './send-queue';
import type { ConnectionStatus, EndpointSettings } from './settings';

/** A server that says it is loading is alive, and a large data set takes a while. */
const LOADING_WAIT = 60_000;

/** The connection that ordinary commands share. It keeps their order, and is replaced whenever it breaks. */
export class SharedConnection implements ConnectionOwner, ReconnectorOwner {
  readonly #label: string;
  readonly #dialer: Dialer;
  readonly #settings: EndpointSettings;
  readonly #hooks: EndpointHooks;
  readonly #queue: SendQueue;
  readonly #reconnector: Reconnector;
  readonly #fence = new Fence();
  /** Undefined where a cluster or the sentinels tell of a failover. */
  readonly #role: RoleCheck | undefined;
  #connection: Connection | undefined;
  /** The previous connection, if it fell silent. A server that was only busy still answers its reads there. */
  #suspended: Connection | undefined;
  /**
   * How many checks (fence, role or liveness) are under way. Requests stay in the queue until all have ended.
   */
  #checks = 0;
  /**
   * Refused requests, and those answered after them. All are sent again, in order, once every reply is in.
   */
  #toResend: Request[] = [];
  #isClosing = false;

  constructor(locator: Locator, dialer: Dialer, settings: EndpointSettings, hooks: EndpointHooks) {
    this.#label = locator.label;
    this.#dialer = dialer;
    this.#settings = settings;
    this.#hooks = hooks;
    this.#queue = new SendQueue(settings);
    this.#reconnector = new Reconnector(locator.label, dialer, settings, this);
    this.#role = locator.isAnnounced || settings.mode === undefined ? undefined : new RoleCheck();
  }

  get status(): ConnectionStatus {
    if (this.#connection !== undefined) return 'ready';
    if (!this.#reconnector.isRunning) return 'idle';
    return this.#dialer.hasConnected ? 'reconnecting' : 'connecting';
  }

  get isDown(): boolean {
    return this.#queue.isInOutage && this.#reconnector.isRunning;
  }

  get hasQueuedRequests(): boolean {
    return !this.#queue.isEmpty;
  }

  /** True while an earlier request may still run. */
  get hasCallsUnderWay(): boolean {
    if (this.#connection?.isIdle === false || this.#suspended !== undefined) return true;
    return this.hasQueuedRequests || this.#fence.isNeeded || this.#checks > 0;
  }

  send(request: Request): void {
    const connection = this.#writable;
    if (connection !== undefined && this.#queue.isEmpty && !this.#startsCheck(connection, request)) {
      connection.send(request);
    } else if (this.#isClosing && this.#queue.isInOutage) {
      request.fail(new ClosedError());
    } else {
      if (this.status === 'idle') this.#queue.endOutage();
      this.#queue.add(request);
      if (this.#connection === undefined) this.#reconnector.start();
    }
  }

  /** Holds later requests back until the server has dropped `lost`, whose writes were given up on. */
  fenceOff(lost: Connection): void {
    if (this.#isClosing) return;
    this.#fence.add(lost);
    if (this.#connection === undefined) this.#reconnector.start();
    else this.#raiseFence();
  }

  /** Hands over the requests that are waiting for a connection. */
  evacuate(): Request[] {
    if (this.#connection !== undefined) return [];
    this.#dropSuspended();
    this.#queue.endOutage();
    const requests = this.#queue.takeAll();
    for (const request of requests) if (!request.settled) rewindForResend(request);
    return requests;
  }

  /** Skips what is left of the pause before the next attempt. */
  hurry(): void {
    this.#reconnector.resetPauses();
  }

  /** Ends the sending side, so that the server gives up a command that is blocked on this connection. */
  hangUp(reason: Error): void {
    this.#connection?.hangUp(reason);
  }

  /** Stops waiting for a server that is away. */
  beginClose(): void {
    this.#isClosing = true;
    if (this.#queue.isInOutage) this.#queue.attemptFailed(new ClosedError(), 0);
    this.hurry();
  }

  close(): void {
    this.#queue.attemptFailed(new ClosedError(), 0);
    this.beginClose();
  }

  answered(request: Request, connection: Connection): void {
    const { replyError } = request;
    if (connection !== this.#connection) {
      // The request is in the queue too, and after an error it is sent again from there.
      if (replyError === undefined) request.complete();
      return;
    }
    const recovery = replyError === undefined ? 'none' : this.#recoveryOf(request);
    if (recovery === 'none' && this.#toResend.length === 0) {
      if (!request.isTiedToConnection) this.#reconnector.resetPauses();
      this.#finish(request);
      return;
    }
    if (canResend(request)) {
      this.#toResend.push(request);
      if (recovery === 'reconnect') connection.retireAfterReply(replyError as Error);
    } else {
      // This request is not sent again, so the earlier ones keep their answers: resent, they would run after
      // it.
      const stands = request.mayHaveWritten || !(request.settled || request.isTiedToConnection);
      if (stands) for (const earlier of this.#toResend.splice(0)) this.#finish(earlier);
      this.#finish(request);
    }
    if (connection.isIdle && connection.failure === undefined) this.#queue.putBack(this.#toResend.splice(0));
    this.writable();
  }

  writable(): void {
    for (let connection = this.#writable; connection !== undefined; connection = this.#writable) {
      const request = this.#queue.shift();
      if (request === undefined) return;
      if (request.settled) continue;
      rewindForResend(request);
      connection.send(request);
    }
  }

  silent(error: Error, connection: Connection): void {
    if (this.#toResend.length > 0) {
      connection.destroy(error);
      return;
    }
    this.#suspended = connection;
    this.#lost(error, connection.suspend(error));
    if (!this.hasQueuedRequests) this.#dropSuspended();
  }

  closed(error: Error, unanswered: Request[], connection: Connection): void {
    if (connection === this.#suspended) this.#suspended = undefined;
    if (connection === this.#connection) this.#lost(error, unanswered);
  }

  wantsConnection(): boolean {
    if (this.#connection !== undefined) return false;
    return this.hasQueuedRequests || (!this.#isClosing && this.#dialer.isAddressTrusted);
  }

  async adopt(connection: Connection): Promise<void> {
    if (this.#suspended !== undefined) await this.#suspended.lateReplies();
    this.#dropSuspended();
    if (connection.failure !== undefined) throw connection.failure;
    connection.handTo(this);
    connection.session.allowScriptHashes();
    this.#connection = connection;
    this.#role?.connected(connection);
    this.#queue.endOutage();
    this.#raiseFence();
    this.writable();
    this.#settings.emit('ready', this.#label);
  }

  attemptFailed(error: Error): void {
    const { reconnectWait, emit } = this.#settings;
    const wait = isLoading(error) ? Math.max(reconnectWait, LOADING_WAIT) : reconnectWait;
    this.#queue.attemptFailed(error, this.#isClosing || recoveryFor(error) === 'none' ? 0 : wait);
    if (this.#isClosing) return;
    emit('error', error);
    this.#hooks.troubled?.();
  }

  /** The connection, if a request may be given to it now. */
  get #writable(): Connection | undefined {
    const connection = this.#connection;
    return connection?.isWritable && this.#checks === 0 && this.#toResend.length === 0
      ? connection
      : undefined;
  }

  #recoveryOf(request: Request): 'reconnect' | 'resend-script' | 'none' {
    const recovery = recoveryFor(request.replyError);
    if (recovery === 'resend-script') this.#connection?.session.forgetScripts();
    if (!canResend(request)) return 'none';
    return recovery === 'reconnect' || (recovery === 'resend-script' && request.mayGoByHash)
      ? recovery
      : 'none';
  }

  #finish(request: Request): void {
    if (!this.#hooks.intercept?.(request)) request.complete();
  }

  #lost(error: Error, unanswered: Request[]): void {
    this.#connection = undefined;
    const answered = this.#toResend.splice(0);
    const isOvertaken = unanswered.some((request) => !request.isSafeToResend);
    if (isOvertaken) for (const request of answered.splice(0)) this.#finish(request);
    this.#queue.putBack(answered.concat(keepResendable(unanswered, error)));
    if (error instanceof ClosedError) {
      this.close();
      return;
    }
    this.#settings.emit('disconnect', error, this.#label);
    this.#reconnector.start();
    this.#hooks.troubled?.();
  }

  #dropSuspended(): void {
    this.#suspended?.destroy(this.#suspended.failure as Error);
  }

  #raiseFence(): void {
    const connection = this.#connection;
    if (connection?.isReady && this.#fence.isNeeded) void this.#pauseFor(this.#fence.raise(connection));
  }

  /** True if the connection has to be checked before it takes `request`. */
  #startsCheck(connection: Connection, request: Request): boolean {
    if (this.#role?.isDueBefore(request)) void this.#pauseFor(this.#checkRole(connection));
    else if (hasRested(connection)) void this.#pauseFor(this.#checkAlive(connection));
    return this.#checks > 0;
  }

  async #checkAlive(connection: Connection): Promise<void> {
    const hello = await checkAfterRest(connection);
    if (hello !== undefined) this.#role?.answered(connection, hello);
  }

  async #checkRole(connection: Connection): Promise<void> {
    this.#role?.answered(connection, await askServer(connection));
  }

  async #pauseFor(check: Promise<void>): Promise<void> {
    this.#checks++;
    await check;
    this.#checks--;
    this.#raiseFence();
    this.writable();
  }
}
