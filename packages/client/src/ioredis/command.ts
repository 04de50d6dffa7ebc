import { type ArgumentTransformer, argumentTransformers } from './calls/arguments';
import { type ReplyTransformer, replyTransformers } from './calls/replies';
import { withCallback } from './commander';
import type { Callback } from './types';

export interface CommandOptions {
  /** Without it, the reply's strings are Buffers. */
  replyEncoding?: 'utf8' | 'utf-8' | null | undefined;
}

/** A command for `sendCommand`, and the place to register transformers for all instances. */
export class Command {
  readonly name: string;
  readonly args: unknown[];
  readonly replyEncoding: CommandOptions['replyEncoding'];
  readonly promise: Promise<unknown>;
  resolve!: (result: unknown) => void;
  reject!: (error: Error) => void;

  constructor(name: string, args: unknown[] = [], options: CommandOptions = {}, callback?: Callback) {
    this.name = name;
    this.args = args.flat();
    this.replyEncoding = options.replyEncoding;
    const promise = new Promise((resolve, reject) => Object.assign(this, { resolve, reject }));
    this.promise = withCallback(promise, callback);
  }

  static setArgumentTransformer<Args extends unknown[]>(
    name: string,
    transform: (args: Args) => unknown[],
  ): void {
    argumentTransformers.set(name, transform as ArgumentTransformer);
  }

  static setReplyTransformer<Reply>(name: string, transform: (reply: Reply) => unknown): void {
    replyTransformers.set(name, transform as ReplyTransformer);
  }
}
