// Loads a CSV file, or generated rows, into one hash a row. A row that repeats an id overwrites the earlier one.
// Run it with: pnpm --filter @pipewatch/examples import-csv [file.csv]
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { type BulkCommand, createClient } from '@pipewatch/client';
import { startEngine } from '@pipewatch/engine';
import { csvRows, generatedRows } from './rows';

const USAGE = `Usage: import-csv [file.csv] [options]
  --id NAME         the column that names each row (default id)
  --delimiter CHAR  default: found from the file; "tab" for a tab
  --from-line N     the header's line, after a title or Excel's "sep=" (default 1)
  --to-line N       the last line to load, before any totals or notes (default the last)
  --keep-totals     load a row that looks like a line of totals, instead of stopping there
  --encoding NAME   default utf-8
  --rows COUNT      without a file, how many rows to generate (default 100000)
  --prefix TEXT     put before each id to make its key (default row:)
  --url URL         a server to load into (default an embedded engine)`;

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      id: { type: 'string', default: 'id' },
      delimiter: { type: 'string' },
      encoding: { type: 'string', default: 'utf-8' },
      'from-line': { type: 'string', default: '1' },
      'to-line': { type: 'string' },
      'keep-totals': { type: 'boolean' },
      rows: { type: 'string', default: '100000' },
      prefix: { type: 'string', default: 'row:' },
      url: { type: 'string' },
      help: { type: 'boolean' },
    },
  });
  if (values.help) return console.log(USAGE);
  const [file, ...extra] = positionals;
  if (extra.length > 0) throw new Error(`Give one file at most.\n${USAGE}`);
  for (const name of ['rows', 'from-line', 'to-line'] as const) {
    if (!/^[1-9]\d*$/.test(values[name] ?? '1'))
      throw new Error(`--${name} takes a whole number above 0, not "${values[name]}".`);
  }

  const delimiter = values.delimiter === 'tab' ? '\t' : values.delimiter;
  // pnpm runs a script in its package's folder, and says in INIT_CWD where it was called from.
  const rows =
    file === undefined
      ? generatedRows(Number(values.rows))
      : csvRows(resolve(process.env.INIT_CWD ?? '', file), {
          ...values,
          delimiter,
          fromLine: Number(values['from-line']),
          toLine: values['to-line'] === undefined ? undefined : Number(values['to-line']),
          keepTotals: values['keep-totals'],
        });

  let lastKey: string | undefined;
  async function* commands(): AsyncGenerator<BulkCommand> {
    for await (const { id, fields } of rows) {
      lastKey = values.prefix + id;
      yield ['HSET', lastKey, [...fields].flat()];
    }
  }

  const engine = values.url === undefined ? await startEngine() : undefined;
  const redis = createClient(engine?.url ?? values.url);
  try {
    // bulk() takes from the source only as fast as the server answers, so a file of any size fits in memory.
    const count = await redis.bulk(commands());
    console.log(`Imported ${count} rows. The database has ${await redis.dbsize()} keys.`);
    if (lastKey !== undefined) console.log(lastKey, JSON.stringify(await redis.hgetall(lastKey)));
  } finally {
    await redis.close();
    await engine?.close();
  }
}

await main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
