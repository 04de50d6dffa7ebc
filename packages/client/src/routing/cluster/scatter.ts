import { type Call, Command, takes } from '../../commands/command';
import { asIs } from '../../commands/readers';
import { batchFailure } from '../../connection/batch-results';
import { CommandRequest } from '../../connection/command-request';
import type { PipelineRequest } from '../../connection/pipeline-request';
import type { Request } from '../../connection/request';
import type { Argument, Reply } from '../../resp/types';
import { slotOf } from './slots';

type Merge = (replies: Reply[]) => Reply;

const sum: Merge = (replies) => (replies as number[]).reduce((total, count) => total + count, 0);
const first: Merge = (replies) => replies[0] as Reply;

/** Commands that mean the same when each key is asked for on its own. */
const BY_KEY = new Set(['mget', 'del', 'exists', 'unlink', 'touch']);

/** Commands without keys that concern every primary. */
const EVERYWHERE = new Map<string, Merge>([
  ['dbsize', sum],
  ['keys', (replies) => (replies as Reply[][]).flat()],
  ['flushall', first],
  ['flushdb', first],
  ['script load', first],
  ['script flush', first],
  [
    'script exists',
    (replies) =>
      (replies[0] as number[]).map((_, i) => Math.min(...(replies as number[][]).map((has) => has[i] ?? 0))),
  ],
  ['function load', first],
  ['function delete', first],
  ['function flush', first],
  ['function restore', first],
  ['config set', first],
]);

export function splitsByKey(command: Command): boolean {
  return BY_KEY.has(command.id);
}

export function mergeForAllPrimaries({ command, args }: Call): Merge | undefined {
  return EVERYWHERE.get(command.id) ?? EVERYWHERE.get(`${command.id} ${String(args[0]).toLowerCase()}`);
}

/** A command that is sent on behalf of a larger request. */
export class Part extends CommandRequest {}

/** One request for each call, on behalf of `whole`. `done` gets a result or an error for each. */
function parts(whole: Request, calls: readonly Call[], done: (results: unknown[]) => void): CommandRequest[] {
  const results = new Array<unknown>(calls.length);
  let missing = calls.length;
  const requests = calls.map(({ command, args }, index) => {
    const collect = (result: unknown): void => {
      results[index] = result;
      if (--missing === 0) done(results);
    };
    return new Part(command, args, whole.settings, collect, collect);
  });
  whole.interrupt = (reason) => {
    for (const request of requests) request.cancel(reason);
  };
  return requests;
}

/** A pipeline's commands as single requests, so that each finds its node and follows redirects by itself. */
export function pipelineParts(pipeline: PipelineRequest): CommandRequest[] {
  return parts(pipeline, pipeline.calls, (results) => pipeline.finish(results));
}

/** The same command once for each list of arguments. The replies are merged before they are shaped. */
export function commandParts(
  whole: CommandRequest,
  argLists: (readonly Argument[])[],
  merge: Merge,
): CommandRequest[] {
  const { access, word } = whole.command;
  const command = new Command(access, word, takes(), asIs());
  const calls = argLists.map((args) => ({ command, args, settings: whole.settings }));
  return parts(whole, calls, (results) => {
    const failure =
      access === 'write' ? batchFailure(calls, results) : results.find((result) => result instanceof Error);
    if (failure !== undefined) return whole.refuse(failure as Error);
    whole.receive(merge(results as Reply[]));
    whole.complete();
  });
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
  return commandParts(whole, argLists, whole.command.id === 'mget' ? inOrder : sum);
}
