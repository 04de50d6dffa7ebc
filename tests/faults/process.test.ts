import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { test } from '../support/fault-fixtures';
import { hasRedis } from '../support/targets';

test.runIf(hasRedis)(
  'a process survives missing and throwing listeners, and exits unaided after close',
  async ({ server }) => {
    const script = fileURLToPath(new URL('exit-scenarios.ts', import.meta.url));
    const { stdout, stderr } = await promisify(execFile)(
      process.execPath,
      ['--import', 'tsx', script, server.url],
      {
        cwd: fileURLToPath(new URL('../..', import.meta.url)),
        env: { ...process.env, FORCE_COLOR: '0' },
        timeout: 50_000,
      },
    );
    expect(stdout.trim().split('\n')).toEqual([
      'reconnected PONG PONG',
      'closed while blocked and subscribed rejected true',
      'closed while reconnecting rejected rejected',
    ]);
    expect(stderr).toMatch(/thrown on disconnect[\s\S]*rejected on reconnecting/);
  },
);
