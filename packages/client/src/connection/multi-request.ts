import type { Call, CallSettings } from '../commands/command';
import { BatchError, ExecAbortError, OutcomeUnknownError, ProtocolError, ReplyError } from '../errors';
import type { Decoding, Reply } from '../resp/types';
import { PipelineRequest } from './pipeline-request';
import { type Progress, type RequestKind, resultOf, type Wire } from './request';
import type { Session } from './session';

const NO_ARGUMENTS: never[] = [];

function asText(reply: Reply): Reply {
  return Array.isArray(reply) ? reply.map(asText) : reply instanceof Buffer ? reply.toString() : reply;
}

/** MULTI, the commands and EXEC in one round trip. Resolves with null when WATCH cancelled it. */
export class MultiRequest extends PipelineRequest {
  /** Calls added to the list after construction are the client's own, and stay out of the results. */
  private readonly visible: number;
  /** The session of the connection on which MULTI was written. */
  private session: Session | undefined = undefined;
  private received = 0;
  private refusedAt = -1;
  private multiError: ReplyError | undefined = undefined;
  private execReply: Reply | undefined = undefined;

  constructor(
    calls: Call[],
    settings: CallSettings,
    resolve: (result: never) => void,
    reject?: (error: Error) => void,
  ) {
    super(calls, settings, resolve, reject);
    this.visible = calls.length;
  }

  override get kind(): RequestKind {
    return 'transaction';
  }

  /** Blocking commands do not block inside a transaction. */
  override get blocksFor(): number {
    return 0;
  }

  /**
   * A cancelled transaction is still sent, without its commands, because its EXEC ends the connection's
   * watches.
   */
  override get isObsolete(): boolean {
    return false;
  }

  override get decoding(): Decoding {
    if (this.settings.decoding !== undefined) return this.settings.decoding;
    if (this.settings.binary) return 'bytes';
    const isExecReply = this.received === this.expected - 1;
    return isExecReply && this.calls.some((call) => call.command.alwaysBinary) ? 'bytes' : 'text';
  }

  override get mayHaveWritten(): boolean {
    const wasDiscarded = this.execReply === null || this.execReply instanceof ReplyError;
    if (this.multiError === undefined && (this.expected < 0 || wasDiscarded)) return false;
    return this.encoded > 0 && this.calls.some((call) => call.command.access === 'write');
  }

  protected override encodeCalls(wire: Wire, budget: number): Progress {
    const { encoder, session } = wire;
    if (this.session === undefined) encoder.command('MULTI', NO_ARGUMENTS);
    this.session = session;
    if (!session.isMultiConfirmed && this.encoded === 0) return 'awaiting-reply';
    if (this.settled) {
      if (this.encoded > 0) {
        // Cancelled midway. A malformed command dooms the block even where an ACL forbids DISCARD.
        encoder.command('GET', NO_ARGUMENTS);
        this.encoded++;
      }
    } else if (!this.encodeSome(wire, budget)) {
      return 'partial';
    }
    encoder.command('EXEC', NO_ARGUMENTS);
    this.expected = this.encoded + 2;
    return 'done';
  }

  override takeReply(reply: Reply): boolean {
    const index = this.received++ - 1;
    const isError = reply instanceof ReplyError;
    if (index < 0) {
      this.session?.multiAnswered(!isError);
      if (isError) this.multiError = reply;
      // The commands were held back for this answer, so nothing follows.
      if (isError && this.encoded === 0 && this.expected < 0) this.expected = 1;
    }
    const isLast = this.received === this.expected;
    if (isError) {
      if (this.replyError === undefined && !isLast) this.refusedAt = index;
      this.noteErrorAt(reply, index);
    }
    if (isLast) this.execReply = reply;
    else if (this.multiError !== undefined && index >= 0) this.replies.push(reply);
    return isLast;
  }

  override complete(): void {
    if (this.settled) return;
    const { execReply, replyError, multiError } = this;
    if (multiError !== undefined)
      this.reject(this.encoded === 0 ? multiError : this.ranWithoutMulti(multiError));
    else if (Array.isArray(execReply)) this.finish(this.read(execReply));
    else if (replyError !== undefined)
      this.reject(this.refusedAt < 0 ? replyError : new ExecAbortError(replyError, this.refusedAt));
    else if (execReply === null) this.succeed(null);
    else this.fail(new ProtocolError('The reply to EXEC is neither a list nor null.'));
  }

  override fail(cause: Error): void {
    if (this.settled) return;
    this.reject(this.mayHaveWritten ? new OutcomeUnknownError('The transaction', cause) : cause);
  }

  override rewind(isRetry?: boolean): void {
    super.rewind(isRetry);
    this.received = 0;
    this.refusedAt = -1;
    this.session = this.multiError = this.execReply = undefined;
  }

  private read(replies: Reply[]): unknown[] {
    const { calls, visible } = this;
    const wasForcedBinary = !this.settings.binary && calls.some((call) => call.command.alwaysBinary);
    const results = new Array<unknown>(visible);
    for (let i = 0; i < visible; i++) {
      const call = calls[i] as Call;
      const reply = replies[i] as Reply;
      if (reply instanceof ReplyError) this.noteErrorAt(reply, i);
      results[i] = resultOf(call, wasForcedBinary && !call.command.alwaysBinary ? asText(reply) : reply);
    }
    return results;
  }

  /** Only when the right to MULTI is withdrawn from a live connection, after its first transaction. */
  private ranWithoutMulti(error: ReplyError): Error {
    const results = this.read(this.replies);
    const failed = results.filter((result) => result instanceof ReplyError && result.applied === 'no').length;
    if (failed === results.length) return error;
    return new BatchError(
      `MULTI was refused after its commands were sent, so they ran one by one: ${error.message}`,
      failed === 0 ? 'yes' : 'partly',
      results,
      error,
    );
  }
}
