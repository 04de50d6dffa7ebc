import type { Argument } from '../resp/types';

/** From this size on, getting fresh memory costs more than copying into it. */
const LARGE = 64 * 1024;
const MAX_SPARES = 16;

/** Memory of large copies that are done with. The collector may take it at any time. */
const spares: WeakRef<ArrayBufferLike>[] = [];

const isLarge = (arg: Argument): arg is Uint8Array => typeof arg !== 'string' && arg.length >= LARGE;

/** Encoding happens later, so bytes are copied at the call, in case the caller reuses them. */
export function copyBytes(bytes: Uint8Array): Buffer {
  if (!isLarge(bytes)) return Buffer.from(bytes);
  const spare = spares.pop()?.deref();
  const fits =
    spare !== undefined && spare.byteLength >= bytes.length && spare.byteLength <= 2 * bytes.length;
  const copy = fits ? Buffer.from(spare, 0, bytes.length) : Buffer.allocUnsafeSlow(bytes.length);
  copy.set(bytes);
  return copy;
}

export const hasLargeCopy = (args: readonly Argument[]): boolean => args.some(isLarge);

/** Lets later calls reuse the large copies among `args`. Nothing may read them afterwards. */
export function recycleCopies(args: readonly Argument[]): void {
  for (const arg of args) {
    if (isLarge(arg) && arg.byteOffset === 0 && spares.length < MAX_SPARES)
      spares.push(new WeakRef(arg.buffer));
  }
}
