import { sleep } from '../../timers';
import { warn } from '../../warn';
import { isClientFinished } from '../client-finished';
import { SaleError } from './sale-error';
import type { ExpiryTimer, ExpiryTimerOptions } from './types';

const INTERVAL = 250;

/** Runs `release` until it is stopped or its client is finished. It does not keep the process alive. */
export function startExpiryTimer(
  release: () => Promise<unknown>,
  { onError = warn }: ExpiryTimerOptions,
): ExpiryTimer {
  const stopping = new AbortController();
  const run = async (): Promise<void> => {
    while (!stopping.signal.aborted) {
      try {
        await release();
      } catch (error) {
        if (isClientFinished(error)) return;
        // A sale that is not open has no holds.
        const isNotOpen = error instanceof SaleError && error.code === 'not-open';
        if (!isNotOpen) new Promise((resolve) => resolve(onError(error))).catch(warn);
      }
      await sleep(INTERVAL, stopping.signal, true);
    }
  };
  const running = run();
  const stop = (): Promise<void> => {
    stopping.abort();
    return running;
  };
  return { stop, [Symbol.asyncDispose]: stop };
}
