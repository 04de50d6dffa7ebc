import { createClient } from '@pipewatch/client';
import { describe } from 'vitest';
import { sameAsOneServer } from '../cluster/same-everywhere';
import { hasRedisBinary } from '../support/targets';
import { useSentinels } from './support';

describe.runIf(hasRedisBinary)('behind sentinels', () => {
  const { set } = useSentinels();
  sameAsOneServer((options) => createClient({ ...options, sentinel: set.option }), { isCluster: false });
});
