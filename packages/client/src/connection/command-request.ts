import type { Call, CallSettings, Command } from '../commands/command';
import { runScript } from '../commands/script';
import { OutcomeUnknownError, ReplyError } from '../errors';
import type { Argument, Decoding, Reply } from '../resp/types';
import { attribute } from './reply-errors';
import { decodingOf, type Progress, Request, type RequestKind, resultOf, type Wire } from './request';

/** A single command. It is its own `Call`, to save an object per command. */
export class CommandRequest extends Request implements Call {
  readonly command: Command;
  readonly args: readonly Argument[];
  protected reply: Reply = null;

  constructor(
    command: Command,
    args: readonly Argument[],
    settings: CallSettings,
    resolve: (result: never) => void,
    reject?: (error: Error) => void,
  ) {
    super(settings, resolve, reject);
    this.command = command;
    this.args = args;
  }

  get kind(): RequestKind {
    return 'command';
  }

  get calls(): readonly Call[] {
    return [this];
  }

  get size(): number {
    return 1;
  }

  override get weight(): number {
    return 1 + (this.args.length >> 3);
  }

  get blocksFor(): number {
    return this.command.blockingTime?.(this.args) ?? 0;
  }

  get decoding(): Decoding {
    return decodingOf(this);
  }

  get mayHaveWritten(): boolean {
    return this.wasSent && this.command.access === 'write' && this.replyError?.applied !== 'no';
  }

  /** A second try sends the script's source, so that it cannot get NOSCRIPT again. */
  override get mayGoByHash(): boolean {
    return this.command === runScript && this.retries === 0;
  }

  override get publishes(): boolean {
    return this.command.publishes;
  }

  protected encodeCalls({ encoder, session }: Wire): Progress {
    const { command, args } = this;
    const hash = this.mayGoByHash ? session.hashOf(args[0] as string) : undefined;
    if (hash === undefined) encoder.command(command.word, args);
    else encoder.command('EVALSHA', args.with(0, hash));
    return 'done';
  }

  takeReply(reply: Reply): boolean {
    if (reply instanceof ReplyError) this.noteReplyError(attribute(reply, this));
    this.reply = reply;
    return true;
  }

  /** Takes over a reply that the command had as part of another request. */
  adoptReply(reply: Reply): void {
    this.markSent();
    this.takeReply(reply);
  }

  complete(): void {
    const result = resultOf(this, this.reply);
    if (result instanceof Error) this.reject(result);
    else this.succeed(result);
  }

  fail(cause: Error): void {
    if (this.settled) return;
    this.reject(this.mayHaveWritten ? new OutcomeUnknownError(this.command.name, cause) : cause);
  }
}
