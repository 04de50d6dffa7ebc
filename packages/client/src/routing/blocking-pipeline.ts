import { type Call, mayBlock } from '../commands/command';
import { CommandRequest } from '../connection/command-request';
import { PipelineRequest } from '../connection/pipeline-request';
import type { Request } from '../connection/request';
import { OutcomeUnknownError, type PipewatchError, ReplyError } from '../errors';

/** Failures are judged for the whole pipeline. */
class PipelinePart extends PipelineRequest {
  override finish(results: unknown[]): void {
    this.succeed(results);
  }
}

/** Why a command went unanswered. Undefined for any other result. */
function interruptionOf(result: unknown): Error | undefined {
  if (result instanceof OutcomeUnknownError) return result.cause as Error;
  if (!(result instanceof Error) || result instanceof ReplyError) return undefined;
  return (result as PipewatchError).applied === 'no' ? result : undefined;
}

/**
 * Runs a pipeline that blocks as a series of parts: each blocking command by itself, and the commands between them
 * as ordinary pipelines. So the first commands keep their place in call order, and the server holds no command that
 * it would run after the pipeline is cancelled.
 */
export function sendInParts(whole: PipelineRequest, send: (part: Request) => void): void {
  const { calls } = whole;
  const results: unknown[] = [];
  let part: Request;
  let stoppedBy: Error | undefined;

  const collect = (outcomes: unknown[]): void => {
    whole.server = part.server ?? whole.server;
    for (const outcome of outcomes) {
      results.push(outcome);
      stoppedBy ??= interruptionOf(outcome);
    }
    if (stoppedBy === undefined && results.length < calls.length) sendNext();
    else whole.finish(calls.map((_, at) => (at < results.length ? results[at] : stoppedBy)));
  };

  const sendNext = (): void => {
    const start = results.length;
    let end = start;
    while (end < calls.length && !mayBlock(calls[end] as Call)) end++;
    if (end === start) {
      const { command, args, settings } = calls[start] as Call;
      const collectOne = (outcome: unknown): void => collect([outcome]);
      part = new CommandRequest(command, args, settings, collectOne, collectOne);
    } else {
      const some = calls.slice(start, end);
      part = new PipelinePart(some, whole.settings, collect, (error) => collect(some.map(() => error)));
    }
    send(part);
  };

  whole.onCancel((reason) => {
    stoppedBy ??= reason;
    part.cancel(reason);
  });
  sendNext();
}
