import { createHash } from 'node:crypto';

/** Numbers in [0, 1) that depend on nothing but `seed`. */
export function seededRandom(seed: number | string): () => number {
  let block = Buffer.alloc(0);
  let blocks = 0;
  let at = 0;
  return () => {
    if (at === block.length) {
      block = createHash('sha512').update(`${seed}:${blocks++}`).digest();
      at = 0;
    }
    at += 4;
    return block.readUInt32BE(at - 4) / 2 ** 32;
  };
}
