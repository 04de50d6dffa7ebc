import type { Call } from '../commands/command';
import {
  ask,
  askTogether,
  ownCall,
  ownQuery,
  ownWrite,
  type Sender,
  tell,
} from '../connection/internal-commands';
import { BatchError } from '../errors';
import type { Argument } from '../resp/types';
import type { Router } from '../routing/router';
import type { CommitOptions } from './options';

const GET = ownQuery('GET');
const SET = ownWrite('SET');
const PEXPIRE = ownWrite('PEXPIRE');
const DEL = ownWrite('DEL');

const DEFAULT_TTL = 24 * 60 * 60 * 1000;
/** A private marker is deleted when its call ends; this covers a process that dies first. */
const PRIVATE_TTL = 10 * 60 * 1000;
const COMMITTED = '1';

/**
 * The key behind `once`. It is watched by each attempt and written by the commit: "1" means committed, and
 * an empty string or no key means not.
 */
export class Marker {
  readonly key: string;
  /** No other call knows it, so it need not be read before the first attempt. */
  readonly isPrivate: boolean;
  readonly #ttl: string;

  constructor(
    { once, onceTtl }: CommitOptions,
    keyPrefix: string,
    router: Router,
    keys: readonly Argument[],
  ) {
    this.isPrivate = once === true;
    const id = typeof once === 'string' ? once : crypto.randomUUID();
    this.key = router.keyBeside(keys, `${keyPrefix}pipewatch:once:`, id);
    this.#ttl = `${this.isPrivate ? PRIVATE_TTL : (onceTtl ?? DEFAULT_TTL)}`;
  }

  /** The command to add to the transaction. */
  get write(): Call {
    return ownCall(SET, [this.key, COMMITTED, 'PX', this.#ttl]);
  }

  async isSet(lease: Sender): Promise<boolean> {
    return (await ask(lease, GET, [this.key])) === COMMITTED;
  }

  /**
   * Learns whether a lost EXEC committed. Reading would not do, as that EXEC may still be on its way.
   * Touching the key trips the old connection's WATCH, so the answer is final.
   */
  async settle(router: Sender): Promise<boolean> {
    const { key } = this;
    const replies = await askTogether(router, [
      ownCall(SET, [key, '', 'NX']),
      ownCall(PEXPIRE, [key, this.#ttl]),
      ownCall(GET, [key]),
    ]);
    return replies[2] === COMMITTED;
  }

  /** Every command failed as it ran, but the marker was set, and would turn a repeat away. Gives the error to report. */
  async withdrawAfter(failure: BatchError, router: Sender): Promise<BatchError> {
    if (this.isPrivate || failure.applied !== 'no') return failure;
    try {
      await ask(router, DEL, [this.key]);
      return failure;
    } catch {
      const message = `${failure.message} Its once id may be used up, as the key ${this.key} could not be deleted.`;
      return new BatchError(message, 'partly', failure.results, failure.cause as Error);
    }
  }

  remove(router: Sender): void {
    tell(router, DEL, [this.key]);
  }
}
