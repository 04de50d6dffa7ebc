import { after, test } from 'node:test';
import { createClient } from '@pipewatch/client';
import * as engine from '@pipewatch/engine';
import app from './app.cjs';
import { plain, withSetUp } from './checks.cjs';

after(() => app.redis.disconnect());

for (const [name, check] of Object.entries({ ...plain, ...withSetUp })) {
  test(name, ({ mock: { timers } }) =>
    check({
      ...engine,
      createClient,
      app,
      fakeTime: () => timers.enable({ now: Date.now() }),
      advance: (ms) => timers.tick(ms),
    }),
  );
}
