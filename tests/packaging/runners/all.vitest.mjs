import { createClient } from '@pipewatch/client';
import * as engine from '@pipewatch/engine';
import { afterEach, test, vi } from 'vitest';
import app from './app.cjs';
import { plain, withSetUp } from './checks.cjs';

const tools = {
  ...engine,
  createClient,
  app,
  fakeTime: () => vi.useFakeTimers(),
  advance: (ms) => vi.advanceTimersByTime(ms),
};

afterEach(() => vi.useRealTimers());

for (const [name, check] of Object.entries({ ...plain, ...withSetUp })) test(name, () => check(tools));
