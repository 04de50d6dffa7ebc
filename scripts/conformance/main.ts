// Writes the generated parts of docs/engine-compatibility.md. With --verbose, prints each wrong reply.
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { startEngine } from '../../packages/engine/src';
import { MOCK_VERSION } from '../../tests/baseline/ioredis-adapter';
import { locateRedis } from '../../tests/support/locate-redis';
import { RedisProcess } from '../../tests/support/redis-process';
import { ask, missingCommandsTable, PAGE, table, withPart } from './page';
import { faults, mockSubject, recordCases, type Server, serverSubject } from './scores';

const { verbose } = parseArgs({ options: { verbose: { type: 'boolean' } } }).values;
const NEEDS_REDIS =
  'This needs Redis 8.8: put its redis-server on PATH, or name the binary in PIPEWATCH_REDIS.';

async function scoreTable(engine: Server, redis: Server): Promise<string> {
  const version = /redis_version:(8\.8\.\d+)/.exec(String(await ask(redis, 'INFO', 'server')))?.[1];
  if (!version) throw new Error(NEEDS_REDIS);
  const subjects = Object.entries({
    Engine: serverSubject(engine),
    [`Redis ${version}`]: serverSubject(redis),
    [`ioredis-mock ${MOCK_VERSION}`]: mockSubject,
  });
  const rows: (string | number)[][] = [];
  for (const [family, cases] of await recordCases(redis)) {
    const row = [family, cases.length];
    for (const [name, subject] of subjects) {
      const found = await faults(subject, cases);
      if (verbose) for (const fault of found) console.log(`${name}: ${fault}`);
      row.push(cases.length - found.length);
    }
    rows.push(row);
  }
  const heading = ['Family', 'Cases', ...subjects.map(([name]) => name)];
  const total = (column: number): number => rows.reduce((sum, row) => sum + Number(row[column]), 0);
  return table(heading, [...rows, heading.map((_, column) => `**${column === 0 ? 'All' : total(column)}**`)]);
}

const { binary } = locateRedis();
if (!binary) throw new Error(NEEDS_REDIS);
const redis = await RedisProcess.start(binary);
const engine = await startEngine();
try {
  const scores = await scoreTable(engine, redis);
  const missing = await missingCommandsTable(engine, redis);
  writeFileSync(PAGE, withPart(withPart(readFileSync(PAGE, 'utf8'), 'scores', scores), 'missing', missing));
  console.log(scores);
} finally {
  await Promise.all([engine.close(), redis.close()]);
}
