import { type Call, Command, takes } from '../../commands/command';
import { scripting } from '../../commands/families/scripting';
import { asIs } from '../../commands/readers';
import { runScript } from '../../commands/script';
import { CommandRequest } from '../../connection/command-request';
import type { PipelineRequest } from '../../connection/pipeline-request';
import type { Request } from '../../connection/request';
import { BatchError, OutcomeUnknownError, type PipewatchError, ReplyError } from '../../errors';
import { slotOf } from '../../key-slot';
import type { Argument, Reply } from '../../resp/types';
import { type Broadcast, type Merge, sum } from './fan-out';

/** Makes the requests that stand for `whole`, and collects a result or an error from each. */
class Parts {
  readonly #whole: Request;
  readonly #requests: CommandRequest[] = [];
  readonly #results: unknown[];
  readonly #done: (results: unknown[]) => void;
  #missing: number;

  constructor(whole: Request, count: number, done: (results: unknown[]) => void) {
    this.#whole = whole;
    this.#results = new Array(count);
    this.#missing = count;
    this.#done = done;
    whole.interrupt = (reason) => {
      for (const request of this.#requests) request.cancel(reason);
    };
  }

  next(command: Command, args: readonly Argument[]): CommandRequest {
    const index = this.#requests.length;
    const collect = (result: unknown): void => {
      this.#results[index] = result;
      if (--this.#missing === 0) this.#done(this.#results);
    };
    const request = new CommandRequest(command, args, this.#whole.settings, collect, collect);
    this.#requests.push(request);
    return request;
  }
}

/** A pipeline's commands go as single requests, so that each finds its node and follows redirects by itself. */
export function pipelineParts(pipeline: PipelineRequest): (call: Call) => CommandRequest {
  const parts = new Parts(pipeline, pipeline.size, (results) => pipeline.finish(results));
  // A script goes in full. Sent by its hash and missed, it would run after the commands that follow it.
  return ({ command, args }) => parts.next(command === runScript ? scripting.eval : command, args);
}

const unshapedCommands = new WeakMap<Command, Command>();

function unshaped(command: Command): Command {
  const twin = unshapedCommands.get(command) ?? new Command(command.access, command.name, takes(), asIs());
  unshapedCommands.set(command, twin);
  return twin;
}

/** What to say of a command when some of its parts failed. */
function failureOf({ name, access }: Command, results: unknown[], unit: string): Error | undefined {
  const failures = results.filter((result) => result instanceof Error) as PipewatchError[];
  const [cause] = failures;
  if (cause === undefined || access !== 'write') return cause;
  const lost = failures.find((failure) => failure instanceof OutcomeUnknownError);
  if (lost) return new OutcomeUnknownError(`Part of ${name}`, lost.cause as Error);
  if (failures.length === results.length) return cause;
  const message = `${name} failed on ${failures.length} of ${results.length} ${unit}, and was applied on the others`;
  return new BatchError(`${message}: ${cause.message}`, 'partly', results, cause);
}

/** The same command once for each list of arguments. The replies are merged before they are shaped. */
function commandParts(
  whole: CommandRequest,
  argLists: (readonly Argument[])[],
  unit: string,
  { merge, idleCode }: Broadcast,
): CommandRequest[] {
  const parts = new Parts(whole, argLists.length, (all) => {
    const telling = all.filter((result) => !(result instanceof ReplyError && result.code === idleCode));
    const results = telling.length > 0 ? telling : all;
    const failure = failureOf(whole.command, results, unit);
    if (failure !== undefined) return whole.refuse(failure);
    whole.receive(merge(results as Reply[]));
    whole.complete();
  });
  const command = unshaped(whole.command);
  return argLists.map((args) => parts.next(command, args));
}

export function copiesOf(whole: CommandRequest, count: number, broadcast: Broadcast): CommandRequest[] {
  return commandParts(whole, new Array(count).fill(whole.args), 'nodes', broadcast);
}

export function partsBySlot(whole: CommandRequest): CommandRequest[] {
  const { args } = whole;
  const positionsBySlot = new Map<number, number[]>();
  args.forEach((key, position) => {
    const slot = slotOf(key);
    if (!positionsBySlot.get(slot)?.push(position)) positionsBySlot.set(slot, [position]);
  });
  const groups = [...positionsBySlot.values()];
  const inOrder: Merge = (replies) => {
    const values = new Array<Reply>(args.length);
    groups.forEach((positions, group) => {
      positions.forEach((position, i) => {
        values[position] = (replies[group] as Reply[])[i] as Reply;
      });
    });
    return values;
  };
  const argLists = groups.map((positions) => positions.map((position) => args[position] as Argument));
  return commandParts(whole, argLists, 'slots', { merge: whole.command.id === 'mget' ? inOrder : sum });
}
