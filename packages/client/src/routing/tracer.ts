import type { Call } from '../commands/command';
import { ignore } from '../connection/internal-commands';
import type { Request } from '../connection/request';
import {
  type BatchEvent,
  type BatchTrace,
  batchChannel,
  batchTracing,
  type CommandEvent,
  type CommandTrace,
  type ConnectTrace,
  commandChannel,
  commandTracing,
  serverOf,
  type TracedCommand,
} from '../diagnostics';
import { ConnectionError, PipewatchError, ReplyError } from '../errors';
import { replyErrorIn } from '../retry';
import { now } from '../timers';
import type { Router } from './router';

export interface TraceSettings {
  readonly database: number;
  /** The client option `traceArguments`. */
  readonly withArguments: boolean;
}

const hasSecrets = ({ command }: Call): boolean => command.traits.hasSecrets === true;
const hidden = ({ args }: Call): string[] => args.map(() => '?');

/** The server quotes arguments in its errors, and a batch's error holds the other commands' replies. */
function withoutSecrets(error: Error): Error {
  const refusal = replyErrorIn(error);
  const message = 'The details are left out, as they may quote a password.';
  if (refusal === error) return new ReplyError(`${refusal.code} ${message}`);
  const isHarmless = error instanceof ConnectionError || (refusal === undefined && !('results' in error));
  return isHarmless
    ? error
    : new PipewatchError(`${error.name}: ${message}`, (error as PipewatchError).applied);
}

/** Publishes requests on the diagnostics channels. Subscribers run in the context in which `trace` is called. */
export class Tracer {
  readonly #router: Router;
  readonly #settings: TraceSettings;

  constructor(router: Router, settings: TraceSettings) {
    this.#router = router;
    this.#settings = settings;
  }

  /** `batch` is given for a request that stands for other commands than its own, as the commit step does. */
  trace(request: Request, batch: readonly Call[] | undefined): void {
    if (batch === undefined && request.kind === 'command') {
      if (commandTracing.hasSubscribers || commandChannel.hasSubscribers) this.#traceCommand(request);
    } else if ((batchTracing.hasSubscribers || batchChannel.hasSubscribers) && request.kind !== 'barrier') {
      this.#traceBatch(request, batch);
    }
  }

  #traceCommand(request: Request): void {
    const call = request.calls[0] as Call;
    const context: CommandTrace = { ...this.#describe(call), ...this.#whereIs(request) };
    const outcome = this.#outcomeOf(request, [call], context);
    commandTracing.tracePromise(() => outcome, context).catch(ignore);
    whenSettled(outcome, (duration, error) =>
      commandChannel.publish({ ...this.#summarize(call), duration, error } satisfies CommandEvent),
    );
  }

  #traceBatch(request: Request, batch: readonly Call[] | undefined): void {
    const calls = batch ?? request.calls;
    const atomic = request.kind !== 'pipeline';
    const context: BatchTrace = {
      batchMode: atomic ? 'MULTI' : 'PIPELINE',
      batchSize: calls.length,
      commands: calls.map((call) => this.#describe(call)),
      ...this.#whereIs(request),
    };
    const commands = calls.map((call) => this.#summarize(call));
    const outcome = this.#outcomeOf(request, calls, context, batch === undefined);
    batchTracing.tracePromise(() => outcome, context).catch(ignore);
    whenSettled(outcome, (duration, error) =>
      batchChannel.publish({ atomic, commands, duration, error } satisfies BatchEvent),
    );
  }

  #describe(call: Call): Pick<CommandTrace, 'command' | 'args'> {
    const isShown = this.#settings.withArguments && !hasSecrets(call);
    // A copy, as the request is not encoded yet and a subscriber may edit the list.
    return { command: call.command.name, args: isShown ? [...call.args] : hidden(call) };
  }

  #summarize(call: Call): TracedCommand {
    return this.#settings.withArguments ? this.#describe(call) : { command: call.command.name };
  }

  #whereIs(request: Request): ConnectTrace {
    return { ...serverOf(this.#router.addressFor(request)), database: this.#settings.database };
  }

  /** Settles just before the caller's promise, with what a trace may show. Notes the server that was used. */
  #outcomeOf(
    request: Request,
    calls: readonly Call[],
    context: ConnectTrace,
    isOwnReply = true,
  ): Promise<unknown> {
    const isSecret = calls.some(hasSecrets);
    const showsResult = this.#settings.withArguments && !isSecret && isOwnReply;
    return new Promise((resolve, reject) =>
      request.observe((error, result) => {
        Object.assign(context, serverOf(request.server ?? this.#router.addressFor(request)));
        if (error === undefined) resolve(showsResult ? result : undefined);
        else reject(isSecret ? withoutSecrets(error) : error);
      }),
    );
  }
}

function whenSettled(outcome: Promise<unknown>, publish: (duration: number, error: unknown) => void): void {
  const start = now();
  outcome.then(
    () => publish(now() - start, undefined),
    (error) => publish(now() - start, error),
  );
}
