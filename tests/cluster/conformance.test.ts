import { createCluster } from '@pipewatch/client';
import { describe } from 'vitest';
import { hasRedisBinary } from '../support/targets';
import { sameAsOneServer } from './same-everywhere';
import { useCluster } from './support';

describe.runIf(hasRedisBinary)('on a cluster', () => {
  const { cluster } = useCluster();
  sameAsOneServer((options) => createCluster(cluster.urls, options), { isCluster: true });
});
