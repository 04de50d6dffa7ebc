export { type Consumer, consume } from './consumer/consume';
export type { ConsumerLag } from './consumer/lag';
export type { ConsumedEntry, ConsumerOptions } from './consumer/options';
export { LeaseLostError, type LockLease } from './lock/lease';
export { type AcquireOptions, type LeaseLock, type LockOptions, leaseLock } from './lock/lease-lock';
export * from './sale';
export { StaleVersionError, type Versioned, type VersionedRecord, versionedRecord } from './versioned-record';
