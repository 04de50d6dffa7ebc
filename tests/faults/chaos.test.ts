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
const BYTES_PER_TRANSFER = 1500;
/** What stays on the server of one transfer: its log entry and its id. */
const KEPT_PER_TRANSFER = 150;
const CACHED = Buffer.alloc(16_384);

async function runChaos(transfers: number, cuts: number, kills: number, without?: TransferPlan['without']) {
  const maxmemory = 12_000_000 + KEPT_PER_TRANSFER * transfers;
  const server = await startRedisProcess({
    config: [
      'appendonly yes',
      'appendfsync always',
      `maxmemory ${maxmemory}`,
      'maxmemory-policy volatile-lru',
    ],
  });
  const proxy = await FaultProxy.start(server);
  const clients = times(4, () => createClient(proxy.url));
  const auditor = createClient(server.url);
  onTestFinished(async () => {
    await Promise.all([auditor, ...clients].map((client) => client.close()));
    await proxy.close();
    await server.close();
  });
  await Promise.all(clients.map((client) => client.connect()));

  // Cache traffic keeps the server at its limit, so that it evicts whatever has an expiry.
  let cached = 0;
  const addToCache = () => auditor.set(`cache:${cached++}`, CACHED, 'EX', 7 * 86_400).catch(() => {});
  while (cached * CACHED.length < maxmemory) await Promise.all(times(20, addToCache));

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
      if (finished % 10 === 0) void addToCache();
      const isDue = killed < kills && finished >= (transfers * (killed + 1)) / (kills + 1);
      if (isDue && !isRestarting) void restartServer();
    },
  });
  const stopCutting = proxy.cutRandomly({ seed: SEED, meanBytes: (BYTES_PER_TRANSFER * transfers) / cuts });
  await chaos.run();
  stopCutting();
  const evicted = Number(/evicted_keys:(\d+)/.exec(await auditor.call('INFO', 'stats'))?.[1]);
  return { chaos, evicted, problems: await chaos.audit(auditor), cuts: proxy.randomCuts, killed };
}

describe.runIf(hasRedisBinary)(
  'transfers while connections are cut, keys are evicted and Redis is killed',
  () => {
    test('money is conserved, and each transfer is applied exactly as its caller was told', {
      timeout: 60_000 + 3 * TRANSFERS,
    }, async () => {
      const { chaos, problems, cuts, killed, evicted } = await runChaos(TRANSFERS, FAULTS - KILLS, KILLS);
      const { tally, recovered, rolledBack } = chaos;
      if (process.env.CHAOS_TRANSFERS)
        console.log({ transfers: chaos.told.length, cuts, killed, evicted, recovered, rolledBack, ...tally });
      expect(problems).toEqual([]);
      expect(tally.committed).toBeGreaterThan(TRANSFERS / 2);
      expect(Math.min(recovered, rolledBack, evicted)).toBeGreaterThan(0);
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
  },
);
