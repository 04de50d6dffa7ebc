import type { Call } from '../../commands/command';
import { keyPositions } from '../../commands/key-positions';
import { UsageError } from '../../errors';
import { slotOf } from '../../key-slot';
import type { Argument } from '../../resp/types';

/** The calls name no key. */
export const ANY_SLOT = -1;
/** The keys are in more than one slot. */
export const MANY_SLOTS = -2;

function mergeSlots(first: number, second: number): number {
  return first === ANY_SLOT || first === second ? second : second === ANY_SLOT ? first : MANY_SLOTS;
}

export function slotOfKeys(keys: readonly Argument[]): number {
  let slot = ANY_SLOT;
  for (const key of keys) slot = mergeSlots(slot, slotOf(key));
  return slot;
}

export function slotOfCall({ command, args }: Call): number {
  const positions = keyPositions(command, args);
  // A command that nothing describes most often starts with its key. If it does not, MOVED puts the guess right.
  if (positions === undefined) return args.length > 0 ? slotOf(args[0] as Argument) : ANY_SLOT;
  if (positions.length === 1) return slotOf(args[positions[0] as number] as Argument);
  let slot = ANY_SLOT;
  for (const at of positions) slot = mergeSlots(slot, slotOf(args[at] as Argument));
  return slot;
}

export function slotOfCalls(calls: readonly Call[]): number {
  let slot = ANY_SLOT;
  for (const call of calls) slot = mergeSlots(slot, slotOfCall(call));
  return slot;
}

export function crossSlot(what: string): UsageError {
  return new UsageError(
    `${what} names keys in different cluster slots, and splitting it would break its atomicity. ` +
      'Give the keys one hash tag, as in {user:1}:cart and {user:1}:orders.',
  );
}

const tags = new Map<number, string>();
let nextCandidate = 0;

/** The least number that hashes to `slot`, in braces. It is part of stored key names, so it must never change. */
export function tagForSlot(slot: number): string {
  for (; !tags.has(slot); nextCandidate++) {
    const candidateSlot = slotOf(`${nextCandidate}`);
    if (!tags.has(candidateSlot)) tags.set(candidateSlot, `{${nextCandidate}}`);
  }
  return tags.get(slot) as string;
}

/** Enough to reach every slot many times over. */
const MAX_TAG = 2 ** 20;

/**
 * The tag and colon that put a key in `slot` when they stand between `head` and `tail`. They are part of
 * stored key names, so the rule must never change.
 */
export function tagBetween(head: string, tail: string, slot: number): string {
  const usual = `${tagForSlot(slot)}:`;
  if (!head.includes('{') || slotOf(head + usual + tail) === slot) return usual;
  // A stray brace in `head` changes which part of the name is hashed.
  for (let number = 0; number < MAX_TAG; number++) {
    if (slotOf(`${head}{${number}}:${tail}`) === slot) return `{${number}}:`;
  }
  throw crossSlot('The transaction');
}
