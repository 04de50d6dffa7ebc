import { MultiRequest } from '../connection/multi-request';
import { PipelineRequest } from '../connection/pipeline-request';
import { UsageError } from '../errors';
import { commitFor } from './atomic';
import type { Executor } from './batch';
import type { TransactionContext } from './context';
import { commitDurably } from './durable-multi';
import { checkCommitOptions, needsCommitStep } from './options';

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

export function multiExecutor({ dispatcher, tasks, committer }: TransactionContext): Executor {
  return (calls, settings, options) => {
    if (options !== undefined) checkCommitOptions(options);
    if (calls.length === 0) return Promise.resolve([]);
    if (options !== undefined && needsCommitStep(options))
      return commitFor(committer, { calls }, settings, options);
    if (options?.durable !== undefined) return commitDurably(tasks, calls, settings, options.durable);
    return new Promise((resolve) => dispatcher.submit(new MultiRequest(calls, settings, resolve)));
  };
}
