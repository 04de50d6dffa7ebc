import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { IoredisAdapter, UNSEEN } from '../../tests/baseline/ioredis-adapter';
import transactionCases from '../../tests/conformance/transaction-cases.json';
import { type Plain, RawConnection } from '../../tests/support/raw-connection';
import { SCENARIOS } from './scenarios';

export interface Server {
  url: string;
  port: number;
}

export interface Case {
  name: string;
  steps: { conn: string; send: string[]; reply: Plain; unordered?: boolean }[];
}

/** Gives a way to open connections to an empty server. */
export type Subject = () => Promise<() => IoredisAdapter>;

const PATIENCE_MS = 5000;

async function connectToEmpty(server: Server): Promise<RawConnection> {
  const connection = await RawConnection.open(server);
  await connection.call('FLUSHALL');
  return connection;
}

export const serverSubject =
  (server: Server): Subject =>
  async () => {
    await (await connectToEmpty(server)).close();
    return () => IoredisAdapter.connect(server.port);
  };

let mockServers = 0;

export const mockSubject: Subject = async () => {
  const server = ++mockServers;
  return () => IoredisAdapter.mock(server);
};

async function record(redis: Server, scenario: string): Promise<Case> {
  const connection = await connectToEmpty(redis);
  const steps: Case['steps'] = [];
  for (const line of scenario.split('; ')) {
    const send = Array.from(line.matchAll(/"([^"]*)"|[^\s~]+/g), ([word, quoted]) => quoted ?? word);
    steps.push({ conn: 'a', send, reply: await connection.call(...send), unordered: line.startsWith('~') });
  }
  await connection.close();
  return { name: scenario, steps };
}

/** Every case by its family, with the replies of the given real Redis. */
export async function recordCases(redis: Server): Promise<Map<string, Case[]>> {
  const families = new Map([['Transactions', transactionCases as Case[]]]);
  for (const [family, scenarios] of Object.entries(SCENARIOS)) {
    const cases: Case[] = [];
    for (const scenario of scenarios) cases.push(await record(redis, scenario));
    families.set(family, cases);
  }
  return families;
}

/** Any error counts as the right error: a mock need not know Redis's wording. */
function comparable(reply: unknown, unordered = false): unknown {
  if (Array.isArray(reply)) return unordered ? [...reply].sort() : reply.map((item) => comparable(item));
  return typeof reply === 'object' && reply !== null ? Error : reply;
}

/** A TTL runs down while its case runs, on Redis as on the subject. So it counts in tens of seconds, rounded up. */
const coarseTtl = (reply: unknown): unknown =>
  typeof reply === 'number' && reply > 0 ? Math.ceil(reply / 10) : reply;

/** The first wrong reply of a case, described; undefined if there is none. */
async function firstFault(subject: Subject, { steps }: Case): Promise<string | undefined> {
  const open = await subject();
  const connections = new Map<string, IoredisAdapter>();
  try {
    for (const { conn, send, reply, unordered } of steps) {
      const connection = connections.get(conn) ?? open();
      connections.set(conn, connection);
      const timer = new AbortController();
      const silence = setTimeout(PATIENCE_MS, 'no reply', { signal: timer.signal });
      const actual = await Promise.race([connection.call(send), silence]);
      timer.abort();
      const [got, expected] = [actual, reply].map((each) =>
        comparable(send[0] === 'TTL' ? coarseTtl(each) : each, unordered),
      );
      if (actual !== UNSEEN && !isDeepStrictEqual(got, expected))
        return `${send.join(' ')} gave ${JSON.stringify(actual)}, not ${JSON.stringify(reply)}`;
    }
    return undefined;
  } finally {
    for (const connection of connections.values()) connection.close();
  }
}

/** One line for each case that the subject gets wrong. */
export async function faults(subject: Subject, cases: Case[]): Promise<string[]> {
  const found: string[] = [];
  for (const each of cases) {
    const fault = await firstFault(subject, each);
    if (fault) found.push(`${each.name}: ${fault}`);
  }
  return found;
}
