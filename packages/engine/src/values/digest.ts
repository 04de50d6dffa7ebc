import type { IHasher } from 'hash-wasm';

let hasher: IHasher | undefined;

async function load(): Promise<void> {
  const { createXXHash3 } = await import('hash-wasm');
  hasher ??= await createXXHash3();
}

/**
 * Must finish before `digest` is called; gives undefined once loaded. It is loaded on demand because that
 * takes longer than starting the engine.
 */
export const loadDigest = (): Promise<void> | undefined => (hasher ? undefined : load());

/** The XXH3 hash as 16 hexadecimal digits. */
export const digest = (text: string): string =>
  (hasher as IHasher).init().update(Buffer.from(text, 'latin1')).digest();
