// A buyer process of the crowd test. It makes the attempts `from`, `from + step` and so on.
import { setTimeout } from 'node:timers/promises';
import { createClient, flashSale, PipewatchError, type Purchase } from '@pipewatch/client';
import { attemptAt, type BuyerReport, type BuyerTask } from './sale-crowd';

const AT_ONCE = 50;

const { url, name, from, step, attempts } = JSON.parse(process.argv[2] as string) as BuyerTask;
const redis = createClient(url);
const sale = flashSale(redis, name);
process.on('disconnect', () => process.exit());

async function attempt(index: number, report: BuyerReport): Promise<void> {
  for (;;) {
    try {
      const result = await sale.buy(attemptAt(index));
      if (result.status === 'ok') report.purchases.push([index, result satisfies Purchase]);
      if (result.status !== 'paused') return;
      await setTimeout(10);
    } catch (error) {
      // A lost reply is for buy() to settle, so an unknown outcome ends the process and fails the test.
      if (!(error instanceof PipewatchError) || !/^(Conflict|Connection)Error$/.test(error.name)) throw error;
      report.errors.push(error.name);
    }
  }
}

for (let next = from; next < attempts; ) {
  const report: BuyerReport = { next, purchases: [], errors: [] };
  const calls: Promise<void>[] = [];
  for (; calls.length < AT_ONCE && next < attempts; next += step) calls.push(attempt(next, report));
  await Promise.all(calls);
  await new Promise((resolve) => process.send?.({ ...report, next }, resolve));
}
await redis.close();
process.disconnect();
