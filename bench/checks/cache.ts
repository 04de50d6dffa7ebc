import { type RaceOptions, race } from '../harness/race';
import type { Server } from '../harness/servers';
import { rate, type Table } from '../report/format';
import { ratioOf, targetOf } from '../report/races';
import { cacheWorkloads } from '../workloads/cache';

/** Reads that the client-side caches answer from memory. */
export async function cacheHits(server: Server, options: RaceOptions): Promise<Table> {
  const table: Table = [
    ['Hits a second, over 1,000 keys', 'pipewatch', 'node-redis', 'To node-redis', 'Target'],
  ];
  for (const workload of cacheWorkloads) {
    const result = await race(workload, server, { ...options, clients: ['pipewatch', 'node-redis'] });
    const rates = Object.values(result.scores).map((score) => rate(score.rate));
    table.push([workload.title, ...rates, `**${ratioOf(result).toFixed(2)}x**`, targetOf(result)]);
  }
  return table;
}
