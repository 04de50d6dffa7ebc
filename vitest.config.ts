import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (name: string, entry = '.'): string =>
  fileURLToPath(new URL(`packages/${name}/src/${entry}/index.ts`, import.meta.url));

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
    include: ['packages/*/src/**/*.test.ts', 'tests/**/*.test.ts'],
    globalSetup: 'tests/support/global-setup.ts',
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
