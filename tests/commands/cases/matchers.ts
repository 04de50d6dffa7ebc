import { expect } from 'vitest';

export const aNumber = expect.any(Number);
export const between = (low: number, high: number): unknown =>
  expect.toSatisfy(
    (value: number) => typeof value === 'number' && value >= low && value <= high,
    `${low} to ${high}`,
  );
export const having = (parts: object): unknown => expect.objectContaining(parts);
export const oneOf = (...choices: unknown[]): unknown => expect.toBeOneOf(choices);

/** These items and no others, in any order. */
export function unordered(...items: unknown[]): unknown {
  const sorted = (list: unknown[]): string =>
    list
      .map((item) => JSON.stringify(item))
      .sort()
      .join();
  return expect.toSatisfy((value: unknown[]) => sorted(value) === sorted(items), JSON.stringify(items));
}

/** What is left of 100 seconds, set a moment ago. */
export const SECONDS_LEFT = between(60, 100);
export const MILLISECONDS_LEFT = between(60_000, 100_000);
/** A Unix time in seconds, in the year 2100. */
export const FAR = 4_102_444_800;
