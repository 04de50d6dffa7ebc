import { PLAIN } from '../commands/command';
import { CommandRequest } from '../connection/command-request';
import type { Connection } from '../connection/connection';
import { CLIENT, type Sender } from '../connection/internal-commands';
import type { Request } from '../connection/request';
import { Deadline } from '../deadline';
import { ConnectionError, ReplyError } from '../errors';
import { CONTENTION, retryDelay } from '../retry';
import { sleep } from '../timers';

/** How long a cancelled call waits for the server to end it, before its connection is closed instead. */
const UNBLOCK_WAIT = 1000;

/** Sends CLIENT UNBLOCK for all the blocked calls on one server. */
export class Unblocker {
  readonly #shared: Sender;
  #isForbidden = false;

  constructor(shared: Sender) {
    this.#shared = shared;
  }

  /** Undefined where the server does not allow it. `done` is told whether the server has answered. */
  unblock(
    connection: Connection,
    reply: 'ERROR' | 'TIMEOUT',
    done: (ran: boolean) => void,
  ): Request | undefined {
    const id = connection.session.hello?.id;
    if (id === undefined || this.#isForbidden) return undefined;
    const failed = (error: Error): void => {
      this.#isForbidden ||= error instanceof ReplyError && /^(NOPERM|ERR)$/.test(error.code);
      done(false);
    };
    const request = new CommandRequest(CLIENT, ['UNBLOCK', `${id}`, reply], PLAIN, () => done(true), failed);
    this.#shared.send(request);
    return request;
  }
}

/**
 * A blocking request on its connection. Closing the connection could lose an element that the server has just
 * popped, so the call is ended on the server, which answers with either the element or an error.
 */
export class BlockedCall {
  readonly request: Request;
  readonly connection: Connection;
  /** When the server would give up on it, by `now`. */
  readonly endsAt: number;
  readonly #unblocker: Unblocker;
  #cancelReason: Error | undefined;
  /** Resolves when no UNBLOCK is under way that could hit the connection's next call. */
  #unblocking: Promise<void> | undefined;
  #unblockRequest: Request | undefined;
  #deadline: Deadline | undefined;
  #isOver = false;

  constructor(request: Request, connection: Connection, endsAt: number, unblocker: Unblocker) {
    this.request = request;
    this.connection = connection;
    this.endsAt = endsAt;
    this.#unblocker = unblocker;
    request.onCancel((reason) => this.#cancel(reason));
    connection.send(request);
  }

  get cancelReason(): Error | undefined {
    return this.#cancelReason;
  }

  /** True if the server's answer is the error that this object asked for. */
  get wasUnblocked(): boolean {
    const error = this.request.replyError;
    return this.#unblocking !== undefined && /^UNBLOCKED .*CLIENT UNBLOCK/.test(error?.message ?? '');
  }

  /** Has the server end the call with an error, so that a command queued behind it can run. */
  interrupt(): void {
    this.#unblocking ??= this.#unblock('ERROR');
  }

  /** For a call that was sent again after `interrupt`, whose own timeout has started afresh. */
  timeOutAfter(ms: number): void {
    this.#deadline = new Deadline(ms, () => {
      this.#unblocking ??= this.#unblock('TIMEOUT');
    });
  }

  /** The request was answered, or its connection lost. Gives a promise if the connection is not yet free. */
  end(): Promise<void> | undefined {
    this.#isOver = true;
    this.#deadline?.clear();
    this.request.onCancel(undefined);
    // After a restart of the server, the id would belong to another client.
    if (this.connection.failure) this.#unblockRequest?.fail(this.connection.failure);
    return this.#unblocking;
  }

  #cancel(reason: Error): void {
    if (this.#cancelReason !== undefined) return;
    this.#cancelReason = reason;
    if (!this.request.mayHaveWritten) {
      this.connection.destroy(reason);
      return;
    }
    this.#deadline?.clear();
    this.#deadline = new Deadline(UNBLOCK_WAIT, () => this.connection.hangUp(reason));
    this.#unblocking = Promise.resolve(this.#unblocking ?? this.#unblock('ERROR')).then(() => {
      if (!this.#isOver) this.connection.hangUp(reason);
    });
  }

  /** Repeats, as the call may not have reached the server yet. Stops early if the server will not do it. */
  async #unblock(reply: 'ERROR' | 'TIMEOUT'): Promise<void> {
    for (let attempt = 1; !this.#isOver; attempt++) {
      const ran = await new Promise<boolean>((resolve) => {
        this.#unblockRequest = this.#unblocker.unblock(this.connection, reply, resolve);
        if (this.#unblockRequest === undefined) resolve(false);
      });
      const mayStillArrive = this.#unblockRequest !== undefined && (!ran || this.#unblockRequest.retries > 0);
      if (mayStillArrive) this.connection.retire(new ConnectionError('CLIENT UNBLOCK went unanswered.'));
      if (!ran) return;
      if (!this.#isOver) await sleep(retryDelay(attempt, CONTENTION));
    }
  }
}
