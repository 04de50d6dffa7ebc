import { keysOf } from '../commands/key-positions';
import { MultiRequest } from '../connection/multi-request';
import { PipelineRequest } from '../connection/pipeline-request';
import { UsageError } from '../errors';
import { commitFor } from './atomic';
import type { Executor } from './batch';
import type { TransactionContext } from './context';
import { checkCommitOptions, needsCommitStep } from './options';
import { watchFor } from './watch/watch';

export function pipelineExecutor({ dispatcher }: TransactionContext): Executor {
  return (calls, settings, options) => {
    if (options !== undefined) {
      throw new UsageError(
        "A pipeline's exec() takes no callback or options. For once or durable, use multi().",
      );
    }
    if (calls.length === 0) return Promise.resolve([]);
    return new Promise((resolve) => dispatcher.submit(new PipelineRequest(calls, settings, resolve)));
  };
}

export function multiExecutor(context: TransactionContext): Executor {
  const { dispatcher, committer } = context;
  return (calls, settings, options) => {
    if (options !== undefined) checkCommitOptions(options);
    if (calls.length === 0) return Promise.resolve([]);
    if (options !== undefined && needsCommitStep(options))
      return commitFor(committer, { calls }, settings, options);
    if (options?.durable === undefined) {
      return new Promise((resolve) => dispatcher.submit(new MultiRequest(calls, settings, resolve)));
    }
    // WAIT blocks the connection that committed, so that has to be a reserved one.
    return watchFor(context, {
      keys: calls.flatMap((call) => keysOf(call) ?? []),
      work: { calls },
      options,
      settings,
    });
  };
}
