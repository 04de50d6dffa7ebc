import { types } from 'node:util';
import type { CallSettings } from '../commands/command';
import { badValue, toArgument, withPrefix } from '../commands/prepare';
import type { Value } from '../commands/types';
import { within } from '../deadline';
import { TimeoutError } from '../errors';
import type { Argument } from '../resp/types';
import type { Committable } from './batch-types';
import { GroupCommit, type GroupMember } from './group-commit';
import type { Tx } from './tx';
import type { TransactionContext } from './watch';

/** Gives a key's next value from its present one. null stands for no key, both ways. */
export type Updater<Stored> = (old: Stored | null) => Value | null | Promise<Value | null>;

/** Every other update of the key waits meanwhile, a nested one included. */
const MAX_UPDATER_TIME = 5000;

const tooSlow = (): Error =>
  new TimeoutError(
    `An update() callback took over ${MAX_UPDATER_TIME} ms. Does it await an update of the same key?`,
  );

type Stored = string | Buffer;
type UpdateMember = GroupMember<Updater<Stored>, Stored | null>;

function encode(next: unknown): Argument | null {
  const value = next === null ? null : toArgument(next);
  if (value === undefined)
    throw badValue('What the update() callback returns (or null, to delete the key)', next);
  return value;
}

/** A value as GET would give it back. Bytes are copied, as a callback may change them and then fail. */
function asRead(value: Argument | null, binary: boolean): Stored | null {
  if (value === null) return null;
  if (binary) return Buffer.from(value);
  return typeof value === 'string' ? value : Buffer.from(value).toString();
}

async function applyAll(
  tx: Tx,
  key: Argument,
  binary: boolean,
  members: readonly UpdateMember[],
): Promise<Committable | undefined> {
  let value: Argument | null = await tx.get(key);
  let changed = false;
  let deleted = false;
  for (const member of members) {
    try {
      const next = member.request(asRead(value, binary));
      value = encode(types.isPromise(next) ? await within(MAX_UPDATER_TIME, next, tooSlow) : next);
      changed = true;
      deleted ||= value === null;
      member.accept(asRead(value, binary));
    } catch (error) {
      member.fail(error);
    }
  }
  if (!changed) return undefined;
  const batch = tx.multi();
  // A key that is deleted and made again loses its expiry, as it would with one update at a time.
  if (deleted) batch.del(key);
  if (value !== null) batch.set(key, value, 'KEEPTTL');
  return batch;
}

/** The group commits behind `update`: one for each key that has updates under way. */
export class Updates {
  readonly #context: TransactionContext;
  readonly #groups = new Map<string, GroupCommit<Updater<Stored>, Stored | null>>();

  constructor(context: TransactionContext) {
    this.#context = context;
  }

  submit(name: Argument, updater: Updater<Stored>, settings: CallSettings): Promise<Stored | null> {
    const { binary, keyPrefix } = settings;
    const key = withPrefix(name, keyPrefix);
    const id = `${binary ? 'b' : 't'}${typeof key === 'string' ? `:${key}` : `#${Buffer.from(key).toString('hex')}`}`;
    let group = this.#groups.get(id);
    if (group === undefined) {
      group = new GroupCommit<Updater<Stored>, Stored | null>(
        this.#context,
        { keys: [name], decide: (tx, members) => applyAll(tx, name, binary, members) },
        [key],
        settings,
        () => this.#groups.delete(id),
      );
      this.#groups.set(id, group);
    }
    return group.submit(updater, settings);
  }
}
