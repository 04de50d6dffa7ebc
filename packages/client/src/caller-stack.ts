import { PipewatchError, QueueFullError } from './errors';

/** Several calls can fail with one error object, and each needs a stack of its own. */
function copyOf(error: Error): Error {
  const options = 'cause' in error ? { cause: error.cause } : undefined;
  return Object.assign(Reflect.construct(Error, [error.message, options], error.constructor), error);
}

/**
 * Rejects the promise that `resolve` belongs to, with a stack that names the functions that await it. V8 adds
 * them when a stack is taken inside a promise job whose rejection flows into that promise, so calls that succeed
 * pay nothing.
 */
export function rejectWithCallerStack(resolve: (outcome: Promise<never>) => void, error: unknown): void {
  const fail = (): never => {
    // A user's own error has its stack, and a full queue must refuse quickly.
    if (!(error instanceof PipewatchError) || error instanceof QueueFullError) throw error;
    const own = copyOf(error);
    Error.captureStackTrace(own, fail);
    throw own;
  };
  // `resolve` links the two promises one job later, and the stack must be taken after that.
  resolve(Promise.resolve().then().then(fail));
}
