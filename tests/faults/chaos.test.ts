import { createClient } from '@pipewatch/client';
import { describe, expect, onTestFinished, test } from 'vitest';
import { times } from '../support/clients';
import { FaultProxy } from '../support/fault-proxy';
import { hasRedisBinary, startRedisProcess } from '../support/targets';
import { TransferChaos, type TransferPlan } from '../support/transfer-chaos';

const SEED = process.env.CHAOS_SEED ?? '1';
const TRANSFERS = Number(process.env.CHAOS_TRANSFERS ?? 3000);
const FAULTS = Number(process.env.CHAOS_FAULTS ?? 150);
const KILLS = Number(process.env.CHAOS_KILLS ?? 2);
/** Roughly what one transfer puts on the wire, both ways. */
const BYTES_PER_TRANSFER = 650;

async function runChaos(transfers: number, cuts: number, kills: number, without?: TransferPlan['without']) {
  const server = await startRedisProcess({ config: ['appendonly yes', 'appendfsync always'] });
  const proxy = await FaultProxy.start(server);
  const clients = times(4, () => createClient(proxy.url));
  const auditor = createClient(server.url);
  onTestFinished(async () => {
    await Promise.all([auditor, ...clients].map((client) => client.close()));
    await proxy.close();
    await server.close();
  });
  await Promise.all(clients.map((client) => client.connect()));

  let killed = 0;
  let isRestarting = false;
  const restartServer = async () => {
    isRestarting = true;
    await server.kill();
    await server.launch();
    killed++;
    isRestarting = false;
  };
  const chaos = await TransferChaos.open({
    clients,
    transfers,
    seed: SEED,
    without,
    keepGoing: () => proxy.randomCuts < cuts || killed < kills,
    onProgress(finished) {
      const isDue = killed < kills && finished >= (transfers * (killed + 1)) / (kills + 1);
      if (isDue && !isRestarting) void restartServer();
    },
  });
  const stopCutting = proxy.cutRandomly({ seed: SEED, meanBytes: (BYTES_PER_TRANSFER * transfers) / cuts });
  await chaos.run();
  stopCutting();
  return { chaos, problems: await chaos.audit(auditor), cuts: proxy.randomCuts, killed };
}

describe.runIf(hasRedisBinary)('transfers while connections are cut and Redis is killed', () => {
  test('money is conserved, and each transfer is applied exactly as its caller was told', {
    timeout: 60_000 + 3 * TRANSFERS,
  }, async () => {
    const { chaos, problems, cuts, killed } = await runChaos(TRANSFERS, FAULTS - KILLS, KILLS);
    const { tally, recovered } = chaos;
    if (process.env.CHAOS_TRANSFERS)
      console.log({ transfers: chaos.told.length, cuts, killed, recovered, ...tally });
    expect(problems).toEqual([]);
    expect(tally.committed).toBeGreaterThan(TRANSFERS / 2);
    expect(recovered).toBeGreaterThan(0);
    expect(tally.unknown).toBe(0);
  });

  test('without once, the audit finds transfers that were applied twice', async () => {
    const { problems } = await runChaos(1000, 250, 0, 'once');
    expect(problems).toContainEqual(expect.stringMatching(/applied 2 times/));
  });

  test('without WATCH, the audit finds that the total changed', async () => {
    const { problems } = await runChaos(500, 1, 0, 'watch');
    expect(problems).toContainEqual(expect.stringMatching(/the total of bank \d+ changed/));
  });
});
