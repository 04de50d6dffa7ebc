import type { Client } from '../client/client';
import type { Format, Value } from '../commands/public-types';
import { ConflictError, UsageError } from '../errors';
import { refuseSurplus } from '../options-check';
import type { Atomic } from '../transactions/atomic-types';
import { checkClient } from './check-client';
import { assertFormat } from './stored-format';

const FORMAT = 'pipewatch-record/1';

/** A record at one moment. Both parts are null when there is none. */
export type Versioned<V = string> = { value: V; version: string } | { value: null; version: null };

/** The record has changed since the version that a write was based on. Nothing was written. */
export class StaleVersionError<V = string> extends ConflictError {
  override name = 'StaleVersionError';
  /** What the record holds now. */
  readonly current: Versioned<V>;

  constructor(key: string, current: Versioned<V>) {
    const state = current.version === null ? 'does not exist' : 'has another version';
    super(`The record "${key}" ${state} now. Read it again, and redo the edit on what it holds.`, 1);
    this.current = current;
  }
}

/** A value for edits that span requests, which `watch` cannot hold a connection for. */
export interface VersionedRecord<V = string> {
  read(): Promise<Versioned<V>>;
  /** Stores `value` if the record still has `version` (null: if there is none), and gives the new version. */
  write(value: Value, version: string | null): Promise<string>;
  /** Deletes the record if it still has `version`. */
  delete(version: string): Promise<void>;
}

/** The versioned record stored at `key`. A write with a stale version rejects with `StaleVersionError`. */
export function versionedRecord<F extends Format>(
  client: Client<F>,
  key: string,
  ...surplus: []
): VersionedRecord<F['text']> {
  refuseSurplus('versionedRecord(client, key)', surplus);
  checkClient(client, "versionedRecord(redis, 'profile:7')");
  if (typeof key !== 'string') throw new UsageError('versionedRecord() takes a client and a key.');
  // A replica's version could be stale before the edit begins.
  const redis = (client as Client).with({ cache: false, readFrom: 'primary' });

  async function read(): Promise<Versioned> {
    const hash = await redis.hgetall(key);
    assertFormat(key, hash, FORMAT);
    const { value, version } = hash;
    return value === undefined ? { value: null, version: null } : { value, version: String(version) };
  }

  /** Applies `change` if the record has `version`. */
  async function commit(version: string | null, change: (batch: Atomic) => unknown): Promise<void> {
    const batch = redis.atomic();
    if (version === null) batch.hlen(key).expect(0);
    else batch.hmget(key, 'format', 'version').expect([FORMAT, version]);
    change(batch);
    const { ok } = await batch.tryExec({ once: true });
    if (!ok) throw new StaleVersionError(key, await read());
  }

  return {
    async read(...surplus: []) {
      refuseSurplus('read()', surplus);
      return await read();
    },
    async write(value, version, ...surplus: []) {
      refuseSurplus('write(value, version)', surplus);
      if (typeof version !== 'string' && version !== null) {
        throw new UsageError('Give the version string that read() gave, or null to create the record.');
      }
      // A counter would start again after a delete, and so let an old version through.
      const next = crypto.randomUUID();
      await commit(version, (batch) => batch.hset(key, { format: FORMAT, version: next, value }));
      return next;
    },
    async delete(version, ...surplus: []) {
      refuseSurplus('delete(version)', surplus);
      if (typeof version !== 'string') throw new UsageError('Give the version string that read() gave.');
      await commit(version, (batch) => batch.del(key));
    },
  };
}
