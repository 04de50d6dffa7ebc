import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defaultExclude, defineConfig } from 'vitest/config';

const source = (name: string, entry = '.'): string =>
  fileURLToPath(new URL(`packages/${name}/src/${entry}/index.ts`, import.meta.url));

const ALL = ['packages/*/src/**/*.test.ts', 'tests/**/*.test.ts'];
/** Suites that build packages, run programs, start real clusters, or inject faults at length. */
const SLOW = [
  'tests/{packaging,docs,types,examples,cluster,sentinel}/*.test.ts',
  'tests/engine/{crash,differential,cluster-differential,cluster-suites,sentinel-suites}.test.ts',
  'tests/faults/{chaos,load,time-limits}.test.ts',
  'tests/patterns/faults.test.ts',
  'tests/sale/{crowd,model}.test.ts',
];

export default defineConfig({
  resolve: {
    alias: {
      '@pipewatch/client/ioredis': source('client', 'ioredis'),
      '@pipewatch/client/node-redis': source('client', 'node-redis'),
      '@pipewatch/client': source('client'),
      '@pipewatch/engine': source('engine'),
    },
  },
  test: {
    globalSetup: 'tests/support/global-setup.ts',
    testTimeout: 60_000,
    hookTimeout: 120_000,
    // The default of one second is too short on a loaded machine.
    expect: { poll: { timeout: 20_000 } },
    // Most tests wait for a server, so even two cores carry two workers.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    projects: [
      { extends: true, test: { name: 'quick', include: ALL, exclude: [...defaultExclude, ...SLOW] } },
      { extends: true, test: { name: 'slow', include: SLOW } },
    ],
  },
});
