import type { Decoder } from '../resp/decoder';

const MIN_DIRECT_READ = 32 * 1024;
const LONG_STRING = 1024;

// Decoding is synchronous and copies what it keeps, so all connections read into the same memory.
/** For long strings, which are quick to decode, so that most of their cost is the number of socket reads. */
const wide = Buffer.allocUnsafeSlow(512 * 1024);
/** For short strings, which are slow to decode: a large read would delay the callers of its first replies. */
const narrow = wide.subarray(0, 64 * 1024);

export function nextReadBuffer(decoder: Decoder): Buffer {
  return decoder.gap(MIN_DIRECT_READ) ?? (decoder.lastStringSize >= LONG_STRING ? wide : narrow);
}

/** `buffer` is what `nextReadBuffer` gave. */
export function decodeRead(decoder: Decoder, buffer: Uint8Array, size: number): void {
  if (buffer === narrow || buffer === wide) decoder.feed(wide, size);
  else decoder.filledGap(size);
}
