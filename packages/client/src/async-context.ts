import { AsyncResource } from 'node:async_hooks';

// Marked as ended at once, so that test runners do not report it as an open handle. It keeps its context.
const atLoad = new AsyncResource('pipewatch').emitDestroy();

/**
 * Runs `work` outside the caller's AsyncLocalStorage context. Sockets and timers serve every caller, and would
 * otherwise keep the context of the first, and run other callers' callbacks in it.
 */
export function withoutContext<T>(work: () => T): T {
  return atLoad.runInAsyncScope(work);
}

/** Makes a function that runs `work` in the present context, whoever calls it. */
export function inThisContext(work: () => void): () => void {
  const context = new AsyncResource('pipewatch');
  return () => context.runInAsyncScope(work);
}
