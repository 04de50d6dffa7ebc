import { measure, type RaceOptions } from '../harness/race';
import type { Server } from '../harness/servers';
import { rate, type Table, verdict } from '../report/format';
import { timeLimitWorkloads } from '../workloads/commands';

const CLIENTS = ['pipewatch', 'node-redis'] as const;
const TIMEOUT_SHARE = 0.85;
const SIGNAL_RATIO = 2;

/** What a timeout or a signal costs a GET. All rows share their rounds, so that their rates can be compared. */
export async function timeLimits(server: Server, options: RaceOptions): Promise<Table> {
  const field = timeLimitWorkloads.flatMap((workload) => CLIENTS.map((client) => ({ client, workload })));
  const rates = (await measure(field, server, options)).map((score) => score.rate);
  const [unlimited = 0] = rates;
  const rows = timeLimitWorkloads.map(({ id, title }, index) => {
    const [own = 0, peer = 0] = rates.slice(index * CLIENTS.length);
    const [share, ratio] = [own / unlimited, own / peer];
    const goal =
      id === 'call-signal'
        ? verdict(`${SIGNAL_RATIO}x`, ratio >= SIGNAL_RATIO)
        : verdict(`${TIMEOUT_SHARE * 100}%`, share >= TIMEOUT_SHARE);
    return [
      title,
      rate(own),
      `${Math.round(share * 100)}%`,
      rate(peer),
      `${ratio.toFixed(2)}x`,
      index === 0 ? '' : goal,
    ];
  });
  return [
    [
      'GETs a second, 1,000 callers',
      'pipewatch',
      'Share of the first row',
      'node-redis',
      'To node-redis',
      'Target',
    ],
    ...rows,
  ];
}
