import type { Client } from '../client/client';
import type { Format, Value } from '../commands/public-types';
import { ConflictError, UsageError } from '../errors';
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
): VersionedRecord<F['text']> {
  if (typeof key !== 'string') throw new UsageError('versionedRecord() takes a client and a key.');
  const redis = client as Client;

  function parse(hash: Record<string, string>): Versioned {
    assertFormat(key, hash, FORMAT);
    const { value, version } = hash;
    return value === undefined ? { value: null, version: null } : { value, version: String(version) };
  }

  async function replace(version: unknown, next: { value: Value; version: string } | null): Promise<void> {
    if (typeof version !== 'string' && (version !== null || next === null)) {
      const create = next === null ? '' : ', or null to create the record';
      throw new UsageError(`Give the version string that read() gave${create}.`);
    }
    await redis.watch(
      key,
      async (tx) => {
        const current = parse(await tx.hgetall(key));
        if (current.version !== version) throw new StaleVersionError(key, current);
        return next === null ? tx.multi().del(key) : tx.multi().hset(key, { format: FORMAT, ...next });
      },
      { once: true },
    );
  }

  return {
    async read() {
      // A transaction goes to the primary. A replica's version could be stale before the edit begins.
      const [hash] = await redis.multi().hgetall(key).exec();
      return parse(hash);
    },
    async write(value, version) {
      // A counter would start again after a delete, and so let an old version through.
      const next = { version: crypto.randomUUID(), value };
      await replace(version, next);
      return next.version;
    },
    delete: (version) => replace(version, null),
  };
}
