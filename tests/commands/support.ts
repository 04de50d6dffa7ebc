import { type Client, type ClientOptions, createClient } from '@pipewatch/client';
import { afterAll, beforeAll } from 'vitest';

/** One client for the enclosing suite. */
export function useClient(server: { url: string }, options: ClientOptions = {}): () => Client {
  let client: Client;
  beforeAll(() => {
    client = createClient(server.url, options);
  });
  afterAll(() => client?.close());
  return () => client;
}

/** A client as plain JavaScript sees it: any method takes anything. */
export function untyped(client: object): Record<string, (...args: unknown[]) => Promise<unknown>> {
  return client as never;
}

/** The version that the commands were declared for: it lacks none of them. */
export async function isRedis88(client: Client): Promise<boolean> {
  const { redis_version, executable } = await client.infoFields('server');
  return /^8\.8\./.test(redis_version ?? '') && /redis-server/.test(executable ?? '');
}
