// Four tellers race to move money between five accounts, and every transfer is sent twice.
// Run it with: pnpm --filter @pipewatch/examples bank
import { type Client, createClient } from '@pipewatch/client';
import { startEngine } from '@pipewatch/engine';
import { accountKey, LEDGER_KEY, type Transfer, transfer } from './bank';

const NAMES = ['a', 'b', 'c', 'd', 'e'];
const OPENING_BALANCE = 10_000;
const TRANSFERS = 200;

const random = (below: number): number => Math.floor(Math.random() * below);

function randomTransfer(id: number): Transfer {
  const from = random(NAMES.length);
  const to = (from + 1 + random(NAMES.length - 1)) % NAMES.length;
  return {
    id: `${id}`,
    from: NAMES[from] as string,
    to: NAMES[to] as string,
    cents: 1 + random(OPENING_BALANCE),
  };
}

const engine = await startEngine();
const tellers = Array.from({ length: 4 }, () => createClient(engine.url));
const teller = (turn: number): Client => tellers[turn % tellers.length] as Client;
const redis = teller(0);
try {
  await Promise.all(NAMES.map((name) => redis.set(accountKey(name), OPENING_BALANCE)));

  const transfers = Array.from({ length: TRANSFERS }, (_, id) => randomTransfer(id));
  const results = await Promise.all(
    transfers.flatMap((order, turn) => [transfer(teller(turn), order), transfer(teller(turn + 1), order)]),
  );
  for (const kind of new Set(results.toSorted())) {
    console.log(`${kind}: ${results.filter((result) => result === kind).length}`);
  }

  const ledger = await redis.xrange(LEDGER_KEY, '-', '+');
  const replayed = new Map(NAMES.map((name) => [name, OPENING_BALANCE]));
  let overdrafts = 0;
  for (const { fields } of ledger) {
    const { from, to, cents } = fields as Record<keyof Transfer, string>;
    replayed.set(from, Number(replayed.get(from)) - Number(cents));
    replayed.set(to, Number(replayed.get(to)) + Number(cents));
    if (Number(replayed.get(from)) < 0) overdrafts++;
  }
  const balances = (await redis.mget(NAMES.map(accountKey))).map(Number);
  const mismatches = NAMES.filter((name, index) => replayed.get(name) !== balances[index]).length;
  const repeats = ledger.length - new Set(ledger.map(({ fields }) => fields.id)).size;

  console.log(`balances: ${balances.join(' + ')} = ${balances.reduce((sum, cents) => sum + cents)} cents`);
  console.log(`overdrafts: ${overdrafts}, paid twice: ${repeats}, balances unlike the ledger: ${mismatches}`);
  if (overdrafts + repeats + mismatches > 0) process.exitCode = 1;
} finally {
  await Promise.all(tellers.map((client) => client.close()));
  await engine.close();
}
