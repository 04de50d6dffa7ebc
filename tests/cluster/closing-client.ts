// Closes a client in each state that it can be in, and prints what each left behind. It then has to exit unaided.
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import {
  type Client,
  type ClusterOptions,
  createClient,
  createCluster,
  type HostAndPort,
} from '@pipewatch/client';

export interface Plan {
  urls?: string[];
  sentinel?: { name: string; nodes: string[] };
  deadPort: number;
  /** Keys of one slot that are on different nodes. */
  torn?: string[];
}

const { urls, sentinel, deadPort, torn } = JSON.parse(process.argv[2] as string) as Plan;
const silent = createServer((socket) => socket.resume().on('error', () => {})).listen(0, '127.0.0.1');
await once(silent, 'listening');
const silentPort = (silent.address() as AddressInfo).port;

function connect(options: ClusterOptions = {}, seedPort?: number): Client {
  const nodes = seedPort === undefined ? undefined : [`127.0.0.1:${seedPort}`];
  if (sentinel === undefined) return createCluster(nodes ?? (urls as string[]), options);
  return createClient({ ...options, sentinel: { ...sentinel, nodes: nodes ?? sentinel.nodes } });
}

const leadingTo = (port: number): ClusterOptions => ({
  reconnectWait: 60_000,
  mapAddress: ({ host }: HostAndPort) => ({ host, port }),
});
const everything = (redis: Client): Promise<unknown>[] => [
  redis.get('a'),
  redis.pipeline().incr('x').incr('y').exec(),
  redis.dbsize(),
  redis.blpop('never', 0),
  redis.watch('w', (tx) => tx.multi().incr('w')),
  redis.subscribe('news', () => {}),
  redis.scanIterator().next(),
];
const ready = (redis: Client): Promise<unknown>[] => [redis.connect()];

const states: [name: string, open: () => Client, use: (redis: Client) => Promise<unknown>[], ms: number][] = [
  ['unused', connect, () => [], 0],
  ['looking for the servers', connect, everything, 0],
  ['just connected', connect, ready, 10],
  ['blocked and subscribed', () => connect(urls && { readFrom: 'replica' }), everything, 150],
  ['waiting for a silent seed', () => connect({}, silentPort), everything, 50],
  ['waiting for a silent server', () => connect(leadingTo(silentPort)), everything, 150],
  ['reconnecting', () => connect(leadingTo(deadPort)), everything, 150],
];
if (torn) states.push(['held by a migration', connect, (redis) => [redis.mget(torn)], 150]);

const handles = (): string[] =>
  process.getActiveResourcesInfo().filter((name) => /Timeout|TCPSocket/.test(name));
const leftBehind: Record<string, string[]> = {};
for (const [name, open, use, ms] of states) {
  const redis = open();
  const settled = Promise.allSettled(use(redis));
  if (ms > 0) await sleep(ms);
  await redis.close({ timeout: 50 });
  await settled;
  // Sockets close a few turns later, and the silent server's ends later still.
  for (let waited = 0; handles().length > 0 && waited < 700; ) {
    const before = performance.now();
    await nextTurn();
    // A turn in which the process lost the CPU is still only one turn.
    waited += Math.min(performance.now() - before, 10);
  }
  if (handles().length > 0) leftBehind[name] = handles();
}
silent.close();
console.log(JSON.stringify(leftBehind));
