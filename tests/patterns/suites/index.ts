import { describe } from 'vitest';
import { consumerSuite } from './consumer';
import { consumerRecoverySuite } from './consumer-recovery';
import { lockSuite } from './lock';
import type { Connect } from './support';
import { versionedRecordSuite } from './versioned-record';

export type { Connect };
export { consumerRecoverySuite, consumerSuite, lockSuite, versionedRecordSuite };

/** What the consumer, the record and the lock must do on any kind of deployment. */
export function patternSuites(connect: Connect): void {
  describe('stream consumer', () => consumerSuite(connect));
  describe('stream consumer recovery', () => consumerRecoverySuite(connect));
  describe('versioned record', () => versionedRecordSuite(connect));
  describe('lease lock', () => lockSuite(connect));
}
