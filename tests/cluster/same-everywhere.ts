import { afterAll, describe, test } from 'vitest';
import { clientSuites } from '../client/suites';
import { cases } from '../commands/cases';
import { runCase } from '../commands/run-case';
import { patternSuites } from '../patterns/suites';
import { saleSuite } from '../sale/suite';
import type { Connect } from '../support/clients';

/** The suites that a single server passes. */
export function sameAsOneServer(connect: Connect, { isCluster }: { isCluster: boolean }): void {
  describe('commands', () => {
    let shared: ReturnType<Connect> | undefined;
    afterAll(() => shared?.close());
    // Those that act on a whole server would disturb the replicas and the sentinels, or mean nothing on a cluster.
    const harmless = new Set(['keys', 'scan', 'sort', 'move', 'publish', 'fcall', 'fcallRo', 'scriptExists']);
    const runnable = cases.filter(
      ([method, run]) => !run.singleServer || (!isCluster && harmless.has(method)),
    );
    test.for(runnable)('%s', async ([method, run], { skip }) => {
      shared ??= connect();
      await runCase(method, run, { client: shared, connect, skip });
    });
  });
  describe('client', () => clientSuites(connect));
  describe('flash sale', () => saleSuite(connect));
  describe('patterns', () => patternSuites(connect));
}
