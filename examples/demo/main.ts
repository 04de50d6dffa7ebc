import { randomUUID } from 'node:crypto';
import { type Client, createClient } from '@pipewatch/client';
import { startEngine } from '@pipewatch/engine';
import { audit, type Verdict } from './audit';
import { AT_ONCE, Crowd, type Rush } from './crowd';
import { delayed } from './delay';
import { HELP, type Options, parseOptions } from './options';
import { clearProgress, count, say, showProgress, table } from './output';
import { type StrategyName, strategies, TEXTBOOK_CONNECTIONS } from './strategies';

/** Milliseconds for each strategy, so that the whole demo stays under half a minute. */
const TIME_LIMIT = 6000;

interface Result extends Rush, Verdict {
  strategy: StrategyName;
}

let wasInterrupted = false;

async function runSale(
  redis: Client,
  buyers: Crowd,
  url: string,
  strategy: StrategyName,
  { crowd, stock }: Options,
): Promise<Result> {
  const sale = strategies[strategy];
  const name = `pipewatch-demo:${randomUUID()}`;
  showProgress(sale.title, 0, crowd);
  try {
    await sale.open(redis, name, stock);
    await buyers.connect(url, strategy, name);
    const rush = await buyers.rush(crowd, TIME_LIMIT, (answered) =>
      showProgress(sale.title, answered, crowd),
    );
    say(`${sale.title}: ${count(rush.answered)} shoppers answered in ${(rush.duration / 1000).toFixed(1)} s`);
    return { strategy, ...rush, ...(await audit(redis, sale, name, stock, rush)) };
  } catch (error) {
    // A buyer that is still at work would write the keys again.
    await buyers.dismiss();
    throw error;
  } finally {
    await sale.remove(redis, name);
  }
}

function showResults(results: Result[], { crowd, processes }: Options): void {
  const rows = results.map((result) => [
    strategies[result.strategy].title,
    count(result.sold),
    `${count(result.lastSaleAt)} ms`,
    count((result.answered / result.duration) * 1000),
    `${count(result.p99)} ms`,
    count(result.retries),
    result.problems.length === 0 ? 'ok' : 'FAILED',
  ]);
  say(`\n${table(['', 'Sold', 'Last sale', 'Shoppers/s', 'p99', 'Retries', 'Audit'], rows)}\n`);
  for (const { strategy, problems, answered } of results) {
    const { title } = strategies[strategy];
    if (problems.length > 0) say(`${title}: ${problems.join('; ')}.`);
    if (answered < crowd) {
      say(
        `${title}: stopped at the ${TIME_LIMIT / 1000} s limit; its row covers ${count(answered)} shoppers.`,
      );
    }
  }
  say(`The textbook row has a pool of ${TEXTBOOK_CONNECTIONS * processes} connections and retries at once.`);
  say('The Lua row keeps no order records, so it has no look-ups, replays or holds.');
  say("Sold and Audit come from the server's data. A Pipewatch retry is a whole group's.");
}

async function runDemo(url: string, options: Options): Promise<Result[]> {
  const { crowd, stock, processes, delay } = options;
  const buyersUrl = delay === 0 ? url : await delayed(url, delay);
  await using redis = createClient(url);
  await redis.connect();
  say(
    `${count(crowd)} shoppers, ${count(stock)} units, one each, on ${options.url ? 'your server' : 'the embedded engine'}.`,
  );
  say(
    `${processes} buyer processes, each with ${AT_ONCE} shoppers at a time${delay === 0 ? '' : `, ${delay} ms away`}.\n`,
  );
  const buyers = new Crowd(processes);
  for (const signal of ['SIGINT', 'SIGTERM']) {
    // Not `once`: the terminal, pnpm and tsx may each pass the same Ctrl-C on.
    process.on(signal, () => {
      wasInterrupted = true;
      void buyers.dismiss();
    });
  }
  try {
    const results: Result[] = [];
    for (const strategy of Object.keys(strategies) as StrategyName[]) {
      results.push(await runSale(redis, buyers, buyersUrl, strategy, options));
    }
    return results;
  } finally {
    await buyers.dismiss();
  }
}

async function main(): Promise<void> {
  const options = parseOptions(process.argv.slice(2));
  if (options.help) return say(HELP);
  await using engine = options.url === undefined ? await startEngine() : undefined;
  const results = await runDemo(engine?.url ?? (options.url as string), options);
  showResults(results, options);
  if (results.some(({ strategy, problems }) => strategy === 'pipewatch' && problems.length > 0)) {
    process.exitCode = 1;
  }
}

main().catch((error: Error) => {
  clearProgress();
  console.error(
    wasInterrupted ? 'Interrupted.' : `demo: ${error.message}\nRun pnpm demo --help for the options.`,
  );
  process.exitCode = wasInterrupted ? 130 : 1;
});
