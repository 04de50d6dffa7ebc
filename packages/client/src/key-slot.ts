export const SLOT_COUNT = 16_384;

/** CRC-16/XMODEM of each byte. */
const CRC = Uint16Array.from({ length: 256 }, (_, byte) => {
  let crc = byte << 8;
  for (let bit = 0; bit < 8; bit++) crc = crc & 0x8000 ? (crc << 1) ^ 0x1021 : crc << 1;
  return crc;
});

/** A key with one character for each of its bytes. */
const bytesOf = (key: string | Uint8Array): string => Buffer.from(key).toString('latin1');

/** Undefined if the part that counts has a character above `highest`. */
function hash(text: string, highest: number): number | undefined {
  const start = text.indexOf('{') + 1;
  const end = start === 0 ? 0 : text.indexOf('}', start);
  const hasTag = end > start;
  let crc = 0;
  for (let at = hasTag ? start : 0, stop = hasTag ? end : text.length; at < stop; at++) {
    const byte = text.charCodeAt(at);
    if (byte > highest) return undefined;
    crc = ((crc << 8) & 0xffff) ^ (CRC[(crc >> 8) ^ byte] as number);
  }
  return crc & (SLOT_COUNT - 1);
}

/** A key's cluster slot. Not from cluster-key-slot, which makes an array of each key and takes `a{}{b}` to have a tag. */
export function slotOf(key: string | Uint8Array): number {
  return (typeof key === 'string' ? hash(key, 0x7f) : undefined) ?? (hash(bytesOf(key), 0xff) as number);
}
