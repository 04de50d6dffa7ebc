import { arityError, cited, error, type Reply, ReplyError } from '../protocol/reply';
import type { ValueType } from '../values/value';
import type { Session } from './session';

/** A request, its command name first. The gate has checked the arity, so handlers may index up to it. */
export type Args = readonly string[] & Readonly<Record<0 | 1 | 2 | 3 | 4 | 5, string>>;

/** What a handler returns, by way of `session.block`, when it has nothing to answer yet. */
export class Block {
  constructor(
    readonly options: {
      /** The command runs again when one of these changes and holds a value of `type`. */
      keys: readonly string[];
      type?: ValueType;
      /** Milliseconds; 0 waits for ever. */
      timeout: number;
      timeoutReply: Reply;
      /** The request to run again, if not the original one. */
      retryArgs?: readonly string[];
      /** Runs again whatever a changed key holds, so that the command can report its loss. */
      retryOnAnyChange?: boolean;
      /** Also runs again at this time. */
      retryAt?: number;
    },
  ) {}
}

/** Synchronous. It refuses a request by throwing a `ReplyError`, before it has changed anything. */
export type Handler = (session: Session, args: Args) => Reply | Block;

/** Key positions as COMMAND INFO gives them, and a way to find those that depend on the arguments. */
export type KeySpec = readonly [first: number, last: number, step: number, find?: (args: Args) => string[]];

export class Command {
  readonly flags: readonly string[];
  readonly subcommands = new Map<string, Command>();
  readonly writes: boolean;
  readonly onlyReads: boolean;
  /** Runs at once inside MULTI, instead of being queued. */
  readonly controlsTransaction: boolean;
  /** Its family, as an ACL category. */
  category = '';
  /** Loads what a request's handler needs. While this gives a promise, the gate holds the request back. */
  prepare: ((args: Args) => Promise<void> | undefined) | undefined;

  constructor(
    /** Lower case; `parent|child` for a subcommand. */
    readonly name: string,
    /** The number of arguments with the name, or minus their minimum. */
    readonly arity: number,
    /** Redis's own flags, separated by spaces. */
    flags: string,
    readonly keys: KeySpec,
    readonly handler: Handler,
  ) {
    this.flags = `${flags}${keys[3] ? ' movablekeys' : ''}`.split(' ').filter(Boolean);
    this.writes = this.has('write');
    this.onlyReads = this.has('readonly');
    this.controlsTransaction = ['multi', 'exec', 'discard', 'watch', 'quit', 'reset'].includes(name);
  }

  has(flag: string): boolean {
    return this.flags.includes(flag);
  }

  accepts(argumentCount: number): boolean {
    return this.arity > 0 ? argumentCount === this.arity : argumentCount >= -this.arity;
  }
}

const MAX_QUOTED_LENGTH = 128;

export class CommandTable {
  readonly #byName = new Map<string, Command>();

  constructor(readonly commands: readonly Command[]) {
    // Both usual spellings are keys, so that most requests need no case conversion.
    for (const command of commands)
      this.#byName.set(command.name, command).set(command.name.toUpperCase(), command);
  }

  /** The command or subcommand that a request names. */
  lookup(args: readonly string[]): Command | undefined {
    const name = args[0] as string;
    const command = this.#byName.get(name) ?? this.#byName.get(name.toLowerCase());
    if (!command || command.subcommands.size === 0 || args.length === 1) return command;
    return command.subcommands.get((args[1] as string).toLowerCase());
  }

  /** Why a request cannot run: `lookup` found nothing, or a command of another arity. */
  refusal(args: readonly string[]): ReplyError {
    const command = this.lookup(args);
    if (command) return arityError(command.name);
    const [name = '', ...rest] = args
      .slice(0, MAX_QUOTED_LENGTH)
      .map((arg) => cited(arg.slice(0, MAX_QUOTED_LENGTH)));
    if (this.lookup([name])) return error(`unknown subcommand '${rest[0]}'. Try ${name.toUpperCase()} HELP.`);
    let quoted = '';
    for (const arg of rest) {
      if (quoted.length < MAX_QUOTED_LENGTH)
        quoted += `'${arg.slice(0, MAX_QUOTED_LENGTH - quoted.length)}' `;
    }
    return new ReplyError(
      `ERR unknown command '${name}'${quoted && `, with args beginning with: ${quoted}`}`,
    );
  }
}
