import { type RaceOptions, race } from '../harness/race';
import type { Server } from '../harness/servers';
import { rate, type Table, verdict } from '../report/format';
import { ratioOf } from '../report/races';
import { cacheWorkloads } from '../workloads/cache';

/** Reads that the client-side caches answer from memory. */
export async function cacheHits(server: Server, options: RaceOptions): Promise<Table> {
  const table: Table = [
    ['Hits a second, over 1,000 keys', 'pipewatch', 'node-redis', 'To node-redis', 'Target'],
  ];
  for (const workload of cacheWorkloads) {
    const result = await race(workload, server, { ...options, clients: ['pipewatch', 'node-redis'] });
    const [ratio, target = 0] = [ratioOf(result), workload.target];
    const rates = Object.values(result.scores).map((score) => rate(score.rate));
    table.push([
      workload.title,
      ...rates,
      `**${ratio.toFixed(2)}x**`,
      verdict(`${target}x`, ratio >= target),
    ]);
  }
  return table;
}
