import { collectionWorkloads } from './collections';
import { clusterWorkloads, commandWorkloads } from './commands';
import { messagingWorkloads } from './messaging';
import { mixWorkload } from './mix';
import { distantSaleWorkloads, saleWorkloads } from './sale';
import { distantWorkloads, transactionWorkloads } from './transactions';
import { webAppWorkload } from './web-app';
import type { Workload } from './workload';

export const WORKLOADS: Workload[] = [
  ...commandWorkloads,
  mixWorkload,
  webAppWorkload,
  ...collectionWorkloads,
  ...messagingWorkloads,
  ...transactionWorkloads,
  ...saleWorkloads,
  ...clusterWorkloads,
  ...distantWorkloads,
  ...distantSaleWorkloads,
];
