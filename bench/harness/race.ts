import type { ClientName } from '../drivers';
import type { Workload } from '../workloads/workload';
import { Child } from './child';
import type { ContestantQuestion } from './contestant';
import { median, type Round } from './load';
import type { Server } from './servers';

/**
 * After about eight idle seconds, V8 shrinks a process's heap and drops most of its optimised code. A client that
 * had waited that long for its turn would spend its round being compiled again.
 */
const STAY_WARM = '--no-memory-reducer';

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

/** One round of all of an entrant's processes together. The latency is that of the slowest. */
async function runRound(children: Child[], ms: number): Promise<Round> {
  const rounds = await Promise.all(children.map((child) => child.ask<Round>({ ms })));
  const sum = (of: (round: Round) => number): number => rounds.reduce((total, round) => total + of(round), 0);
  const seconds = Math.max(...rounds.map((round) => round.seconds));
  const units = sum((round) => round.rate * round.seconds);
  return {
    rate: units / seconds,
    cpu: sum((round) => round.cpu * round.rate * round.seconds) / units,
    p99: Math.max(...rounds.map((round) => round.p99)),
    seconds,
  };
}

/** Each entrant has processes of its own. They take turns, each round in another order, and the medians count. */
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
    children: Array.from(
      { length: workload.processes ?? 1 },
      (_, at) =>
        new Child('contestant', [
          STAY_WARM,
          ...((client === 'pipewatch' || client === 'drop-in') && at === 0 ? profiling(workload) : []),
        ]),
    ),
    samples: [] as Score[],
  }));
  try {
    for (const { client, workload, children } of entrants) {
      const question: ContestantQuestion = { client, workload: workload.id, target: server.target };
      await Promise.all(children.map((child) => child.ask(question)));
      await runRound(children, workload.warmUpMs ?? roundMs);
    }
    for (let round = 0; round < rounds; round++) {
      const first = round % entrants.length;
      for (const { children, samples } of [...entrants.slice(first), ...entrants.slice(0, first)]) {
        const cpuBefore = await server.cpuSeconds();
        const sample = await runRound(children, roundMs);
        samples.push({ ...sample, serverLoad: ((await server.cpuSeconds()) - cpuBefore) / sample.seconds });
      }
    }
  } finally {
    await Promise.all(entrants.flatMap(({ children }) => children.map((child) => child.stop())));
  }
  const summary = (samples: Score[]): Score => {
    const of = (name: keyof Score): number => median(samples.map((sample) => sample[name]));
    return { rate: of('rate'), cpu: of('cpu'), p99: of('p99'), serverLoad: of('serverLoad') };
  };
  return entrants.map(({ samples }) => summary(samples));
}
