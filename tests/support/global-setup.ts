import type { TestProject } from 'vitest/node';
import { HOW_TO_GET_REDIS, locateRedis, type RedisSource } from './locate-redis';

declare module 'vitest' {
  interface ProvidedContext {
    redisSource: RedisSource;
  }
}

export default function setup(project: TestProject): void {
  const source = locateRedis();
  project.provide('redisSource', source);
  if (source.binary) return;
  const gap = source.image
    ? 'Tests that start, kill or cluster Redis processes need redis-server on PATH.'
    : `No real Redis was found. ${HOW_TO_GET_REDIS}`;
  if (process.env.CI) throw new Error(gap);
  console.warn(`\nSKIPPING some real-Redis tests. ${gap}\n`);
}
