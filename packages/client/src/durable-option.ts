import { UsageError } from './errors';
import { aBoolean, anInteger, checkOptions, milliseconds, type Rules } from './options-check';

/** How safe a commit must be before it is reported as a success. */
export interface Durability {
  /** How many replicas must have it. */
  replicas?: number | undefined;
  /**
   * The commit must be on disk: on the primary, and on the replicas asked for. Needs Redis 7.2 and
   * `appendonly yes`.
   */
  fsync?: boolean | undefined;
  /** Milliseconds to wait for that. Default 5,000. */
  timeout?: number | undefined;
}

const DURABILITY_RULES: Rules<Durability> = {
  replicas: anInteger(0),
  fsync: aBoolean,
  timeout: milliseconds,
};

export function checkDurability(durable: Durability | undefined): void {
  if (durable === undefined) return;
  checkOptions('durable', durable, DURABILITY_RULES);
  if (!durable.replicas && !durable.fsync) {
    throw new UsageError('The durable option asks for nothing: give it replicas, fsync or both.');
  }
}
