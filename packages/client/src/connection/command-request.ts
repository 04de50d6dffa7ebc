import type { Call, CallSettings, Command } from '../commands/command';
import { runScript } from '../commands/script';
import { OutcomeUnknownError, ReplyError } from '../errors';
import type { Argument, Decoding, Reply } from '../resp/types';
import { attribute } from './refusals';
import { decodingOf, Request, resultOf, type Wire } from './request';

/** A single command. It is its own `Call`, to save an object per command. */
export class CommandRequest extends Request implements Call {
  readonly command: Command;
  readonly args: readonly Argument[];
  reply: Reply = null;

  constructor(
    command: Command,
    args: readonly Argument[],
    settings: CallSettings,
    resolve: (result: never) => void,
    reject: (error: Error) => void,
  ) {
    super(settings, resolve, reject);
    this.command = command;
    this.args = args;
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
    return this.wasSent && this.command.access === 'write' && this.refusal?.applied !== 'no';
  }

  /** True when the server lost a script that was sent by its hash, so it has to go again in full. */
  get missedScript(): boolean {
    const { command, refusal, retries } = this;
    return command === runScript && retries === 0 && refusal?.code === 'NOSCRIPT' && refusal.applied === 'no';
  }

  write({ encoder, scripts }: Wire): boolean {
    const { command, args } = this;
    // A second try goes in full, so that it cannot miss again.
    const hash = command === runScript && this.retries === 0 ? scripts.shorten(args[0] as string) : undefined;
    if (hash === undefined) encoder.command(command.word, args);
    else encoder.command('EVALSHA', args.with(0, hash));
    return true;
  }

  receive(reply: Reply): boolean {
    if (reply instanceof ReplyError) this.refusal = attribute(reply, this);
    this.reply = reply;
    return true;
  }

  complete(): void {
    const result = resultOf(this, this.reply);
    if (result instanceof Error) this.refuse(result);
    else this.succeed(result);
  }

  fail(cause: Error): void {
    if (this.settled) return;
    this.refuse(this.mayHaveWritten ? new OutcomeUnknownError(this.command.name, cause) : cause);
  }
}
