import { createClient } from '@pipewatch/client';
import { describe } from 'vitest';
import { targets, useServer } from '../support/targets';
import { patternSuites } from './suites';

describe.each(targets)('on $name', (target) => {
  const server = useServer(target);
  patternSuites(() => createClient(server.url));
});
