import { refuse, submit } from '../execution/command-executor';
import { error, ReplyError } from '../protocol/reply';
import type { ServerState } from '../state/server-state';
import type { Connection, Interceptor } from './connection';
import { checkOptionNames } from './options';
import { checkMilliseconds } from './test-clock';

/** A command as a client sent it. */
export interface SeenCommand {
  /** In upper case, such as `SET`. */
  readonly name: string;
  /** What follows the name, decoded as UTF-8. */
  readonly args: readonly string[];
  readonly db: number;
  /** As CLIENT ID gives it. */
  readonly clientId: number;
  /** As set by CLIENT SETNAME, or else empty. */
  readonly clientName: string;
}

/**
 * Chooses commands by their first words, as in `'EXEC'`, `'SET cart:7'` or `['SET', 'a key with spaces']`,
 * or by a test of your own. Letter case counts except in the names of commands and subcommands.
 */
export type CommandMatch = string | readonly string[] | ((command: SeenCommand) => boolean);

export interface RuleOptions {
  /** How many matching commands it acts on: 1 by default, `Infinity` for all. */
  times?: number;
}

/** A hook or a fault that has been set. */
export interface Rule extends Disposable {
  /** How many commands it has acted on. */
  readonly hits: number;
  remove(): void;
}

export interface Faults {
  /** Closes the connection without running the command. */
  cut(match: CommandMatch, options?: RuleOptions): Rule;
  /** Runs the command, and closes the connection in place of replying. */
  loseReply(match: CommandMatch, options?: RuleOptions): Rule;
  /** Runs the command, and replies `ms` later by the engine's clock. The connection's next commands wait. */
  delay(match: CommandMatch, ms: number, options?: RuleOptions): Rule;
  /** Answers with an error without running the command. The message starts with its code, such as `READONLY`. */
  error(match: CommandMatch, message: string, options?: RuleOptions): Rule;
  /** Closes every connection now. Clients may connect again. */
  disconnectAll(): void;
}

interface Action {
  before?(command: SeenCommand): unknown;
  instead?: 'cut' | ReplyError;
  /** Lost, or so many milliseconds late. */
  reply?: 'lost' | number;
  after?(command: SeenCommand): void;
}

interface Entry extends Action {
  matches(request: readonly string[], seen: () => SeenCommand): boolean;
  readonly times: number;
  hits: number;
}

const toBytes = (text: string): string => Buffer.from(text).toString('latin1');
const toText = (bytes: string): string => Buffer.from(bytes, 'latin1').toString();
const failureOf = (what: string, thrown: unknown): ReplyError => error(toBytes(`${what} threw ${thrown}`));

const seenCommand = ({ session }: Connection, request: readonly string[]): SeenCommand => ({
  name: toText(request[0] as string).toUpperCase(),
  args: request.slice(1).map(toText),
  db: session.db.index,
  clientId: session.id,
  clientName: session.name,
});

const ABANDONED = error('the engine was reset while a hook held this command');

/** The hooks and faults of one engine. */
export class Rules implements Interceptor {
  readonly #server: ServerState;
  readonly #beforeEach: (() => void) | undefined;
  readonly #entries = new Set<Entry>();
  /** For each wait on a hook or a delay, the function that ends it early. */
  readonly #waits = new Set<() => void>();
  #resets = 0;

