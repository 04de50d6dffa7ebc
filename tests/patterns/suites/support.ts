import { randomUUID } from 'node:crypto';
import { type Client, type ConsumerOptions, consume } from '@pipewatch/client';
import { onTestFinished, vi } from 'vitest';
import { gate as plainGate, times } from '../../support/clients';

/** Gives a new client each time. The suites close it, flush nothing, and never use a key twice. */
export type Connect = () => Client | Promise<Client>;

export const unique = (): string => randomUUID().slice(0, 13);

export async function open(connect: Connect): Promise<Client> {
  const redis = await connect();
  onTestFinished(() => redis.close({ timeout: 1000 }));
  return redis;
}

export function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: 20_000, interval: 5 });
}

/** A promise that the test resolves, at the latest when it ends. */
export function gate() {
  const made = plainGate();
  onTestFinished(() => made.open());
  return made;
}

export const upTo = (count: number): number[] => times(count, (n) => n);

/** Appends entries whose field `n` counts up from `first`, and gives their ids. */
export async function fill(redis: Client, stream: string, count: number, first = 0): Promise<string[]> {
  const batch = redis.pipeline();
  for (const n of upTo(count)) batch.xadd(stream, '*', { n: first + n });
  return (await batch.exec()) as string[];
}

/** A consumer in the group `g` that notes each `n` it is given and each error it reports. */
export function startConsumer(redis: Client, stream: string, options: Partial<ConsumerOptions> = {}) {
  const seen: number[] = [];
  const errors: Error[] = [];
  const consumer = consume(redis, {
    stream,
    group: 'g',
    retryDelay: 1,
    onError: (error) => errors.push(error as Error),
    ...options,
    handler(entry) {
      seen.push(Number(entry.fields.n));
      return options.handler?.(entry);
    },
  });
  onTestFinished(() => consumer.stop({ timeout: 100 }));
  return { consumer, seen, errors };
}

/** Delivers entries to a consumer that will never be heard of again. */
export async function abandon(redis: Client, stream: string, count: number, name = 'gone'): Promise<void> {
  await redis.xgroupCreate(stream, 'g', '0', 'MKSTREAM');
  await redis.xreadgroup('GROUP', 'g', name, 'COUNT', count, 'STREAMS', stream, '>');
}

/** Names and prefixes with every arrangement of braces that changes how a cluster hashes a key. */
export const AWKWARD_KEYS: [prefix: string, name: string][] = [
  ['', 'plain'],
  ['', '{tag}'],
  ['', 'a{}b'],
  ['', 'a{}{b}'],
  ['', 'a}b{'],
  ['', 'a{b'],
  ['', 'zoë 世界'],
  ['app:', 'plain'],
  ['app:', '{tag}'],
  ['{app}:', 'plain'],
  ['app{}:', '{tag}'],
  ['app{', 'plain'],
];
