import { createClient } from '@pipewatch/client';
import { serve } from '../harness/child';

// In a process of its own, so that the peak memory is the load's alone.

serve<{ url: string; count: number }>(async ({ url, count }) => {
  await using redis = createClient(url);
  function* commands(): Generator<[string, string, string]> {
    for (let index = 0; index < count; index++) yield ['SET', `bench:bulk:${index}`, `value-${index}`];
  }
  const start = performance.now();
  const done = await redis.bulk(commands());
  const seconds = (performance.now() - start) / 1000;
  if (done !== count || (await redis.dbsize()) !== count) throw new Error('The bulk load lost commands.');
  return { rate: count / seconds, peakRss: process.resourceUsage().maxRSS * 1024 };
});
