/**
 * An exact integer: a number while it is safe, a bigint beyond. Each value has one form, so `===`
 * and `<` work across the two, and everyday values never pay for bigint arithmetic.
 */
export type Int64 = number | bigint;

export const INT64_MAX = 2n ** 63n - 1n;
export const INT64_MIN = -(2n ** 63n);
export const UINT64_MAX = 2n ** 64n - 1n;

export function narrow(value: bigint): Int64 {
  const small = Number(value);
  return Number.isSafeInteger(small) ? small : value;
}

export function add(a: Int64, b: Int64): Int64 {
  if (typeof a === 'number' && typeof b === 'number' && Number.isSafeInteger(a + b)) return a + b;
  return narrow(BigInt(a) + BigInt(b));
}

export const subtract = (a: Int64, b: Int64): Int64 => add(a, -b);

export const fitsInt64 = (value: Int64): boolean =>
  typeof value === 'number' || (value >= INT64_MIN && value <= INT64_MAX);

/** Accepts only the canonical form, as Redis does: no blanks, plus sign or leading zeros. */
export function parseInt64(text: string): Int64 | undefined {
  const { length } = text;
  const start = text.charCodeAt(0) === 45 ? 1 : 0;
  if (length === start || length > 20) return undefined;
  if (text.charCodeAt(start) === 48) return length === 1 ? 0 : undefined;
  let value = 0;
  for (let i = start; i < length; i++) {
    const digit = text.charCodeAt(i) - 48;
    if (digit < 0 || digit > 9) return undefined;
    value = value * 10 + digit;
  }
  if (length < 16) return start ? -value : value;
  const exact = narrow(BigInt(text));
  return fitsInt64(exact) ? exact : undefined;
}

/** Stream ids and cursors also take the looser forms of C's strtoull. */
export function parseUint64(text: string): Int64 | undefined {
  const strict = parseInt64(text);
  if (strict !== undefined) return strict < 0 ? undefined : strict;
  const match = text.length < 128 && /^[ \t-\r]*([+-]?)(\d+)$/.exec(text);
  if (!match) return undefined;
  const value = BigInt(match[2] as string);
  if (value > UINT64_MAX) return undefined;
  return narrow(match[1] === '-' ? BigInt.asUintN(64, -value) : value);
}
