import type { Call, CallSettings } from '../commands/command';
import { OutcomeUnknownError, ReplyError } from '../errors';
import type { Decoding, Reply } from '../resp/types';
import { batchFailure } from './batch-results';
import { attribute } from './reply-errors';
import { decodingOf, type Progress, Request, type RequestKind, resultOf, type Wire } from './request';

/** Many commands under one promise. It is encoded piece by piece, as the socket takes it. */
export class PipelineRequest extends Request {
  readonly calls: Call[];
  protected replies: Reply[] = [];
  /** How many of `calls` are encoded. */
  protected encoded = 0;
  /** How many replies will come; unknown until the last frame is encoded. */
  protected expected = -1;

  constructor(
    calls: Call[],
    settings: CallSettings,
    resolve: (result: never) => void,
    reject?: (error: Error) => void,
  ) {
    super(settings, resolve, reject);
    this.calls = calls;
  }

  get kind(): RequestKind {
    return 'pipeline';
  }

  get size(): number {
    return this.calls.length;
  }

  get blocksFor(): number {
    let total = 0;
    for (const { command, args } of this.calls) total += command.blockingTime?.(args) ?? 0;
    return total;
  }

  get decoding(): Decoding {
    const call = this.calls[this.replies.length];
    return call === undefined ? 'text' : decodingOf(call);
  }

  get mayHaveWritten(): boolean {
    return this.calls.some(({ command }, index) => {
      const reply = this.replies[index];
      const refused = reply instanceof ReplyError && reply.applied === 'no';
      return index < this.encoded && command.access === 'write' && !refused;
    });
  }

  protected encodeCalls(wire: Wire, budget: number): Progress {
    if (this.settled) {
      // Cancelled midway. Its replies may all be in, so one more is needed to mark the end.
      wire.encoder.command('PING', []);
      this.expected = this.encoded + 1;
      return 'done';
    }
    if (!this.encodeSome(wire, budget)) return 'partial';
    this.expected = this.encoded;
    return 'done';
  }

  takeReply(reply: Reply): boolean {
    const { replies } = this;
    if (reply instanceof ReplyError) this.noteErrorAt(reply, replies.length);
    return replies.push(reply) === this.expected;
  }

  complete(): void {
    if (this.settled) return;
    const { calls } = this;
    const results: unknown[] = this.replies;
    for (let i = 0; i < results.length; i++) results[i] = resultOf(calls[i] as Call, results[i] as Reply);
    this.finish(results);
  }

  fail(cause: Error): void {
    if (this.settled) return;
    const { replies, encoded } = this;
    let lost: Error | undefined;
    const results = this.calls.map((call, index) => {
      if (index < replies.length) return resultOf(call, replies[index] as Reply);
      if (index >= encoded || call.command.access !== 'write') return cause;
      lost ??= new OutcomeUnknownError('The command', cause);
      return lost;
    });
    this.finish(results);
  }

  /** Settles with one result per call. */
  finish(results: unknown[]): void {
    const failure = batchFailure(this.calls, results);
    if (failure === undefined) this.succeed(results);
    else this.reject(failure);
  }

  override rewind(isRetry?: boolean): void {
    super.rewind(isRetry);
    this.replies = [];
    this.encoded = 0;
    this.expected = -1;
  }

  /** True once every call is encoded. */
  protected encodeSome({ encoder }: Wire, budget: number): boolean {
    const { calls } = this;
    let next = this.encoded;
    while (next < calls.length && encoder.size < budget) {
      const call = calls[next++] as Call;
      encoder.command(call.command.word, call.args);
    }
    this.encoded = next;
    return next === calls.length;
  }

  protected noteErrorAt(error: ReplyError, index: number): void {
    const call = this.calls[index];
    if (call !== undefined) attribute(error, call);
    this.noteReplyError(error);
  }
}
