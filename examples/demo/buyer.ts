// One buyer process. It takes its orders from crowd.ts.
import { subscribe } from 'node:diagnostics_channel';
import { type StrategyName, strategies, type Till } from './strategies';

export type Instruction =
  | { type: 'connect'; url: string; strategy: StrategyName; name: string }
  /** Serves the shoppers `first`, `first + step` and so on below `crowd`, `atOnce` at a time. */
  | { type: 'sell'; first: number; step: number; crowd: number; atOnce: number; timeLimit: number };

export interface Share {
  /** Milliseconds, one for each shopper who got an answer. */
  latencies: number[];
  sold: number;
  /** Milliseconds from the start until the last shopper was told yes. */
  lastSaleAt: number;
  retries: number;
}

export type Report =
  | { type: 'progress'; answered: number }
  | { type: 'done'; share: Share | undefined }
  | { type: 'failed'; message: string };

const PROGRESS_INTERVAL = 100;

let till: Till | undefined;
let retries = 0;

function report(message: Report): void {
  if (process.connected) process.send?.(message, () => {});
}

async function sell(till: Till, order: Extract<Instruction, { type: 'sell' }>): Promise<Share> {
  const share: Share = { latencies: [], sold: 0, lastSaleAt: 0, retries: 0 };
  const start = performance.now();
  let next = order.first;
  const isTimeUp = (): boolean => performance.now() - start >= order.timeLimit || !process.connected;
  const serve = async (): Promise<void> => {
    while (next < order.crowd && !isTimeUp()) {
      const user = `shopper-${next}`;
      next += order.step;
      const asked = performance.now();
      const isSold = await till.buy(user, isTimeUp);
      if (isSold === undefined) return;
      const answered = performance.now();
      share.latencies.push(answered - asked);
      if (!isSold) continue;
      share.sold++;
      share.lastSaleAt = answered - start;
    }
  };
  const progress = setInterval(
    () => report({ type: 'progress', answered: share.latencies.length }),
    PROGRESS_INTERVAL,
  );
  try {
    await Promise.all(Array.from({ length: order.atOnce }, serve));
  } finally {
    clearInterval(progress);
  }
  return { ...share, retries };
}

async function follow(instruction: Instruction): Promise<Share | undefined> {
  if (instruction.type === 'sell') return sell(till as Till, instruction);
  await till?.close();
  retries = 0;
  till = await strategies[instruction.strategy].connect(instruction.url, instruction.name, () => retries++);
  return undefined;
}

let work: Promise<unknown> = Promise.resolve();
subscribe('pipewatch:retry', () => retries++);
process.on('message', (instruction: Instruction) => {
  work = follow(instruction).then(
    (share) => report({ type: 'done', share }),
    (error: Error) => report({ type: 'failed', message: error.message }),
  );
});
// Ctrl-C reaches every process. Purchases under way must end before the parent removes the keys.
process.on('SIGINT', () => {});
process.on('disconnect', async () => {
  await work;
  await till?.close();
  process.exit();
});
