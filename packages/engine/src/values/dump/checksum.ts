/** Redis's CRC-64 (Jones), reflected, in two halves since JavaScript's bit operators take 32 bits. */
const POLYNOMIAL_HIGH = 0x95ac9329;
const POLYNOMIAL_LOW = 0xac4bc9b5;

const HIGH = new Int32Array(256);
const LOW = new Int32Array(256);
for (let byte = 0; byte < 256; byte++) {
  let high = 0;
  let low = byte;
  for (let bit = 0; bit < 8; bit++) {
    const mask = -(low & 1);
    low = ((low >>> 1) | (high << 31)) ^ (POLYNOMIAL_LOW & mask);
    high = (high >>> 1) ^ (POLYNOMIAL_HIGH & mask);
  }
  HIGH[byte] = high;
  LOW[byte] = low;
}

/** The eight bytes that end a payload. */
export function checksum(bytes: string): string {
  let high = 0;
  let low = 0;
  for (let i = 0; i < bytes.length; i++) {
    const index = (low ^ bytes.charCodeAt(i)) & 255;
    low = ((low >>> 8) | (high << 24)) ^ (LOW[index] as number);
    high = (high >>> 8) ^ (HIGH[index] as number);
  }
  const result = Buffer.alloc(8);
  result.writeInt32LE(high, result.writeInt32LE(low));
  return result.toString('latin1');
}
