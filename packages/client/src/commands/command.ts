import type { CallLimits } from '../deadline';
import type { Argument, Decoding, Reply } from '../resp/types';
import type { BlockingTime } from './blocking';
import { firstKey, type KeyFinder, keyAt } from './key-finders';
import type { Broadcast } from './merges';
import type { Traits } from './traits';
import type { Undo, Undoable } from './undo';

/**
 * - `read`: changes nothing, and WATCH on its keys guards what it returns. Offered on `tx`.
 * - `query`: changes nothing, but WATCH cannot guard it, as with SCAN or XPENDING.
 * - `write`: anything else. Never sent again once it may have run.
 */
export type Access = 'read' | 'query' | 'write';

/** The per-call options, with defaults filled in. */
export interface CallSettings extends CallLimits {
  readonly binary: boolean;
  readonly bigint: boolean;
  readonly cache: boolean;
  readonly keyPrefix: string;
  readonly readFrom: 'primary' | 'replica';
  /** Overrules `binary` and the command's own needs. */
  readonly decoding?: Decoding;
  /** Given to the view of `finishBeforeClose`, whose calls a closing client still takes. */
  readonly finishing: { readonly isOver: boolean } | undefined;
}

export const PLAIN: CallSettings = {
  binary: false,
  bigint: false,
  cache: false,
  keyPrefix: '',
  readFrom: 'primary',
  timeout: undefined,
  signals: undefined,
  finishing: undefined,
};

/** A command with its checked arguments, ready to send. */
export interface Call {
  readonly command: Command;
  readonly args: readonly Argument[];
  readonly settings: CallSettings;
}

/** Gives a reply its natural shape. It never sees an error in place of the whole reply. */
export type Reader<Result> = (reply: Reply, call: Call) => Result;

/**
 * Turns a method's arguments into Redis's flat list. It may return `args` itself, but never changes a
 * collection within. `name` is the command's, for messages.
 */
export type Expander = (args: unknown[], name: string) => unknown[];

/** A method's parameter types, which exist only for the compiler, and how to flatten them. */
export interface Parameters<Args extends unknown[]> {
  readonly expand: Expander | undefined;
  readonly types?: Args;
}

/** How a command behaves, apart from the types and shapes that a method gives it. */
export interface Description {
  readonly access: Access;
  readonly traits: Traits;
}

const keyAfterSubcommand = keyAt(1);

/** Everything the client knows about one method. */
export class Command<Args extends unknown[] = unknown[], Result = unknown, A extends Access = Access> {
  declare readonly types: { args: Args; result: Result };
  /** For messages, such as `XGROUP CREATE`. */
  readonly name: string;
  /** The first word, as it is sent. */
  readonly word: string;
  /** The first word in lower case. */
  readonly id: string;
  readonly subcommand: string | undefined;
  readonly access: A;
  readonly expand: ((args: unknown[]) => unknown[]) | undefined;
  readonly read: Reader<Result>;
  readonly traits: Traits;
  /** Set while the keys or the access are left for the server to tell. Gives the command to send. */
  readonly completeWith: ((description: Description) => Command) | undefined;
  // Every call reads the traits below, so they are copied here, where all commands have one shape.
  /** Undefined for a command whose keys are not known. */
  readonly findKeys: KeyFinder | undefined;
  readonly applyPrefix: Traits['applyPrefix'];
  readonly check: Traits['check'];
  readonly blockingTime: BlockingTime | undefined;
  readonly broadcast: Broadcast | undefined;
  readonly hasCursor: boolean;
  readonly publishes: boolean;
  readonly volatile: boolean;
  readonly alwaysBinary: boolean;
  readonly hasNames: boolean;
  readonly readsFields: Traits['readsFields'];
  readonly undo: Undo | undefined;

  constructor(
    access: A,
    name: string,
    { expand }: Parameters<Args>,
    read: Reader<Result>,
    traits: Traits = {},
    completeWith?: (description: Description) => Command,
  ) {
    const [word = name, subcommand] = name.split(' ');
    const keys = traits.keys ?? (subcommand === undefined ? firstKey : keyAfterSubcommand);
    this.name = name;
    this.word = word;
    this.id = word.toLowerCase();
    this.subcommand = subcommand;
    this.access = access;
    this.expand = expand && ((args) => expand(args, name));
    this.read = read;
    this.traits = { ...traits, keys };
    this.completeWith = completeWith;
    this.findKeys = keys === 'unknown' ? undefined : keys;
    this.applyPrefix = traits.applyPrefix;
    this.check = traits.check;
    this.blockingTime = traits.blockingTime;
    this.broadcast = traits.broadcast;
    this.hasCursor = traits.hasCursor ?? false;
    this.publishes = traits.publishes ?? false;
    this.volatile = traits.volatile ?? false;
    this.alwaysBinary = traits.alwaysBinary ?? false;
    this.hasNames = traits.hasNames ?? false;
    this.readsFields = traits.readsFields;
    this.undo = traits.undo;
  }
}

/** States a method's parameter types. Without an expander, arrays and objects are refused. */
export function takes<Args extends unknown[]>(expand?: Expander): Parameters<Args> {
  return { expand };
}

/** The compiler learns from a command's traits whether `atomic()` offers it. */
type Declared<Args extends unknown[], Result, A extends Access, Given> = [Extract<Given, Undoable>] extends [
  never,
]
  ? Command<Args, Result, A>
  : Command<Args, Result, A> & Undoable;

function declarer<A extends Access>(access: A) {
  return <Args extends unknown[], Result, Given extends Traits[]>(
    name: string,
    parameters: Parameters<Args>,
    reader: Reader<Result>,
    ...traits: Given
  ) =>
    new Command(access, name, parameters, reader, Object.assign({}, ...traits)) as Declared<
      Args,
      Result,
      A,
      Given[number]
    >;
}

export const read = declarer('read');
export const query = declarer('query');
export const write = declarer('write');

export const mayBlock = ({ command, args }: Call): boolean => (command.blockingTime?.(args) ?? 0) > 0;
