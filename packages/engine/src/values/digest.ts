import { createXXHash3, type IHasher } from 'hash-wasm';

let hasher: IHasher | undefined;

/** WebAssembly loads asynchronously and handlers are synchronous, so this comes before any `digest`. */
export async function loadDigest(): Promise<void> {
  hasher ??= await createXXHash3();
}

/** The XXH3 hash as 16 hexadecimal digits. */
export const digest = (text: string): string =>
  (hasher as IHasher).init().update(Buffer.from(text, 'latin1')).digest();
