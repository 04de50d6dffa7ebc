/**
 * What the commit script can be told to do. Before `length`, an instruction's operand is the number of
 * arguments that it takes. From `length` on, it checks the last reply, and the operand is the position of an
 * item in that reply, or 0 for the whole of it. The operand of `length` itself is the expected length.
 */
const INSTRUCTIONS = [
  'run',
  'runCounter',
  'defer',
  'publish',
  'save',
  'saveString',
  'saveIncrement',
  'repeat',
  'requireType',
  'requireFreeIds',
  'requireSafeIntegers',
  'countAhead',
  'checkOnce',
  'fence',
  'requireNoEviction',
  'length',
  'allNull',
  'milliseconds',
  'isNull',
  'notNull',
  'equals',
  'differs',
  'min',
  'max',
  'otherNumber',
] as const;

/** How a run of the script ended. */
const ENDINGS = ['committed', 'unmet', 'failed', 'alreadyCommitted', 'fenced', 'evicting', 'partly'] as const;

function numbered<Name extends string>(names: readonly Name[]): Record<Name, number> {
  return Object.fromEntries(names.map((name, index) => [name, index])) as Record<Name, number>;
}

export const OP = numbered(INSTRUCTIONS);
export const ENDING = numbered(ENDINGS);

/** Three ASCII characters: the instruction, then its operand in base 128. */
export function encode(op: number, operand: number): string {
  return String.fromCharCode(op, operand >> 7, operand & 127);
}
