import { serve } from '../harness/child';

export type HostedServer = 'engine' | 'js-redis-server';

// Runs a JavaScript server in a process of its own, and answers with its port and start-up time.
serve<{ server: HostedServer }>(async ({ server }) => {
  if (server === 'engine') {
    const { startEngine } = await import('@pipewatch/engine');
    const start = performance.now();
    return { port: (await startEngine()).port, startMs: performance.now() - start };
  }
  const { createRedisMock } = await import('js-redis-server');
  const start = performance.now();
  return { port: (await createRedisMock()).addresses()[0]?.port, startMs: performance.now() - start };
});
