import type { Connect } from './driver';

/** Loaded on demand, so that each process holds one client only. */
export const CLIENTS = {
  pipewatch: async () => (await import('./pipewatch')).connect,
  ioredis: async () => (await import('./ioredis')).connect,
  'ioredis-auto': async () => (await import('./ioredis')).connectAutoPipelined,
  'node-redis': async () => (await import('./node-redis')).connect,
  glide: async () => (await import('./glide')).connect,
  'drop-in': async () => (await import('./drop-in')).connect,
} satisfies Record<string, () => Promise<Connect>>;

export type ClientName = keyof typeof CLIENTS;
/** Those in the main table. The drop-in has a table of its own. */
export const CLIENT_NAMES = (Object.keys(CLIENTS) as ClientName[]).filter((name) => name !== 'drop-in');
