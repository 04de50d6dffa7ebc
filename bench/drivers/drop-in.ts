import { Cluster, Redis } from '@pipewatch/client/ioredis';
import type { Connect } from './driver';
import { connectWith, type Library } from './ioredis-api';

export const connect: Connect = (target) =>
  connectWith({ Redis, Cluster } as unknown as Library, target, false);
