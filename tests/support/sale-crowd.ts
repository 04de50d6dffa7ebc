import type { BuyRequest, Purchase } from '@pipewatch/client';

export const PER_USER = 2;
/** With 20 attempts for each unit, both items run out before the crowd does. */
const ATTEMPTS_PER_USER = 20;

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
export function attemptAt(index: number): BuyRequest {
  const user = Math.floor(index / ATTEMPTS_PER_USER);
  const pair = Math.floor(index / 2);
  return {
    user: `u${user}`,
    items: user % 4 === 0 ? { M: 1, S: 1 } : user % 2 === 0 ? { S: 1 } : { M: 1 },
    requestId: pair % 3 === 0 ? undefined : `r${pair}`,
  };
}
