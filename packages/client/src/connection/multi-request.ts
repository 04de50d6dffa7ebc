import type { Call, CallSettings } from '../commands/command';
import { BatchError, ExecAbortError, OutcomeUnknownError, ProtocolError, ReplyError } from '../errors';
import type { Decoding, Reply } from '../resp/types';
import { PipelineRequest } from './pipeline-request';
import { resultOf, type Wire } from './request';

const NO_ARGUMENTS: never[] = [];

function asText(reply: Reply): Reply {
  return Array.isArray(reply) ? reply.map(asText) : reply instanceof Buffer ? reply.toString() : reply;
}

/** MULTI, the commands and EXEC in one round trip. Resolves with null when WATCH cancelled it. */
export class MultiRequest extends PipelineRequest {
  /** Calls added to the list after construction are the client's own, and stay out of the results. */
  private readonly visible: number;
  private begun = false;
  private received = 0;
  private refusedAt = -1;
  private multiRefusal: ReplyError | undefined = undefined;
  private verdict: Reply | undefined = undefined;

  constructor(
    calls: Call[],
    settings: CallSettings,
    resolve: (result: never) => void,
    reject: (error: Error) => void,
  ) {
    super(calls, settings, resolve, reject);
    this.visible = calls.length;
  }

  /** Blocking commands do not block inside a transaction. */
  override get blocksFor(): number {
    return 0;
  }

  override get decoding(): Decoding {
    if (this.settings.binary) return 'bytes';
    const isVerdict = this.received === this.expected - 1;
    return isVerdict && this.calls.some((call) => call.command.alwaysBinary) ? 'bytes' : 'text';
  }

  override get mayHaveWritten(): boolean {
    const wasDiscarded = this.verdict === null || this.verdict instanceof ReplyError;
    if (this.multiRefusal === undefined && (this.expected < 0 || wasDiscarded)) return false;
    return this.calls.some((call) => call.command.access === 'write');
  }

  override write(wire: Wire, budget: number): boolean {
    const { encoder } = wire;
    if (!this.begun) {
      this.begun = true;
      encoder.command('MULTI', NO_ARGUMENTS);
    }
    if (this.settled) {
      if (this.encoded > 0) {
        // Cancelled midway. A malformed command dooms the block even where an ACL forbids DISCARD.
        encoder.command('GET', NO_ARGUMENTS);
        this.encoded++;
      }
    } else if (!this.encodeCalls(wire, budget)) {
      return false;
    }
    encoder.command('EXEC', NO_ARGUMENTS);
    this.expected = this.encoded + 2;
    return true;
  }

  override receive(reply: Reply, wire: Wire): boolean {
    const index = this.received++ - 1;
    const isLast = this.received === this.expected;
    if (reply instanceof ReplyError) {
      if (this.refusal === undefined && !isLast) this.refusedAt = index;
      this.noteRefusal(reply, index);
      if (index < 0) this.multiRefusal = reply;
      if (index < 0 && reply.code === 'NOPERM') wire.multiRefusal = reply;
    } else if (index < 0) {
      wire.multiRefusal = undefined;
    }
    if (isLast) this.verdict = reply;
    else if (this.multiRefusal !== undefined && index >= 0) this.replies.push(reply);
    return isLast;
  }

  override complete(): void {
    if (this.settled) return;
    const { verdict, refusal, multiRefusal } = this;
    if (multiRefusal !== undefined) this.refuse(this.ranWithoutMulti(multiRefusal));
    else if (Array.isArray(verdict)) this.finish(this.read(verdict));
    else if (refusal !== undefined)
      this.refuse(this.refusedAt < 0 ? refusal : new ExecAbortError(refusal, this.refusedAt));
    else if (verdict === null) this.succeed(null);
    else this.fail(new ProtocolError('The reply to EXEC is neither a list nor null.'));
  }

  override fail(cause: Error): void {
    if (this.settled) return;
    this.refuse(this.mayHaveWritten ? new OutcomeUnknownError('The transaction', cause) : cause);
  }

  override rewind(): void {
    super.rewind();
    this.begun = false;
    this.received = 0;
    this.refusedAt = -1;
    this.multiRefusal = this.verdict = undefined;
  }

  private read(replies: Reply[]): unknown[] {
    const { calls, visible } = this;
    const wasForcedBinary = !this.settings.binary && calls.some((call) => call.command.alwaysBinary);
    const results = new Array<unknown>(visible);
    for (let i = 0; i < visible; i++) {
      const call = calls[i] as Call;
      const reply = replies[i] as Reply;
      if (reply instanceof ReplyError) this.noteRefusal(reply, i);
      results[i] = resultOf(call, wasForcedBinary && !call.command.alwaysBinary ? asText(reply) : reply);
    }
    return results;
  }

  /** Only when the right to MULTI is withdrawn from a live connection: the handshake catches the rest. */
  private ranWithoutMulti(refusal: ReplyError): Error {
    const results = this.read(this.replies);
    const failed = results.filter((result) => result instanceof ReplyError && result.applied === 'no').length;
    if (failed === results.length) return refusal;
    return new BatchError(
      `MULTI was refused after its commands were sent, so they ran one by one: ${refusal.message}`,
      failed === 0 ? 'yes' : 'partly',
      results,
      refusal,
    );
  }
}
