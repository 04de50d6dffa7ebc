import { setTimeout } from 'node:timers/promises';
import type { Driver } from './driver';

// What the peers leave to their users, written once for all of them.

const POOL_SIZE = 16;
const MAX_BACKOFF = 32;
const READ_COUNT = 500;

export type Write = { set: [key: string, value: string] } | { add: [key: string, amount: number] };

/** A connection that one transaction has to itself. */
export interface Exclusive {
  /** Sends WATCH and GET together. */
  watchAndGet(key: string): Promise<string | null>;
  /** False if a watched key changed. */
  commit(writes: Write[]): Promise<boolean>;
}

/** The textbook retry loop, over a pool of 16 connections, with a jittered backoff from the second conflict on. */
export function pooledWatch(open: () => Promise<Exclusive>): Pick<Driver, 'transact' | 'update'> {
  const idle: Exclusive[] = [];
  const waiting: ((connection: Exclusive) => void)[] = [];
  let opened = 0;

  async function untilCommitted(key: string, decide: (value: string | null) => Write[]): Promise<void> {
    const connection =
      idle.pop() ??
      (await (opened++ < POOL_SIZE ? open() : new Promise<Exclusive>((take) => waiting.push(take))));
    for (
      let conflicts = 0;
      !(await connection.commit(decide(await connection.watchAndGet(key))));
      conflicts++
    ) {
      if (conflicts > 0) await setTimeout(Math.min(MAX_BACKOFF, 2 ** conflicts) * Math.random());
    }
    const next = waiting.shift();
    if (next) next(connection);
    else idle.push(connection);
  }

  return {
    transact: (key, decide) => untilCommitted(key, (value) => decide(value).map((add) => ({ add }))),
    update: (key, change) => untilCommitted(key, (old) => [{ set: [key, change(old)] }]),
  };
}

export interface GroupReader<Entry> {
  raw: Driver['raw'];
  read(stream: string, group: string, count: number): Promise<Entry[]>;
  idOf(entry: Entry): string;
  lastValueOf(entry: Entry): unknown;
  ack(stream: string, group: string, ids: string[]): Promise<unknown>;
}

/** Reads ahead while it handles a batch, and acknowledges each batch without waiting. It recovers nothing. */
export function consumerLoop<Entry>(reader: GroupReader<Entry>): Driver['consume'] {
  return async (stream, group, count, handle) => {
    await reader.raw('XGROUP', 'CREATE', stream, group, '0');
    const acks: Promise<unknown>[] = [];
    let next = reader.read(stream, group, READ_COUNT);
    for (let done = 0; done < count; ) {
      const entries = await next;
      done += entries.length;
      if (done < count) next = reader.read(stream, group, READ_COUNT);
      for (const entry of entries) await handle(reader.lastValueOf(entry));
      acks.push(reader.ack(stream, group, entries.map(reader.idOf)));
    }
    await Promise.all(acks);
  };
}
