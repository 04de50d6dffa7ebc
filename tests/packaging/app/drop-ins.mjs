import { createRequire } from 'node:module';
import { Client } from '@pipewatch/client';

const require = createRequire(import.meta.url);
const loadedByMainEntry = Object.keys(require.cache).filter((file) => /ioredis|node-redis/.test(file));
const { default: Redis, Cluster } = await import('@pipewatch/client/ioredis');
const { createClient } = await import('@pipewatch/client/node-redis');
const required = require('@pipewatch/client/ioredis');

console.log(
  JSON.stringify({
    loadedByMainEntry,
    requireGivesTheClass: required === Redis && required.default === Redis && required.Cluster === Cluster,
    shareTheCore: [new Redis({ lazyConnect: true }), createClient()].map(
      ({ native }) => native instanceof Client,
    ),
  }),
);
