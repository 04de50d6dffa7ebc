import { keysOf } from '../commands/key-positions';
import { MultiRequest } from '../connection/multi-request';
import { PipelineRequest } from '../connection/pipeline-request';
import { ClosedError, UsageError } from '../errors';
import type { Executor } from './batch';
import { checkCommitOptions } from './options';
import { type TransactionContext, Watch } from './watch';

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
  const { dispatcher } = context;
  return (calls, settings, options) => {
    if (options !== undefined) checkCommitOptions(options);
    if (calls.length === 0) return Promise.resolve([]);
    if (options?.once === undefined && options?.durable === undefined) {
      return new Promise((resolve) => dispatcher.submit(new MultiRequest(calls, settings, resolve)));
    }
    if (dispatcher.isClosing) throw new ClosedError();
    return Watch.run(context, {
      keys: calls.flatMap((call) => keysOf(call) ?? []),
      work: calls,
      options,
      settings,
    });
  };
}
