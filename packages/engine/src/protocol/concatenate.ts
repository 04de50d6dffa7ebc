import { constants } from 'node:buffer';

const BATCH_ITEMS = 4096;

/**
 * Encodes each item, and joins the latin1 strings. Until V8 flattens a string, every `+` in it takes more heap than a
 * short item does. So a long list goes through Buffers, which are outside the heap.
 */
export function concatenate<T>(header: string, items: readonly T[], encode: (item: T) => string): string {
  let text = header;
  if (items.length <= BATCH_ITEMS) {
    for (const item of items) text += encode(item);
    return text;
  }
  const batches = [Buffer.from(header, 'latin1')];
  let length = header.length;
  for (let start = 0; start < items.length; start += BATCH_ITEMS) {
    text = concatenate('', items.slice(start, start + BATCH_ITEMS), encode);
    length += text.length;
    if (length > constants.MAX_STRING_LENGTH) throw new RangeError('Invalid string length');
    batches.push(Buffer.from(text, 'latin1'));
  }
  return Buffer.concat(batches, length).toString('latin1');
}
