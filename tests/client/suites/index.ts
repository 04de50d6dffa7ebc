import { describe } from 'vitest';
import { type Connect, useClients } from '../../support/clients';
import { atomicSuite } from './atomic';
import { batchSuite } from './batches';
import { blockingSuite } from './blocking';
import { bulkSuite } from './bulk';
import { cacheSuite } from './cache';
import { callSuite } from './calls';
import { groupCommitSuite } from './group-commit';
import { onceSuite } from './once';
import { pubsubSuite } from './pubsub';
import { scriptSuite } from './scripts';
import { turnSuite } from './turns';
import { watchSuite } from './watch';

const SUITES: Record<string, (connect: Connect) => void> = {
  calls: callSuite,
  batches: batchSuite,
  atomic: atomicSuite,
  watch: watchSuite,
  'taking turns': turnSuite,
  once: onceSuite,
  'group commit': groupCommitSuite,
  'blocking commands': blockingSuite,
  'pub/sub': pubsubSuite,
  scripts: scriptSuite,
  bulk: bulkSuite,
  cache: cacheSuite,
};

/** What the public client promises on any topology. Each test has keys of its own, all in one slot. */
export function clientSuites(connect: Connect): void {
  for (const [name, suite] of Object.entries(SUITES)) describe(name, () => suite(useClients(connect)));
}
