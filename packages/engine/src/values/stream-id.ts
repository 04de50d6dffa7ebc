import { add, type Int64, UINT64_MAX } from './int64';
import { compare } from './ordered-map';

export interface StreamId {
  readonly ms: Int64;
  readonly seq: Int64;
}

export const MIN_ID: StreamId = { ms: 0, seq: 0 };
export const MAX_ID: StreamId = { ms: UINT64_MAX, seq: UINT64_MAX };

export const compareIds = (a: StreamId, b: StreamId): number => compare(a.ms, b.ms) || compare(a.seq, b.seq);
export const formatId = (id: StreamId): string => `${id.ms}-${id.seq}`;
export const isMinId = (id: StreamId): boolean => id.ms === 0 && id.seq === 0;

export function nextId({ ms, seq }: StreamId): StreamId | undefined {
  if (seq !== UINT64_MAX) return { ms, seq: add(seq, 1) };
  return ms === UINT64_MAX ? undefined : { ms: add(ms, 1), seq: 0 };
}

export function previousId({ ms, seq }: StreamId): StreamId | undefined {
  if (seq !== 0) return { ms, seq: add(seq, -1) };
  return ms === 0 ? undefined : { ms: add(ms, -1), seq: UINT64_MAX };
}
