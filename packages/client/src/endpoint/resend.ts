import { keyId, keysOf, mayWriteAnyKey } from '../commands/key-positions';
import type { Request } from '../connection/request';
import { reportRetry } from '../diagnostics';

/**
 * Keeps a read that breaks connections, or a write to a server that stays a replica, from being resent for
 * ever.
 */
export const MAX_RESENDS = 3;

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

/** The keys that some requests may have written. */
class WrittenKeys {
  readonly #names = new Set<string>();
  #isAny = false;

  add(request: Request): void {
    for (const key of keyNamesOf(request)) this.#names.add(key);
    this.#isAny ||= request.calls.some(mayWriteAnyKey);
  }

  includeKeyOf(request: Request): boolean {
    if (request.kind === 'barrier' || !(this.#isAny || this.#names.size > 0)) return false;
    return keyNamesOf(request).some((key) => this.#isAny || this.#names.has(key));
  }
}

/**
 * Of the unanswered requests of a lost connection, gives those that can go again, in order, and fails the rest.
 * A request cannot go again if a later write to one of its keys may have run: the two would change places.
 */
export function keepResendable(unanswered: readonly Request[], error: Error): Request[] {
  const [byAll, byFailed] = [new WrittenKeys(), new WrittenKeys()];
  const isKept = unanswered.map(() => false);
  for (let at = unanswered.length - 1; at >= 0; at--) {
    const request = unanswered[at] as Request;
    // Commits with `once` keep their order among themselves: each either ran already, or runs in its turn.
    const isOvertaken =
      !request.mayBeOvertaken && (request.mayHaveWritten ? byFailed : byAll).includeKeyOf(request);
    isKept[at] = request.wasSent ? canResend(request) && !isOvertaken : !request.isTiedToConnection;
    if (!request.mayHaveWritten) continue;
    byAll.add(request);
    if (!isKept[at]) byFailed.add(request);
  }
  for (const [at, request] of unanswered.entries()) if (!isKept[at]) request.fail(error);
  return unanswered.filter((request, at) => isKept[at] && !request.settled);
}
