import { AsyncResource } from 'node:async_hooks';
import { UsageError } from '../../errors';
import {
  aBoolean,
  aFunction,
  anInteger,
  checkOptions,
  oneOf,
  type Rule,
  type Rules,
} from '../../options-check';
import { warn } from '../../warn';

/** What a consumer's handler is given. */
export interface ConsumedEntry<V = string> {
  readonly id: string;
  readonly fields: Record<string, V>;
  /** 1 the first time. Each retry and each takeover from a dead consumer adds one. */
  readonly deliveries: number;
}

export interface ConsumerOptions<V = string> {
  stream: string;
  /** Created if it is missing. Consumers of one group share the entries. */
  group: string;
  /** The entry is acknowledged when this resolves, and tried again if it throws. */
  handler: (entry: ConsumedEntry<V>) => unknown;
  /** How many handlers may run at once. Default 1, which keeps the stream's order. */
  concurrency?: number | undefined;
  /** Where a group that has to be created begins. Default `start`. */
  from?: 'start' | 'end' | undefined;
  /** Deliveries after which an entry goes to the dead-letter stream. Default 10. */
  maxDeliveries?: number | undefined;
  /** Milliseconds before the first retry. It doubles with each one, up to 100 times this. Default 200. */
  retryDelay?: number | undefined;
  /** Milliseconds without renewal after which another consumer's entries are taken over. Default 30,000. */
  claimAfter?: number | undefined;
  /** The most entries in one read. Fewer are read when the handler is slow. Default 500. */
  batchSize?: number | undefined;
  /** The stream for entries that keep failing. Default: a name made from `stream`, in its cluster slot. */
  deadLetter?: string | undefined;
  /** Drops entries that every group has acknowledged. A group created later misses them. Default false. */
  trim?: boolean | undefined;
  /** Hears of a handler's failures, with the entry, and of the consumer's own. Default: a process warning. */
  onError?: ((error: unknown, entry?: ConsumedEntry<V>) => unknown) | undefined;
}

const DAY = 24 * 60 * 60 * 1000;
const aName: Rule = [(value) => typeof value === 'string' && value !== '', 'a string that is not empty'];

const RULES: Rules<ConsumerOptions> = {
  stream: aName,
  group: aName,
  handler: aFunction,
  concurrency: anInteger(1, 100_000),
  from: oneOf('start', 'end'),
  maxDeliveries: anInteger(1),
  retryDelay: anInteger(0, DAY / 100),
  claimAfter: anInteger(100, DAY),
  batchSize: anInteger(1, 100_000),
  deadLetter: aName,
  trim: aBoolean,
  onError: aFunction,
};

/** Gives each call an async context of its own, so that a store that it enters does not reach the next entry. */
function isolated<Args extends unknown[]>(callback: (...args: Args) => unknown): (...args: Args) => unknown {
  return (...args) => {
    const context = new AsyncResource('pipewatch:consumer', { requireManualDestroy: true });
    try {
      return context.runInAsyncScope(callback, undefined, ...args);
    } finally {
      context.emitDestroy();
    }
  };
}

/** The options, checked and with their defaults. */
export function settingsFrom(options: ConsumerOptions) {
  checkOptions('consume()', options, RULES);
  for (const name of ['stream', 'group', 'handler'] as const) {
    if (options[name] === undefined) throw new UsageError(`consume() needs the option "${name}".`);
  }
  const { stream, group, deadLetter } = options;
  const onError = isolated(options.onError ?? warn);
  if (deadLetter === stream) throw new UsageError('The dead-letter stream must not be the stream itself.');
  return {
    stream,
    group,
    handler: isolated(options.handler),
    deadLetter,
    concurrency: options.concurrency ?? 1,
    from: options.from ?? 'start',
    maxDeliveries: options.maxDeliveries ?? 10,
    retryDelay: options.retryDelay ?? 200,
    claimAfter: options.claimAfter ?? 30_000,
    batchSize: options.batchSize ?? 500,
    trim: options.trim ?? false,
    /** Never throws, whatever `onError` does. */
    report(error: unknown, entry?: ConsumedEntry): void {
      new Promise((resolve) => resolve(onError(error, entry))).catch(warn);
    },
  };
}

export type ConsumerSettings = ReturnType<typeof settingsFrom>;
