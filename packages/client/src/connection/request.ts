import type { Call, CallSettings } from '../commands/command';
import { PipewatchError, type ReplyError } from '../errors';
import type { Encoder } from '../resp/encoder';
import type { Decoding, Reply } from '../resp/types';
import type { ScriptCache } from './script-cache';

/** What a request needs from the connection that writes it. */
export interface Wire {
  readonly encoder: Encoder;
  readonly scripts: ScriptCache;
  /** Set where the server refuses MULTI: the commands after it would run one by one. */
  multiRefusal: ReplyError | undefined;
}

/** One caller's command or batch, from the call until its promise settles. */
export abstract class Request {
  readonly settings: CallSettings;
  resolve: (result: unknown) => void;
  reject: (error: Error) => void;
  settled = false;
  /** True once any of it has been encoded for a socket. */
  wasSent = false;
  /** Bound for a cluster node that is importing its slot, and serves it only right after ASKING. */
  needsAsking = false;
  /** How often it has been put back to be sent again. */
  retries = 0;
  /** The first error that the server answered with. */
  refusal: ReplyError | undefined = undefined;
  /** Replaces the plain way of cancelling, for a request that must first be called back from the server. */
  interrupt: ((reason: Error) => void) | undefined = undefined;

  constructor(settings: CallSettings, resolve: (result: never) => void, reject: (error: Error) => void) {
    this.settings = settings;
    this.resolve = resolve as (result: unknown) => void;
    this.reject = reject;
  }

  abstract readonly calls: readonly Call[];
  /** The number of commands. */
  abstract readonly size: number;
  /** Milliseconds that the server may rightly take before it answers. */
  abstract readonly blocksFor: number;
  /** For the reply that comes next. */
  abstract readonly decoding: Decoding;
  /** False while it is certain that the request has changed nothing, so that it is safe to send again. */
  abstract readonly mayHaveWritten: boolean;

  /** Encodes until about `budget` bytes are waiting. True once everything is encoded. */
  abstract write(wire: Wire, budget: number): boolean;
  /** Takes the next reply. True when it was the last. */
  abstract receive(reply: Reply, wire: Wire): boolean;
  /** Settles with what was received. */
  abstract complete(): void;
  /** Settles without an answer, telling the caller whether anything may have been applied. */
  abstract fail(cause: Error): void;

  /** Roughly the work that it is for the server, in short commands. */
  get weight(): number {
    return this.size;
  }

  /** Forgets that it was sent. */
  rewind(): void {
    this.refusal = undefined;
    this.wasSent = this.needsAsking = false;
    this.retries++;
  }

  cancel(reason: Error): void {
    if (this.interrupt === undefined) this.fail(reason);
    else this.interrupt(reason);
  }

  succeed(result: unknown): void {
    if (this.settled) return;
    this.settled = true;
    this.resolve(result);
  }

  refuse(error: Error): void {
    if (this.settled) return;
    this.settled = true;
    this.reject(error);
  }
}

export function decodingOf({ command, settings }: Call): Decoding {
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
