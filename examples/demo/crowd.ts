import { type ChildProcess, fork } from 'node:child_process';
import type { Instruction, Report, Share } from './buyer';
import type { StrategyName } from './strategies';

/** Shoppers that each process has waiting for an answer at any time. */
export const AT_ONCE = 250;

export interface Rush {
  answered: number;
  /** How many shoppers were told yes. */
  promised: number;
  retries: number;
  /** These three are in milliseconds. */
  duration: number;
  lastSaleAt: number;
  p99: number;
}

/** The buyer processes. */
export class Crowd {
  readonly #buyers: ChildProcess[];
  readonly #exits: Promise<unknown>[];

  constructor(processes: number) {
    this.#buyers = Array.from({ length: processes }, () => fork(new URL('buyer.ts', import.meta.url)));
    this.#exits = this.#buyers.map(
      (buyer) => new Promise((resolve) => buyer.on('exit', resolve).on('error', resolve)),
    );
  }

  /** The address travels as a message, since a process list would show its password. */
  async connect(url: string, strategy: StrategyName, name: string): Promise<void> {
    await Promise.all(this.#buyers.map((buyer) => ask(buyer, { type: 'connect', url, strategy, name })));
  }

  /** Lets `crowd` shoppers in, but none after `timeLimit` milliseconds. */
  async rush(crowd: number, timeLimit: number, onProgress: (answered: number) => void): Promise<Rush> {
    const step = this.#buyers.length;
    const answeredBy = this.#buyers.map(() => 0);
    const start = performance.now();
    const shares = (await Promise.all(
      this.#buyers.map((buyer, first) =>
        ask(buyer, { type: 'sell', first, step, crowd, atOnce: AT_ONCE, timeLimit }, (answered) => {
          answeredBy[first] = answered;
          onProgress(sum(answeredBy));
        }),
      ),
    )) as Share[];
    const duration = performance.now() - start;
    const latencies = Float64Array.from(shares.flatMap((share) => share.latencies)).sort();
    return {
      answered: latencies.length,
      promised: sum(shares.map((share) => share.sold)),
      retries: sum(shares.map((share) => share.retries)),
      duration,
      lastSaleAt: Math.max(...shares.map((share) => share.lastSaleAt)),
      p99: latencies[Math.ceil(latencies.length * 0.99) - 1] ?? 0,
    };
  }

  /** Resolves when every process has finished its purchases and gone. */
  async dismiss(): Promise<void> {
    for (const buyer of this.#buyers) if (buyer.connected) buyer.disconnect();
    await Promise.all(this.#exits);
  }
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

function ask(
  buyer: ChildProcess,
  instruction: Instruction,
  onProgress?: (answered: number) => void,
): Promise<Share | undefined> {
  return new Promise((resolve, reject) => {
    const gone = (): void => reject(new Error('A buyer process ended early.'));
    const listen = (report: Report): void => {
      if (report.type === 'progress') {
        onProgress?.(report.answered);
        return;
      }
      buyer.off('message', listen).off('exit', gone);
      if (report.type === 'done') resolve(report.share);
      else reject(new Error(report.message));
    };
    buyer.on('message', listen).on('exit', gone);
    buyer.send(instruction, (error) => error && gone());
  });
}
