import type { BinaryLike, BinaryToTextEncoding } from 'node:crypto';

let hash: typeof import('node:crypto').hash | undefined;

/** Node's `hash`, loaded on first use: most programs would pay for node:crypto at start-up for nothing. */
export function digest(algorithm: string, data: BinaryLike, encoding: BinaryToTextEncoding = 'hex'): string {
  hash ??= process.getBuiltinModule('node:crypto').hash;
  return hash(algorithm, data, encoding);
}
