/** The bytes of Redis's listpack for a stream node. They decide where a node ends, and so what `~` trims. */
import { trailerBytes } from './dump/packed';
import { type Int64, parseInt64, subtract } from './int64';
import type { StreamId } from './stream-id';

/** The listpack's header and end, and the node's two counters and terminator. */
const EMPTY_NODE_BYTES = 7 + 3 * 2;
const FLAGS_BYTES = 2;
const INTEGER_BITS = [13, 16, 24, 32];

function integerBytes(value: Int64): number {
  if (value >= 0 && value < 128) return 2;
  const step = INTEGER_BITS.findIndex((bits) => value >= -(2 ** (bits - 1)) && value < 2 ** (bits - 1));
  return step < 0 ? 10 : 3 + step;
}

function textBytes(text: string): number {
  const value = parseInt64(text);
  if (value !== undefined) return integerBytes(value);
  const size = text.length + (text.length < 64 ? 1 : text.length < 4096 ? 2 : 5);
  return size + trailerBytes(size);
}

function sumOfEverySecond(fields: readonly string[], first: number): number {
  let bytes = 0;
  for (let i = first; i < fields.length; i += 2) bytes += textBytes(fields[i] as string);
  return bytes;
}

const namesBytes = (fields: readonly string[]): number =>
  integerBytes(fields.length / 2) + sumOfEverySecond(fields, 0);

/** A node starts with the field names of its first entry. */
export const newNodeBytes = (fields: readonly string[]): number => EMPTY_NODE_BYTES + namesBytes(fields);

/** An entry repeats its field names only if they differ from those of the node's first entry. */
export function entryBytes(
  node: { firstId: StreamId; firstFields: readonly string[] },
  id: StreamId,
  fields: readonly string[],
): number {
  const { firstId, firstFields } = node;
  const hasSameNames =
    fields.length === firstFields.length && fields.every((name, i) => i % 2 === 1 || name === firstFields[i]);
  const elementCount = hasSameNames ? fields.length / 2 + 3 : fields.length + 4;
  return (
    FLAGS_BYTES +
    integerBytes(subtract(id.ms, firstId.ms)) +
    integerBytes(subtract(id.seq, firstId.seq)) +
    (hasSameNames ? 0 : namesBytes(fields)) +
    sumOfEverySecond(fields, 1) +
    integerBytes(elementCount)
  );
}
