import { AbortError, ClosedError } from '../errors';

/** True when a call failed because the client was closed or its signal fired, so that every later call will too. */
export function isClientFinished(error: unknown): boolean {
  if (error instanceof ClosedError || error instanceof AbortError) return true;
  return error instanceof Error && isClientFinished(error.cause);
}
