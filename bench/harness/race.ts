import type { ClientName } from '../drivers';
import type { Workload } from '../workloads/workload';
import { Child } from './child';
import type { ContestantQuestion } from './contestant';
import { median, type Round } from './load';
import type { Server } from './servers';

export interface Score extends Omit<Round, 'seconds'> {
  /** The share of one core that Redis used. */
  serverLoad: number;
}

export interface RaceResult {
  workload: Workload;
  scores: Partial<Record<ClientName, Score>>;
}

export interface RaceOptions {
  clients: ClientName[];
  rounds: number;
  roundMs: number;
  /** Where to write Pipewatch's CPU profile, if anywhere. */
  profileDir: string | undefined;
}

export interface Entrant {
  client: ClientName;
  workload: Workload;
}

/** Each client on one workload. */
export async function race(workload: Workload, server: Server, options: RaceOptions): Promise<RaceResult> {
  const { clients } = options;
  const scores = await measure(
    clients.map((client) => ({ client, workload })),
    server,
    options,
  );
  return { workload, scores: Object.fromEntries(clients.map((client, index) => [client, scores[index]])) };
}

/** One process per entrant. They take turns, each round in another order, and the medians count. */
export async function measure(field: Entrant[], server: Server, options: RaceOptions): Promise<Score[]> {
  const { rounds, roundMs, profileDir } = options;
  await server.flush();
  const profiling = (workload: Workload): string[] =>
    profileDir
      ? ['--cpu-prof', `--cpu-prof-dir=${profileDir}`, `--cpu-prof-name=${workload.id}.cpuprofile`]
      : [];
  const entrants = field.map(({ client, workload }) => ({
    client,
    workload,
    child: new Child('contestant', client === 'pipewatch' || client === 'drop-in' ? profiling(workload) : []),
    samples: [] as Score[],
  }));
  try {
    for (const { client, workload, child } of entrants) {
      await child.ask({ client, workload: workload.id, target: server.target } satisfies ContestantQuestion);
      await child.ask({ ms: roundMs });
    }
    for (let round = 0; round < rounds; round++) {
      const first = round % entrants.length;
      for (const { child, samples } of [...entrants.slice(first), ...entrants.slice(0, first)]) {
        const cpuBefore = await server.cpuSeconds();
        const sample = await child.ask<Round>({ ms: roundMs });
        samples.push({ ...sample, serverLoad: ((await server.cpuSeconds()) - cpuBefore) / sample.seconds });
      }
    }
  } finally {
    await Promise.all(entrants.map(({ child }) => child.stop()));
  }
  const summary = (samples: Score[]): Score => {
    const of = (name: keyof Score): number => median(samples.map((sample) => sample[name]));
    return { rate: of('rate'), cpu: of('cpu'), p99: of('p99'), serverLoad: of('serverLoad') };
  };
  return entrants.map(({ samples }) => summary(samples));
}