  readonly faults: Faults = {
    cut: (match, options) => this.add(match, { instead: 'cut' }, options),
    loseReply: (match, options) => this.add(match, { reply: 'lost' }, options),
    delay: (match, ms, options) => this.add(match, { reply: checkMilliseconds(ms, 'The delay') }, options),
    error: (match, message, options) => {
      const text = toBytes(message).replace(/^-/, '');
      return this.add(
        match,
        { instead: /^[A-Z]+(?: |$)/.test(text) ? new ReplyError(text) : error(text) },
        options,
      );
    },
    disconnectAll: () => {
      for (const session of this.#server.clients) session.close();
    },
  };

  /** @param beforeEach Is called before every request, whatever the rules. */
  constructor(server: ServerState, beforeEach?: () => void) {
    this.#server = server;
    this.#beforeEach = beforeEach;
  }

  get isActive(): boolean {
    return this.#entries.size > 0 || this.#beforeEach !== undefined;
  }

  add(match: CommandMatch, action: Action, options: RuleOptions = {}): Rule {
    checkOptionNames('A hook or fault', options, ['times']);
    const { times = 1 } = options;
    if (!(times >= 1 && Math.floor(times) === times)) {
      throw new RangeError(`times must be a whole number from 1, or Infinity, not ${times}.`);
    }
    const entry: Entry = { ...action, matches: this.#compile(match), times, hits: 0 };
    this.#entries.add(entry);
    const remove = (): void => void this.#entries.delete(entry);
    return {
      get hits() {
        return entry.hits;
      },
      remove,
      [Symbol.dispose]: remove,
    };
  }

  /** Removes every rule, sends delayed replies, and fails the commands that hooks still hold. */
  reset(): void {
    this.#resets++;
    this.#entries.clear();
    for (const end of this.#waits) end();
  }

  intercept(connection: Connection, request: readonly string[]): boolean {
    this.#beforeEach?.();
    let command: SeenCommand | undefined;
    const seen = (): SeenCommand => (command ??= seenCommand(connection, request));
    const actions: Action[] = [];
    for (const entry of this.#entries) {
      // At most one fault strikes a command, so that several faults set in a row strike its retries in turn.
      if (isFault(entry) && actions.some(isFault)) continue;
      try {
        if (!entry.matches(request, seen)) continue;
        actions.push(entry);
      } catch (thrown) {
        actions.push({ instead: failureOf('a match function', thrown) });
      }
      if (++entry.hits === entry.times) this.#entries.delete(entry);
    }
    if (actions.length === 0) return false;
    if (actions.some(({ before }) => before))
      void connection.holdRequests(this.#runHooks(connection, request, seen(), actions));
    else this.#run(connection, request, seen(), actions);
    return true;
  }

  async #runHooks(
    connection: Connection,
    request: readonly string[],
    command: SeenCommand,
    actions: Action[],
  ): Promise<void> {
    const resets = this.#resets;
    try {
      for (const { before } of actions) {
        // In a microtask, so that a hook never runs while its connection is in the middle of taking requests.
        if (before) await this.#wait(Promise.resolve(command).then(before));
        if (this.#resets !== resets) break;
      }
      if (this.#resets !== resets) actions.unshift({ instead: ABANDONED });
    } catch (thrown) {
      actions.unshift({ instead: failureOf(`the hook before ${command.name}`, thrown) });
    }
    if (!connection.session.closed) this.#run(connection, request, command, actions);
  }

  #run(connection: Connection, request: readonly string[], command: SeenCommand, actions: Action[]): void {
    const { session } = connection;
    const { instead, reply } = actions.find(isFault) ?? {};
    if (reply !== undefined) {
      const resets = this.#resets;
      const { beforeReply } = connection;
      connection.beforeReply = (answer) => {
        beforeReply?.(answer);
        if (this.#resets !== resets) return;
        if (reply === 'lost') session.close();
        else if (reply > 0) connection.holdOutput(this.#sleep(reply));
      };
    }
    if (instead === 'cut') session.close();
    else if (instead) refuse(session, request, instead);
    else submit(session, request);
    for (const { after } of actions) after?.(command);
  }

  #sleep(ms: number): Promise<void> {
    const { clock } = this.#server.keyspace;
    let cancel: () => void;
    const elapsed = new Promise<void>((resolve) => {
      cancel = clock.schedule(clock.now() + ms, resolve);
    });
    return this.#wait(elapsed).then(() => cancel());
  }

  /** Settles with the promise, or at a reset. */
  #wait(promise: Promise<unknown>): Promise<void> {
    let end: () => void;
    return new Promise<void>((resolve, reject) => {
      end = () => resolve();
      this.#waits.add(end);
      promise.then(end, reject);
    }).finally(() => this.#waits.delete(end));
  }

  #compile(match: CommandMatch): Entry['matches'] {
    if (typeof match === 'function') return (_, seen) => match(seen());
    const words = (typeof match === 'string' ? match.trim().split(/\s+/) : match).map(toBytes);
    const command = words.length > 0 ? this.#server.commands.lookup(words) : undefined;
    // A misspelt name would otherwise make a test pass without its fault.
    if (!command) throw new TypeError(`The engine has no command to match ${JSON.stringify(match)}.`);
    const names = command.name.split('|');
    return (request) =>
      words.every((word, i) =>
        i < names.length ? request[i]?.toLowerCase() === names[i] : request[i] === word,
      );
  }
}

const isFault = ({ instead, reply }: Action): boolean => instead !== undefined || reply !== undefined;
