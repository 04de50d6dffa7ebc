import type { Client } from '../../client/client';
import type { Atomic } from '../../transactions/atomic-types';
import type { CommitOptions } from '../../transactions/options';
import type { Bounds } from '../../transactions/step/expectation';
import type { Counter, Draft } from './draft';
import { LAYOUT_VERSION, type SaleKeys, V1_INDEXED } from './layout';
import { toMilliseconds } from './snapshot';

/** What a commit has learned of the sale. Nothing, if its reply was lost. */
export interface Receipt {
  now?: number;
  /** The new values of the counters that it changed. */
  counters: [field: string, value: number][];
}

/** Undefined if any value will do. */
function expectationOf({ base, min, max }: Counter): Bounds | null | undefined {
  if (!Number.isFinite(min) && !Number.isFinite(max)) return undefined;
  if (base === null) return null;
  return !Number.isFinite(max) ? { min } : Number.isFinite(min) ? { min, max } : { max };
}

function addGuards(step: Atomic, draft: Draft): void {
  const { keys, guardedFields, guardedValues } = draft;
  // The server checks a list of nulls faster than a mixed one.
  const absent: string[] = [];
  const fields: string[] = [];
  const expected: (string | Bounds)[] = [];
  const guard = (field: string, expectation: string | Bounds | null | undefined): void => {
    if (expectation === null) absent.push(field);
    else if (expectation !== undefined) {
      fields.push(field);
      expected.push(expectation);
    }
  };
  for (let at = 0; at < guardedFields.length; at++) guard(guardedFields[at] as string, guardedValues[at]);
  for (const [field, counter] of draft.counters) guard(field, expectationOf(counter));
  step.time().expect({ min: draft.now, max: draft.latest });
  step.hmget(keys.ledger, fields).expect(expected);
  if (absent.length > 0) step.hmget(keys.ledger, absent).expect(absent.map(() => null));
}

/** These come last and expect nothing, so the server keeps no undo log for them. */
function addRecords(step: Atomic, draft: Draft): void {
  const { keys, header } = draft;
  for (const entry of draft.orderEntries) step.xadd(keys.orders, '*', ...entry);
  for (const entry of draft.eventEntries) step.xadd(keys.events, '*', ...entry);
  // From this commit on, a process that knows only layout 1 refuses the sale.
  const writes = header.needsUpgrade ? ['version', LAYOUT_VERSION, V1_INDEXED, '0'] : [];
  for (const [field, value] of draft.writes) writes.push(field, value);
  if (writes.length > 0) step.hset(keys.ledger, writes);
  if (header.needsUpgrade) step.hdel(keys.ledger, 'confirmed', 'revision');
  const held: (string | number)[] = [];
  const ended: string[] = [];
  for (const [orderKey, expiresAt] of draft.holds) {
    if (expiresAt === null) ended.push(orderKey);
    else held.push(expiresAt, orderKey);
  }
  if (held.length > 0) step.zadd(keys.holds, held);
  if (ended.length > 0) step.zrem(keys.holds, ended);
  if (draft.indexMembers.length === 0) return;
  step.zadd(
    keys.byUser,
    draft.indexMembers.flatMap((member) => [0, member]),
  );
}

/** A full server lets a script write on if its first write is of a kind that frees memory. */
export function passMaxmemory(step: Atomic, keys: SaleKeys): void {
  step.hdel(keys.ledger, 'none').expect(0);
}

/**
 * Applies a draft if its conditions hold, and gives undefined if they do not. Without `options`, it only checks
 * them. The step is sent before this returns, so drafts reach the server in the order of the calls.
 */
export async function commitDraft(
  redis: Client,
  draft: Draft,
  options: CommitOptions | undefined,
  passesMaxmemory: boolean,
): Promise<Receipt | undefined> {
  const step = redis.atomic();
  addGuards(step, draft);
  if (passesMaxmemory && options !== undefined) passMaxmemory(step, draft.keys);
  const firstCounter = step.length;
  const changed = [...draft.counters].filter(([, { delta }]) => delta !== 0);
  for (const [field, { delta }] of changed) step.hincrby(draft.keys.ledger, field, delta);
  if (options !== undefined) addRecords(step, draft);
  const result = await step.tryExec(options ?? {});
  if (!result.ok) return undefined;
  if (result.replies === 'already-committed') return { counters: [] };
  const replies: unknown[] = result.replies;
  return {
    now: toMilliseconds(replies[0] as { seconds: number; microseconds: number }),
    counters: changed.map(([field], at) => [field, replies[firstCounter + at] as number]),
  };
}
