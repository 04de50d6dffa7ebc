import type { Call } from '../commands/command';
import { type Applied, BatchError, OutcomeUnknownError, type PipewatchError } from '../errors';

function overall(failures: PipewatchError[], succeeded: number): Applied {
  if (failures.every(({ applied }) => applied === 'yes')) return 'yes';
  if (succeeded > 0 || failures.some(({ applied }) => applied === 'yes' || applied === 'partly'))
    return 'partly';
  return failures.some(({ applied }) => applied === 'unknown') ? 'unknown' : 'no';
}

/** The error for a batch with these results, one per call; undefined if none of them is an error. */
export function batchFailure(calls: readonly Call[], results: unknown[]): Error | undefined {
  const index = results.findIndex((result) => result instanceof Error);
  if (index < 0) return undefined;
  const failures = results.filter((result) => result instanceof Error) as PipewatchError[];
  const lost = failures.find((failure) => failure instanceof OutcomeUnknownError);
  if (lost) return new OutcomeUnknownError('Part of a pipeline', lost.cause as Error, results);

  const first = failures[0] as PipewatchError;
  const succeeded = results.length - failures.length;
  // One cause for all, such as a closed client, says more as itself.
  if (
    succeeded === 0 &&
    !('code' in first) &&
    first.applied === 'no' &&
    failures.every((each) => each === first)
  ) {
    return first;
  }
  return new BatchError(
    `${failures.length} of ${results.length} commands failed${succeeded > 0 ? ', and the others were applied' : ''}. ` +
      `First, ${calls[index]?.command.name} at index ${index}: ${first.message}`,
    overall(failures, succeeded),
    results,
    first,
  );
}
