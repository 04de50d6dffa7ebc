import { spawnSync } from 'node:child_process';

/** Where real Redis comes from. Tests that kill, freeze or cluster a server need the binary. */
export interface RedisSource {
  image?: string;
  binary?: string;
}

export const HOW_TO_GET_REDIS =
  'Start Docker, put redis-server on PATH, or set PIPEWATCH_REDIS to a server binary or an image.';

const succeeds = (program: string, argument: string): boolean =>
  spawnSync(program, [argument], { stdio: 'ignore', timeout: 10_000 }).status === 0;

export function locateRedis(): RedisSource {
  const choice = process.env.PIPEWATCH_REDIS?.trim();
  if (choice && succeeds(choice, '--version')) return { binary: choice };
  const hasDocker = succeeds('docker', 'info');
  if (choice && !hasDocker) {
    throw new Error(`PIPEWATCH_REDIS is "${choice}": no such program, and no Docker to run it as an image.`);
  }
  return {
    image: hasDocker ? choice || 'redis:8.8' : undefined,
    binary: succeeds('redis-server', '--version') ? 'redis-server' : undefined,
  };
}
