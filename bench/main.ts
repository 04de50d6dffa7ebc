import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { locateRedis } from '../tests/support/locate-redis';
import { cacheHits } from './checks/cache';
import { dropIn, dropInBullMq } from './checks/drop-in';
import { engineThroughput, testServers } from './checks/engine';
import { bulk, footprint, soak } from './checks/footprint';
import { scaling } from './checks/scaling';
import { timeLimits } from './checks/time-limits';
import { CLIENT_NAMES } from './drivers';
import { type RaceOptions, type RaceResult, race } from './harness/race';
import { Servers } from './harness/servers';
import { chart } from './report/chart';
import { writeChart, writeSection } from './report/docs';
import { markdown, markdownRow, type Table } from './report/format';
import { latencyTable, raceHeadings, raceRow, ratioOf } from './report/races';
import { WORKLOADS } from './workloads';

const HELP = `Usage: pnpm bench [name ...] [options]

Runs the named workloads and checks; a name may end in *. Without names it runs all but soak.

  --rounds N      Timed rounds per client (default 5)
  --ms N          Length of a round (default 400)
  --clients A,B   Only these peers: ${CLIENT_NAMES.slice(1).join(', ')}
  --minutes N     Length of the soak (default 10)
  --profile DIR   Write Pipewatch's CPU profile of each workload there
  --write         Put the results into docs/performance.md
  --brief         With --write, fill only the short table for a second Node version`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '5' },
    ms: { type: 'string', default: '400' },
    clients: { type: 'string', default: CLIENT_NAMES.join() },
    minutes: { type: 'string', default: '10' },
    profile: { type: 'string' },
    write: { type: 'boolean' },
    brief: { type: 'boolean' },
    help: { type: 'boolean', short: 'h' },
  },
});

function count(name: 'rounds' | 'ms' | 'minutes'): number {
  if (!/^[1-9]\d*$/.test(values[name])) throw new Error(`--${name} takes a whole number above 0.`);
  return Number(values[name]);
}

const matches = (name: string, id: string): boolean =>
  name.endsWith('*') ? id.startsWith(name.slice(0, -1)) : id === name;
const isChosen = (id: string): boolean =>
  positionals.length === 0 ? id !== 'soak' : positionals.some((name) => matches(name, id));

function setting(binary: string): string {
  const redis = /v=(\S+)/.exec(execFileSync(binary, ['--version']).toString())?.[1];
  const { devDependencies } = createRequire(import.meta.url)('../package.json');
  const peers = ['ioredis', 'redis', '@valkey/valkey-glide'].map(
    (name) => `${name} ${devDependencies[name]}`,
  );
  return `Node ${process.versions.node}, Redis ${redis}, ${cpus().length} cores of ${cpus()[0]?.model}; ${peers.join(', ')}; ${count('rounds')} rounds of ${count('ms')} ms.`;
}

function raceOptions(): RaceOptions {
  const clients = CLIENT_NAMES.filter(
    (name) => name === 'pipewatch' || values.clients.split(',').includes(name),
  );
  return {
    clients,
    rounds: count('rounds'),
    roundMs: count('ms'),
    profileDir: values.profile,
  };
}

async function runRaces(servers: Servers, description: string): Promise<void> {
  const options = raceOptions();
  const { clients } = options;
  const workloads = WORKLOADS.filter(({ id }) => isChosen(id));
  if (workloads.length === 0) return;

  console.log(markdown([raceHeadings(clients)]));
  const results: RaceResult[] = [];
  for (const workload of workloads) {
    const result = await race(workload, await servers.get(workload.server ?? 'plain'), options);
    results.push(result);
    console.log(markdownRow(raceRow(result, clients)));
  }
  const latencies = latencyTable(results, clients);
  if (latencies.length > 1) console.log(`\n${markdown(latencies)}`);

  if (!values.write) return;
  if (values.brief) {
    const rows = results.map((result) => [result.workload.title, `${ratioOf(result).toFixed(2)}x`]);
    writeSection('brief', `${description}\n\n${markdown([['Workload', 'To the best peer'], ...rows])}`);
  } else if (workloads.length === WORKLOADS.length) {
    const table = [raceHeadings(clients), ...results.map((result) => raceRow(result, clients))];
    writeSection('races', [description, markdown(table), markdown(latencies)].join('\n\n'));
    writeChart(chart(results));
  } else {
    console.log('\nThe main table is written only by a run of all its workloads.');
  }
}

async function main(): Promise<void> {
  const { binary } = locateRedis();
  if (binary === undefined)
    throw new Error('The benchmark needs redis-server on PATH or in PIPEWATCH_REDIS.');
  await using servers = new Servers(binary);
  const checks: Record<string, () => Promise<Table>> = {
    'time-limits': async () => timeLimits(await servers.get('plain'), raceOptions()),
    'drop-in': async () => dropIn(await servers.get('plain'), raceOptions()),
    'drop-in-bullmq': async () => dropInBullMq(await servers.get('plain'), raceOptions()),
    cache: async () => cacheHits(await servers.get('plain'), raceOptions()),
    footprint: async () => footprint(await servers.get('plain')),
    bulk: async () => bulk(await servers.get('plain')),
    scaling: async () => scaling(await servers.get('plain')),
    engine: async () => engineThroughput(await servers.get('plain'), binary),
    'test-servers': testServers,
    soak: async () => soak(await servers.get('plain'), count('minutes')),
  };
  const ids = [...WORKLOADS.map(({ id }) => id), ...Object.keys(checks)];
  const unknown = positionals.find((name) => !ids.some((id) => matches(name, id)));
  if (unknown !== undefined)
    throw new Error(`Nothing is named "${unknown}". The names are: ${ids.join(', ')}`);

  const description = setting(binary);
  console.log(`${description}\n`);
  await runRaces(servers, description);
  for (const [name, check] of Object.entries(checks)) {
    if (!isChosen(name)) continue;
    const text = markdown(await check());
    console.log(`\n${text}`);
    if (values.write) writeSection(name, text);
  }
}

if (values.help) console.log(HELP);
else await main();
