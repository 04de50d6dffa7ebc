import type { Journal } from '../keyspace/journal';
import type { Reply } from '../protocol/reply';
import { Block } from '../state/blocking';
import { Client, type Peer, type Transaction } from '../state/client';
import { type Args, CommandSpec, type KeySpec } from '../state/command-spec';
import type { ServerState } from '../state/server-state';

/** Synchronous. It refuses a request by throwing a `ReplyError`, before it has changed anything. */
export type Handler = (session: Session, args: Args) => Reply | Block;

/** A command with the code that runs it. */
export class Command extends CommandSpec {
  /** For a command that runs a script: the flags that the script declares, unless it has no `#!` line. */
  declaredFlags: ((session: Session, args: Args) => readonly string[] | undefined) | undefined;
  /** Loads what a request's handler needs. While this gives a promise, the executor holds the request back. */
  prepare: ((args: Args) => Promise<void> | undefined) | undefined;

  constructor(
    name: string,
    arity: number,
    flags: string,
    keys: KeySpec,
    readonly handler: Handler,
  ) {
    super(name, arity, flags, keys);
  }

  /** A copy with some parts replaced. */
  with(parts: { arity?: number; handler?: Handler; subcommands?: Command[] }): Command {
    const {
      arity = this.arity,
      handler = this.handler,
      subcommands = [...this.subcommands.values()],
    } = parts;
    return Object.assign(new Command(this.name, arity, '', this.keys, handler), this, {
      arity,
      handler,
      subcommands: new Map(subcommands.map((each) => [each.name.slice(this.name.length + 1), each])),
    });
  }
}

/** What a handler is given: the calling client, and through `server` all shared state. */
export class Session extends Client {
  declare readonly server: ServerState<Command>;
  declare transaction: Transaction<Command> | undefined;

  constructor(server: ServerState<Command>, peer: Peer) {
    super(server, peer);
  }

  get journal(): Journal | undefined {
    return this.server.keyspace.journal;
  }

  /** The client that this session acts for: itself, or for a script's session the client that runs the script. */
  get caller(): Client {
    return this.server.currentClient ?? this;
  }

  get isScript(): boolean {
    return this.caller !== this;
  }

  get maxBulkBytes(): number {
    return this.server.config['proto-max-bulk-len'];
  }

  /** Waits, or where waiting is not allowed answers as on a timeout. */
  block(options: Block['options']): Reply | Block {
    return this.canBlock ? new Block(options) : options.timeoutReply;
  }
}
