import { arityError, cited, error, ReplyError } from '../protocol/reply';

/** A request, its command name first. The executor has checked the arity, so handlers may index up to it. */
export type Args = readonly string[] & Readonly<Record<0 | 1 | 2 | 3 | 4 | 5, string>>;

/** Key positions as COMMAND INFO gives them, and a way to find those that depend on the arguments. */
export type KeySpec = readonly [first: number, last: number, step: number, find?: (args: Args) => string[]];

export const CATEGORIES: readonly string[] =
  `keyspace read write set sortedset list hash string bitmap hyperloglog geo stream pubsub admin fast slow
   blocking dangerous connection transaction scripting`.split(/\s+/);

/** ACL categories that follow neither from a command's flags nor from its family. */
const EXTRA_CATEGORIES: [names: RegExp, categories: string[]][] = [
  [/^(?:flushall|flushdb|info|keys|restore|swapdb)$/, ['dangerous']],
  [/^(?:lastsave|role)$/, ['admin', 'dangerous']],
  [/^sort(?:_ro)?$/, ['set', 'sortedset', 'dangerous']],
  [/^wait(?:aof)?$/, ['connection']],
  [/^function\|/, ['scripting']],
];

/** What COMMAND INFO says of a command. */
export class CommandSpec {
  readonly flags: readonly string[];
  readonly subcommands = new Map<string, this>();
  readonly writes: boolean;
  readonly onlyReads: boolean;
  readonly needsMemory: boolean;
  /** Runs at once inside MULTI, instead of being queued. */
  readonly controlsTransaction: boolean;
  /** Its family, as an ACL category. */
  category = '';

  constructor(
    /** Lower case; `parent|child` for a subcommand. */
    readonly name: string,
    /** The number of arguments with the name, or minus their minimum. */
    readonly arity: number,
    /** Redis's own flags, separated by spaces. */
    flags: string,
    readonly keys: KeySpec,
  ) {
    this.flags = `${flags}${keys[3] ? ' movablekeys' : ''}`.split(' ').filter(Boolean);
    this.writes = this.has('write');
    this.onlyReads = this.has('readonly');
    this.needsMemory = this.has('denyoom');
    this.controlsTransaction = ['multi', 'exec', 'discard', 'watch', 'quit', 'reset'].includes(name);
  }

  has(flag: string): boolean {
    return this.flags.includes(flag);
  }

  /** Its ACL categories. */
  get categories(): string[] {
    const isBare = this.arity === -2 && this.subcommands.size > 0;
    const names = [
      this.onlyReads && this.category !== 'scripting' && 'read',
      this.writes && 'write',
      !isBare && this.name !== 'pubsub|help' && this.category,
      this.has('fast') ? 'fast' : 'slow',
      this.has('blocking') && 'blocking',
      ...(this.has('admin') ? ['admin', 'dangerous'] : []),
      ...(EXTRA_CATEGORIES.find(([pattern]) => pattern.test(this.name))?.[1] ?? []),
    ];
    return CATEGORIES.filter((name) => names.includes(name));
  }

  /** Shard channels have key positions, for routing, but are not keys. */
  get takesKeys(): boolean {
    return (this.keys[0] > 0 || this.keys[3] !== undefined) && !this.has('pubsub');
  }

  keysIn(args: Args): string[] {
    if (!this.takesKeys) return [];
    const [first, last, step, find] = this.keys;
    const end = last < 0 ? args.length + last : last;
    return find?.(args) ?? args.slice(first, end + 1).filter((_, i) => i % step === 0);
  }

  accepts(argumentCount: number): boolean {
    return this.arity > 0 ? argumentCount === this.arity : argumentCount >= -this.arity;
  }
}

const MAX_QUOTED_LENGTH = 128;

export class CommandTable<C extends CommandSpec = CommandSpec> {
  readonly #byName = new Map<string, C>();

  /** Every command that the engine has, whatever this table leaves out or replaces. Stored writes need them. */
  readonly full: CommandTable<C>;

  constructor(
    readonly commands: readonly C[],
    full?: CommandTable<C>,
  ) {
    this.full = full ?? this;
    // Both usual spellings are keys, so that most requests need no case conversion.
    for (const command of commands)
      this.#byName.set(command.name, command).set(command.name.toUpperCase(), command);
  }

  /** The command or subcommand that a request names. */
  lookup(args: readonly string[]): C | undefined {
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
