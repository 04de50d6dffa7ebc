import { startEngine } from '@pipewatch/engine';
import { afterAll, beforeAll, inject } from 'vitest';
import { RedisProcess, type RedisProcessOptions } from './redis-process';

/** A server that the suite started itself, and so may flush. */
export interface TestServer {
  readonly url: string;
  readonly port: number;
  close(): Promise<void>;
}

export interface Target {
  name: string;
  start(): Promise<TestServer>;
}

const { image, binary } = inject('redisSource');

export const hasRedis = Boolean(image ?? binary);
export const hasRedisBinary = Boolean(binary);

/** For tests that configure, kill or freeze the server. Guard them with `hasRedisBinary`. */
export function startRedisProcess(options?: RedisProcessOptions): Promise<RedisProcess> {
  return RedisProcess.start(binary ?? 'redis-server', options);
}

async function startContainer(name: string): Promise<TestServer> {
  const { GenericContainer, Wait } = await import('testcontainers');
  const container = await new GenericContainer(name)
    .withExposedPorts(6379)
    .withWaitStrategy(Wait.forLogMessage('Ready to accept connections'))
    .start();
  const port = container.getMappedPort(6379);
  return {
    url: `redis://${container.getHost()}:${port}`,
    port,
    close: async () => void (await container.stop()),
  };
}

export const engineTarget: Target = { name: 'engine', start: () => startEngine() };

/** Guard its use with `hasRedis`. */
export const redisTarget: Target = {
  name: 'redis',
  start: () => (image ? startContainer(image) : startRedisProcess()),
};

/** For `describe.each`: the engine always, real Redis where there is one. */
export const targets: Target[] = hasRedis ? [engineTarget, redisTarget] : [engineTarget];

/** Runs one server for the enclosing suite. Its address is known once the tests run. */
export function useServer(target: Target): Omit<TestServer, 'close'> {
  let server: TestServer;
  beforeAll(async () => {
    server = await target.start();
  });
  afterAll(() => server?.close());
  return {
    get url() {
      return server.url;
    },
    get port() {
      return server.port;
    },
  };
}
