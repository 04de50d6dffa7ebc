import type { Request } from '../connection/request';
import { reportRetry } from '../diagnostics';

/** Keeps a read that itself breaks connections, or a write to a lasting replica, from going round for ever. */
const MAX_RESENDS = 3;

export function canResend(request: Request): boolean {
  return !request.settled && !request.mayHaveWritten && request.retries < MAX_RESENDS;
}

/** Readies a lost connection's request to be sent again, or fails it. True if it is to be sent. */
export function salvage(request: Request, error: Error): boolean {
  if (!request.wasSent) return !request.settled;
  if (!canResend(request)) {
    request.fail(error);
    return false;
  }
  request.rewind();
  reportRetry('connection', request.retries);
  return true;
}
