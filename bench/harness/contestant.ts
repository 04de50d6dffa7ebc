import { CLIENTS, type ClientName } from '../drivers';
import type { Target } from '../drivers/driver';
import { WORKLOADS } from '../workloads';
import { bullMqWorkloads } from '../workloads/bullmq';
import { cacheWorkloads } from '../workloads/cache';
import { timeLimitWorkloads } from '../workloads/commands';
import type { Workload } from '../workloads/workload';
import { serve } from './child';
import { loadRunner, type Round } from './load';

export type ContestantQuestion = { client: ClientName; workload: string; target: Target } | { ms: number };

let runRound: (ms: number) => Promise<Round>;

serve<ContestantQuestion>(async (question) => {
  if ('ms' in question) return runRound(question.ms);
  const { client, target } = question;
  const workload = [...WORKLOADS, ...bullMqWorkloads, ...timeLimitWorkloads, ...cacheWorkloads].find(
    ({ id }) => id === question.workload,
  ) as Workload;
  const open = await CLIENTS[client]();
  const namespace = Object.keys(CLIENTS).indexOf(client);
  const run = await workload.prepare({
    client,
    target,
    driver: await open(target),
    connect: () => open(target),
    key: (name) => `bench:${namespace}:${name}`,
  });
  runRound = loadRunner(workload, run);
  return undefined;
});
