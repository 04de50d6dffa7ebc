import type { CallLimits } from '../deadline';
import type { Argument, Reply } from '../resp/types';
import { BLOCKING, type BlockingTime } from './blocking';
import { type KeyFinder, keyFinderFor } from './key-finders';
import type { Undo, Undoable } from './undo';

/**
 * - `read`: changes nothing, and WATCH on its keys guards what it returns. Offered on `tx`.
 * - `query`: changes nothing, but WATCH cannot guard it, as with SCAN or XPENDING.
 * - `write`: anything else. Never sent twice.
 */
export type Access = 'read' | 'query' | 'write';

/** The per-call options, with defaults filled in. */
export interface CallSettings extends CallLimits {
  readonly binary: boolean;
  readonly bigint: boolean;
  readonly keyPrefix: string;
  readonly readFrom: 'primary' | 'replica';
}

export const PLAIN: CallSettings = {
  binary: false,
  bigint: false,
  keyPrefix: '',
  readFrom: 'primary',
  timeout: undefined,
  signals: undefined,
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

export interface Traits {
  /** Replaces the default of putting the prefix before each key. Changes `args` in place. */
  applyPrefix?: (args: Argument[], prefix: string) => void;
  /** Makes the reply's strings Buffers whatever the client's format, as DUMP needs. */
  alwaysBinary?: boolean;
  /** Every array of strings in the reply alternates between a name, which is read as text, and a value. */
  hasNames?: boolean;
  /** Which hash fields the reply rests on: those that the arguments name, those that the reply names, or all. */
  readsFields?: 'named' | 'replied' | 'all';
  /** How the commit step takes the command back. A `read` needs none. */
  undo?: Undo;
}

/** Everything the client knows about one method. */
export class Command<Args extends unknown[] = unknown[], Result = unknown, A extends Access = Access> {
  declare readonly types: { args: Args; result: Result };
  /** For messages, such as `XGROUP CREATE`. */
  readonly name: string;
  /** The first word, as it is sent. */
  readonly word: string;
  /** The first word in lower case: the index of the tables of key positions and blocking times. */
  readonly id: string;
  readonly subcommand: string | undefined;
  readonly access: A;
  readonly expand: ((args: unknown[]) => unknown[]) | undefined;
  readonly read: Reader<Result>;
  readonly applyPrefix: Traits['applyPrefix'];
  readonly alwaysBinary: boolean;
  readonly hasNames: boolean;
  readonly readsFields: Traits['readsFields'];
  readonly undo: Undo | undefined;
  readonly blockingTime: BlockingTime | undefined;
  /** A replica accepts it, but subscribers on the primary would miss the message. */
  readonly publishes: boolean;
  /** Undefined for a command whose keys are not known, such as a module's. */
  readonly findKeys: KeyFinder | undefined;

  constructor(
    access: A,
    name: string,
    { expand }: Parameters<Args>,
    read: Reader<Result>,
    traits: Traits = {},
  ) {
    const [word = name, subcommand] = name.split(' ');
    this.name = name;
    this.word = word;
    this.id = word.toLowerCase();
    this.subcommand = subcommand;
    this.access = access;
    this.expand = expand && ((args) => expand(args, name));
    this.read = read;
    this.applyPrefix = traits.applyPrefix;
    this.alwaysBinary = traits.alwaysBinary ?? false;
    this.hasNames = traits.hasNames ?? false;
    this.readsFields = traits.readsFields;
    this.undo = traits.undo;
    this.blockingTime = BLOCKING.get(this.id);
    this.publishes = this.id === 'publish' || this.id === 'spublish';
    this.findKeys = keyFinderFor(this.id);
  }
}

/** States a method's parameter types. Without an expander, arrays and objects are refused. */
export function takes<Args extends unknown[]>(expand?: Expander): Parameters<Args> {
  return { expand };
}

/** The compiler learns from a command's traits whether `atomic()` offers it. */
type Declared<Args extends unknown[], Result, A extends Access, Given> = Given extends Undoable
  ? Command<Args, Result, A> & Undoable
  : Command<Args, Result, A>;

function declarer<A extends Access>(access: A) {
  return <Args extends unknown[], Result, Given extends Traits = Traits>(
    name: string,
    parameters: Parameters<Args>,
    reader: Reader<Result>,
    traits?: Given,
  ) => new Command(access, name, parameters, reader, traits) as Declared<Args, Result, A, Given>;
}

export const read = declarer('read');
export const query = declarer('query');
export const write = declarer('write');
