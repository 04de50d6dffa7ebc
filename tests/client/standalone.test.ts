import { createClient } from '@pipewatch/client';
import { describe } from 'vitest';
import { targets, useServer } from '../support/targets';
import { clientSuites } from './suites';

describe.each(targets)('the client on $name', (target) => {
  const server = useServer(target);
  clientSuites((options) => createClient(server.url, options));
});
