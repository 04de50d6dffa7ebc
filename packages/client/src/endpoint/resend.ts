import { keyId, keysOf, mayWriteAnyKey } from '../commands/key-positions';
import type { Request } from '../connection/request';
import { reportRetry } from '../diagnostics';

/** Keeps a read that itself breaks connections, or a write to a lasting replica, from going round for ever. */
const MAX_RESENDS = 3;

export function canResend(request: Request): boolean {
  return (
    !request.settled && request.isSafeToResend && !request.isTiedToConnection && request.retries < MAX_RESENDS
  );
}

/** Readies a request to be sent again, if it was sent. */
export function rewindForResend(request: Request): void {
  if (!request.wasSent) return;
  request.rewind();
  if (request.kind !== 'barrier') reportRetry('connection', request.retries);
}

/** The keys of a request, comparable whether they were given as text or as bytes. */
export function keyNamesOf(request: Request): string[] {
  return request.calls.flatMap((call) => keysOf(call) ?? []).map(keyId);
}

/**
 * Of the unanswered requests of a lost connection, gives those that can go again, in order, and fails the rest.
 * A request cannot go again if a later write to one of its keys may have run: the two would change places.
 */
export function keepResendable(unanswered: readonly Request[], error: Error): Request[] {
  const writtenLater = new Set<string>();
  let isAnyWrittenLater = false;
  const isKept = unanswered.map(() => false);
  for (let at = unanswered.length - 1; at >= 0; at--) {
    const request = unanswered[at] as Request;
    const isOvertaken =
      (isAnyWrittenLater || writtenLater.size > 0) &&
      request.kind !== 'barrier' &&
      keyNamesOf(request).some((key) => isAnyWrittenLater || writtenLater.has(key));
    isKept[at] = request.wasSent ? canResend(request) && !isOvertaken : !request.isTiedToConnection;
    if (isKept[at] || !request.mayHaveWritten) continue;
    for (const key of keyNamesOf(request)) writtenLater.add(key);
    isAnyWrittenLater ||= request.calls.some(mayWriteAnyKey);
  }
  for (const [at, request] of unanswered.entries()) if (!isKept[at]) request.fail(error);
  return unanswered.filter((request, at) => isKept[at] && !request.settled);
}
