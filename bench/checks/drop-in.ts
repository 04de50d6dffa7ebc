import { measure, type RaceOptions } from '../harness/race';
import type { Server } from '../harness/servers';
import { rate, type Table, verdict } from '../report/format';
import { WORKLOADS } from '../workloads';
import { bullMqWorkloads } from '../workloads/bullmq';
import type { Workload } from '../workloads/workload';

const CLIENTS = ['drop-in', 'ioredis', 'ioredis-auto'] as const;
const COMMAND_ROWS = ['get-1000', 'set-1000', 'pipeline', 'multi'];
const COMMAND_TARGET = 3;
const BULLMQ_TARGET = 1;

/** The drop-in against ioredis in the better of its two modes, both through the same calls. */
async function compare(
  workloads: Workload[],
  target: number,
  server: Server,
  options: RaceOptions,
): Promise<Table> {
  const table = [['Per second', ...CLIENTS, 'To the better mode', 'Target']];
  for (const workload of workloads) {
    const scores = await measure(
      CLIENTS.map((client) => ({ client, workload })),
      server,
      options,
    );
    const [own = 0, ...peers] = scores.map((score) => score.rate);
    const ratio = own / Math.max(...peers);
    table.push([
      workload.title,
      ...[own, ...peers].map(rate),
      `**${ratio.toFixed(2)}x**`,
      verdict(`${target}x`, ratio >= target),
    ]);
  }
  return table;
}

export function dropIn(server: Server, options: RaceOptions): Promise<Table> {
  const rows = WORKLOADS.filter(({ id }) => COMMAND_ROWS.includes(id));
  return compare(rows, COMMAND_TARGET, server, options);
}

export const dropInBullMq = (server: Server, options: RaceOptions): Promise<Table> =>
  compare(bullMqWorkloads, BULLMQ_TARGET, server, options);
