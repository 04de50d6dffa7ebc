import { AsyncResource } from 'node:async_hooks';
import type { CallSettings } from '../../commands/command';
import { keyId } from '../../commands/key-positions';
import { badValue, toArgument, withPrefix } from '../../commands/prepare';
import type { Value } from '../../commands/types';
import { within } from '../../deadline';
import { TimeoutError } from '../../errors';
import type { Argument } from '../../resp/types';
import { now } from '../../timers';
import type { Committable } from '../batch-types';
import type { TransactionContext } from '../context';
import type { UpdateOptions } from '../options';
import { DEFAULT_DEADLINE } from '../watch/job';
import type { Tx } from '../watch/tx';
import { GROUP_TIME, GroupCommit } from './group-commit';
import type { Member } from './member';

/** Gives a key's next value from its present one. null stands for no key, both ways. */
export type Updater<Stored> = (old: Stored | null) => Value | null | Promise<Value | null>;

type Stored = string | Buffer;

/** One call of `update`. As an AsyncResource it runs the callback in its caller's context. */
class Update extends AsyncResource {
  constructor(
    readonly updater: Updater<Stored>,
    readonly ttl: number | undefined,
  ) {
    super('pipewatch:update');
  }
}

type UpdateMember = Member<Update, Stored | null>;

/** A value as GET would give it back. Bytes are copied, as a callback may change them and then fail. */
function asRead(value: Argument | null, binary: boolean): Stored | null {
  if (value === null) return null;
  if (binary) return Buffer.from(value);
  return typeof value === 'string' ? value : Buffer.from(value).toString();
}

async function applyAll(
  tx: Tx,
  members: readonly UpdateMember[],
  { key, binary, deadline }: { key: Argument; binary: boolean; deadline: number },
): Promise<Committable | undefined> {
  let value: Argument | null = await tx.get(key);
  let changed = false;
  let deleted = false;
  let ttl: number | undefined;
  let lateness: Error | undefined;
  const late = (): Error => {
    lateness = new TimeoutError(
      `An update() callback took over ${deadline} ms (deadline). Does it await an update of the same key?`,
    );
    return lateness;
  };
  const stopAt = now() + GROUP_TIME;
  for (const member of members) {
    if (member !== members[0] && now() > stopAt) member.postpone();
    if (member.verdict === 'postponed' || member.isSettled) continue;
    const update = member.request;
    try {
      let next: unknown = update.runInAsyncScope(update.updater, undefined, asRead(value, binary));
      if (typeof (next as PromiseLike<unknown> | undefined)?.then === 'function') {
        next = await within(deadline, member.untilSettled(next as PromiseLike<unknown>), late);
        if (member.isSettled) continue;
      }
      const stored = next === null ? null : toArgument(next);
      if (stored === undefined) {
        // A bad value may come of a stale read, so it waits for the commit.
        member.refuse(badValue('What the update() callback returns (or null, to delete the key)', next));
        continue;
      }
      value = stored;
      changed = true;
      deleted ||= value === null;
      ttl = value === null ? undefined : (update.ttl ?? ttl);
      member.accept(asRead(value, binary));
    } catch (error) {
      // Another run of a hung callback would not help.
      if (lateness !== undefined && error === lateness) member.reject(error);
      else member.fail(error);
    }
  }
  if (!changed) return undefined;
  const batch = tx.multi();
  // A key that is deleted and made again loses its expiry, as it would with one update at a time.
  if (deleted) batch.del(key);
  if (value === null) return batch;
  return ttl === undefined ? batch.set(key, value, 'KEEPTTL') : batch.set(key, value, 'PX', ttl);
}

/** The group commits behind `update`: one for each key and set of options that has updates under way. */
export class Updates {
  readonly #context: TransactionContext;
  readonly #groups = new Map<string, GroupCommit<Update, Stored | null>>();

  constructor(context: TransactionContext) {
    this.#context = context;
  }

  submit(
    key: Argument,
    updater: Updater<Stored>,
    given: UpdateOptions | undefined,
    settings: CallSettings,
  ): Promise<Stored | null> {
    const { binary, keyPrefix } = settings;
    const fullKey = withPrefix(key, keyPrefix);
    const options = given && { ...given, ttl: undefined };
    const id = `${binary ? 'b' : 't'}${options === undefined ? '{}' : JSON.stringify(options)}${keyId(fullKey)}`;
    let group = this.#groups.get(id);
    if (group === undefined) {
      const target = { key, binary, deadline: options?.deadline ?? DEFAULT_DEADLINE };
      group = new GroupCommit<Update, Stored | null>(
        this.#context,
        {
          options,
          decide: (tx, members) => applyAll(tx, members, target),
          limitsItself: true,
          onIdle: () => this.#groups.delete(id),
        },
        [fullKey],
        settings,
      );
      this.#groups.set(id, group);
    }
    return group.submit(new Update(updater, given?.ttl), settings);
  }
}
