import { type Client, type ClientOptions, createClient } from '@pipewatch/client';
import { afterAll, beforeAll } from 'vitest';
import { binary, closedAfterTest } from '../cluster/support';
import { SentinelDouble, topology } from '../support/doubles';
import { SentinelSet, type SentinelSetOptions } from '../support/redis-sentinel';

/** Runs one primary with its replicas and sentinels for the enclosing suite. */
export function useSentinels(setup: Omit<SentinelSetOptions, 'binary'> = {}) {
  const set = new (topology.useDoubles ? SentinelDouble : SentinelSet)({ binary, ...setup });
  beforeAll(() => set.form());
  afterAll(() => set.close());
  const connect = (options?: ClientOptions): Client =>
    closedAfterTest(createClient({ sentinel: set.option, ...options }));
  return { set, connect };
}
