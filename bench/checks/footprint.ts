import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { ClientName } from '../drivers';
import { askOnce } from '../harness/child';
import { median } from '../harness/load';
import type { Server } from '../harness/servers';
import { megabytes, rate, type Table, verdict } from '../report/format';
import { times } from '../workloads/workload';
import type { ProbeQuestion, SoakSample } from './probe';

const PACKAGES = {
  pipewatch: '@pipewatch/client',
  ioredis: 'ioredis',
  'node-redis': 'redis',
  glide: '@valkey/valkey-glide',
};
const NAMES = Object.keys(PACKAGES) as (keyof typeof PACKAGES)[];
const BULK_COUNT = 5_000_000;
const BULK_LIMIT = 150e6;

const TIME_IMPORT =
  'const t = performance.now(); await import(process.argv[1]); console.log(String(performance.now() - t))';

function importTime(name: string): number {
  const cwd = fileURLToPath(new URL('..', import.meta.url));
  const once = (): number =>
    Number(execFileSync(process.execPath, ['--input-type=module', '-e', TIME_IMPORT, name], { cwd }));
  return median(times(11, once));
}

const probe = <Answer>(question: ProbeQuestion): Promise<Answer> =>
  askOnce('probe', question, ['--expose-gc']);

export async function footprint({ target }: Server): Promise<Table> {
  const row = async (
    title: string,
    measure: (client: (typeof NAMES)[number]) => Promise<number> | number,
    share?: number,
  ) => {
    const figures: number[] = [];
    for (const client of NAMES) figures.push(await measure(client));
    const [own = 0, ...peers] = figures;
    const ratio = own / Math.min(...peers);
    const goal = share === undefined ? '' : verdict(`${share}x`, ratio <= share);
    return [title, ...figures.map((figure) => figure.toFixed(0)), `${ratio.toFixed(2)}x`, goal];
  };
  const probing = (name: ProbeQuestion['probe']) => (client: ClientName) =>
    probe<number>({ probe: name, client, target });
  return [
    ['Less is better', ...NAMES, 'To the best peer', 'Target'],
    await row('Import, ms', (client) => importTime(PACKAGES[client]), 0.5),
    await row('Heap per GET in flight, bytes', probing('inFlight'), 0.5),
    await row('Keeping 1 in 1,000 strings, bytes each', probing('keptString')),
    await row('Keeping 1 in 1,000 arrays of 5, bytes each', probing('keptArray')),
  ];
}

export async function bulk(server: Server): Promise<Table> {
  await server.flush();
  const result = await askOnce<{ rate: number; peakRss: number }>('bulk-load', {
    url: server.url,
    count: BULK_COUNT,
  });
  await server.flush();
  return [
    ['Load', 'Commands a second', 'Peak resident memory', 'Target'],
    [
      '`bulk` of 5,000,000 SETs',
      rate(result.rate),
      megabytes(result.peakRss),
      verdict(megabytes(BULK_LIMIT), result.peakRss < BULK_LIMIT),
    ],
  ];
}

export async function soak({ target }: Server, minutes: number): Promise<Table> {
  const samples = await probe<SoakSample[]>({ probe: 'soak', client: 'pipewatch', target, minutes });
  const shown = samples.filter(({ minute }) => [1, Math.ceil(minutes / 2), minutes].includes(minute));
  return [
    ['Minute', 'Calls so far', 'Times all connections were cut', 'Heap after collection', 'Resident'],
    ...shown.map(({ minute, calls, cuts, heap, rss }) => [
      `${minute}`,
      rate(calls),
      `${cuts}`,
      megabytes(heap),
      megabytes(rss),
    ]),
  ];
}
