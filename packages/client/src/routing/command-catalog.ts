import type { Call, Description } from '../commands/command';
import { readCommandInfo, type ServerDescription } from '../commands/command-info';
import { completeCall } from '../commands/prepare';
import { UNDESCRIBED } from '../commands/raw';
import { declarationOf, hasSubcommands } from '../commands/table';
import { wordOf } from '../commands/words';
import { ask, ownQuery, type Sender } from '../connection/internal-commands';
import { ReplyError } from '../errors';
import { recoveryFor } from '../retry';
import { now } from '../timers';

const COMMAND = ownQuery('COMMAND');
/** A server that lacks a command is asked again after this long, as it may have loaded a module since. */
const ASK_AGAIN_AFTER = 5000;
/** Far more than any server has. Only misspelt names can fill the catalog. */
const MAX_COMMANDS = 10_000;

/** What a client has learnt from its server about commands that have no declaration. */
export class CommandCatalog {
  readonly #server: Sender;
  /** By the command's first word. A number is the time until which the server is taken to lack the command. */
  readonly #answers = new Map<string, ServerDescription | number>();
  readonly #questions = new Map<string, Promise<void>>();
  /** The server does not offer COMMAND to this user. Asking again would only fill its ACL log. */
  #isRefused = false;

  constructor(server: Sender) {
    this.#server = server;
  }

  /** Asks about those of `calls` that it cannot complete yet. Undefined if there are none. */
  learn(calls: readonly Call[]): Promise<unknown> | undefined {
    let questions: Set<Promise<void>> | undefined;
    for (const call of calls) {
      if (call.command.completeWith === undefined || this.#describe(call) !== undefined) continue;
      const { word } = call.command;
      const answer = this.#answers.get(word) as number | undefined;
      if (this.#isRefused || (answer !== undefined && now() < answer)) continue;
      if (!this.#questions.has(word)) this.#questions.set(word, this.#ask(word));
      questions ??= new Set();
      questions.add(this.#questions.get(word) as Promise<void>);
    }
    return questions && Promise.all(questions);
  }

  /** The calls, ready to send. Use it after `learn`. Throws if a key prefix cannot be applied. */
  complete(calls: readonly Call[]): Call[] {
    return calls.map((call) => {
      const command = call.command.completeWith?.(this.#describe(call) ?? UNDESCRIBED);
      return command === undefined ? call : completeCall(call, command);
    });
  }

  #describe({ command: { word }, args }: Call): Description | undefined {
    const declared = hasSubcommands(word) ? declarationOf(word, wordOf(args[0])) : undefined;
    const answer = this.#answers.get(word);
    if (declared !== undefined || typeof answer !== 'object') return declared;
    return (answer.subcommands?.size ? answer.subcommands.get(wordOf(args[0])) : undefined) ?? answer;
  }

  async #ask(word: string): Promise<void> {
    try {
      const description = readCommandInfo(await ask(this.#server, COMMAND, ['INFO', word]));
      if (this.#answers.size >= MAX_COMMANDS) this.#answers.clear();
      this.#answers.set(word, description ?? now() + ASK_AGAIN_AFTER);
    } catch (error) {
      if (!(error instanceof ReplyError) || recoveryFor(error) !== 'none') throw error;
      this.#isRefused = true;
    } finally {
      this.#questions.delete(word);
    }
  }
}
