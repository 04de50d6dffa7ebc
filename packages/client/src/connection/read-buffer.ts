import type { Decoder } from '../resp/decoder';

const MIN_DIRECT_READ = 32 * 1024;
const LONG_STRING = 1024;

// Decoding is synchronous and copies what it keeps, so all connections read into the same memory.
/** Long strings are quick to decode, so the reads are what they cost. */
const wide = Buffer.allocUnsafeSlow(512 * 1024);
/** Short ones are slow, and the callers of the first replies should not wait for too many more. */
const narrow = wide.subarray(0, 64 * 1024);

export function nextReadBuffer(decoder: Decoder): Buffer {
  return decoder.gap(MIN_DIRECT_READ) ?? (decoder.lastStringSize >= LONG_STRING ? wide : narrow);
}

/** `buffer` is what `nextReadBuffer` gave. */
export function decodeRead(decoder: Decoder, buffer: Uint8Array, size: number): void {
  if (buffer === narrow || buffer === wide) decoder.feed(wide, size);
  else decoder.filledGap(size);
}
