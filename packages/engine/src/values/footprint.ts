import { isString, type Value } from './value';

/** Roughly what Redis spends on a key, and on each element of a collection, besides their bytes. */
const KEY_OVERHEAD_BYTES = 32;
const ELEMENT_OVERHEAD_BYTES = 16;

/** The lengths of up to `count` elements. */
function sampleLengths(value: Exclude<Value, { length: number }>, count: number): number[] {
  if (value.type === 'list') return value.slice(0, Math.min(count, value.size)).map((item) => item.length);
  if (value.type === 'stream') {
    return value
      .range(undefined, undefined, count)
      .map(({ fields }) => fields.reduce((total, field) => total + field.length, 0));
  }
  const { rows } = value.scan(0, count);
  return rows.map((row) => row.key.length + ('value' in row ? (row.value as string).length : 0));
}

/** An estimate of the bytes that a key's data takes. Like Redis, it judges a collection by a few elements. */
export function footprint(key: string, value: Value, samples = 5): number {
  const base = KEY_OVERHEAD_BYTES + key.length;
  if (isString(value)) return base + value.length;
  const lengths = sampleLengths(value, samples);
  const mean = lengths.reduce((total, length) => total + length, 0) / (lengths.length || 1);
  return base + Math.round((mean + ELEMENT_OVERHEAD_BYTES) * value.size);
}
