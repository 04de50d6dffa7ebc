import type { Purchase } from '@pipewatch/client';

export const PER_USER = 2;
/** With 20 attempts for each unit, the stock runs out three quarters of the way through. */
const ATTEMPTS_PER_USER = 30;

export interface BuyerTask {
  url: string;
  name: string;
  from: number;
  step: number;
  attempts: number;
}

export interface BuyerReport {
  /** Where a successor would go on. */
  next: number;
  purchases: [attempt: number, purchase: Purchase][];
  errors: string[];
}

export interface WorkerTask {
  url: string;
  name: string;
  handledKey: string;
}

/**
 * Neighbouring attempts go to different processes, which so race for one user's limit. They come in pairs that
 * share a request id, but every third pair has none.
 */
export function attemptAt(index: number): { user: string; quantity: number; requestId: string | undefined } {
  const user = Math.floor(index / ATTEMPTS_PER_USER);
  const pair = Math.floor(index / 2);
  return {
    user: `u${user}`,
    quantity: user % 4 === 0 ? 2 : 1,
    requestId: pair % 3 === 0 ? undefined : `r${pair}`,
  };
}
