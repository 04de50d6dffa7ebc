export {};
export { type Consumer, consume } from './consumer/consume';
export type { ConsumerLag } from './consumer/lag';
export type { ConsumedEntry, ConsumerOptions } from './consumer/options';
export * from './sale';
