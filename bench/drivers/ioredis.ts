import { Cluster, Redis } from 'ioredis';
import type { Connect } from './driver';
import { connectWith } from './ioredis-api';

export const connect: Connect = (target) => connectWith({ Redis, Cluster }, target, false);
export const connectAutoPipelined: Connect = (target) => connectWith({ Redis, Cluster }, target, true);
