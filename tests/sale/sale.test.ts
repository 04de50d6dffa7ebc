import { createClient } from '@pipewatch/client';
import { describe } from 'vitest';
import { targets, useServer } from '../support/targets';
import { saleSuite } from './suite';

describe.each(targets)('a flash sale on $name', (target) => {
  const server = useServer(target);
  saleSuite(() => createClient(server.url));
});
