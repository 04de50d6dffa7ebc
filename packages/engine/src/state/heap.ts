/** Keeps the data from exhausting Node's heap, which would end the process. All engines of a process share it. */
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { ReplyError } from '../protocol/reply';
import type { CommandSpec } from './command-spec';
import { stopwatch } from './stats';

const MB = 2 ** 20;

/** V8's limit includes its young generation, where nothing can stay. Node 24 made that larger. */
const YOUNG_BYTES = (Number.parseInt(process.versions.node, 10) >= 24 ? 192 : 48) * MB;
const { heap_size_limit: HEAP_BYTES } = getHeapStatistics();
const OLD_BYTES = Math.max(HEAP_BYTES - YOUNG_BYTES, HEAP_BYTES / 4);

/** A reply may use room that data may not, so that a full heap can still be read. */
const RESULTS_UP_TO = 0.9 * OLD_BYTES;
/** V8 ends the process after a few collections in quick succession that each leave more than this. */
const INEFFECTIVE_AT = 0.8 * OLD_BYTES;

const NEW_KEY_BYTES = 600;
const NEW_STREAM_BYTES = 1600;

const BYTES_BETWEEN_CHECKS = MB;
/** How long a full heap is taken to stay full. Other code in the process may free memory meanwhile. */
const RECHECK_MS = 1000;

export const HEAP_FULL: ReplyError = new ReplyError(
  `OOM command not allowed when Node's heap of ${Math.round(OLD_BYTES / MB)} MB is nearly full. Delete data, or raise --max-old-space-size.`,
);

export const RESULT_TOO_LARGE: ReplyError = new ReplyError(
  `OOM the result of this command might not fit in Node's heap of ${Math.round(OLD_BYTES / MB)} MB. Ask for less at a time, or raise --max-old-space-size.`,
);

/** Roughly the most heap per element of a result. */
export const ELEMENT_BYTES = {
  /** For a size that is already in bytes. */
  byte: 1,
  /** An existing value in a plain array. */
  listed: 32,
  /** A new object. */
  built: 320,
  /** A stream entry that goes to a consumer: its reply, its pending entry and its effect for the journal. */
  delivered: 800,
} as const;

/** Node keeps a string of more than about a megabyte outside the heap. */
export const heapBytesOfText = (length: number): number => Math.min(length, MB);

/** Roughly the most that a request adds to the heap: a new key of any type, and an element for each argument. */
export function heapCostOf({ category }: CommandSpec, args: readonly string[]): number {
  let bytes = category === 'stream' ? NEW_STREAM_BYTES : NEW_KEY_BYTES;
  for (const arg of args) bytes += heapBytesOfText(arg.length) + 64;
  return bytes;
}

/** Past `collectAt`, garbage is collected. If more than `fullAt` is left, the heap is full. */
interface Limit {
  readonly collectAt: number;
  readonly fullAt: number;
  uncheckedBytes: number;
  fullUntil: number;
}

const limitAt = (collectShare: number, fullShare: number): Limit => ({
  collectAt: collectShare * OLD_BYTES,
  fullAt: fullShare * OLD_BYTES,
  uncheckedBytes: 0,
  fullUntil: 0,
});

const toBegin = limitAt(0.73, 0.65);
/** For a script that begins with a deletion, and may go on to add data. It leaves room below `toFinish`. */
const toDeleteFirst = limitAt(0.755, 0.75);
/** Above all that the other limits let in, and below `INEFFECTIVE_AT`. */
const toFinish = limitAt(0.78, 0.77);

let uncheckedResultBytes = 0;
let collectGarbage: (() => void) | undefined;

function liveBytes(): number {
  if (!collectGarbage) {
    setFlagsFromString('--expose-gc');
    collectGarbage = runInNewContext('gc') as () => void;
  }
  collectGarbage();
  return getHeapStatistics().used_heap_size;
}

function noteBytes(bytes: number): void {
  toBegin.uncheckedBytes += bytes;
  toDeleteFirst.uncheckedBytes += bytes;
  toFinish.uncheckedBytes += bytes;
}

/**
 * Whether about so many more bytes fit. Most calls only count; the heap is looked at once per megabyte.
 * @param isUnderWay A refusal would leave a transaction or script half applied, so it may use more of the heap.
 */
export function reserveHeap(bytes: number, isUnderWay = false): boolean {
  noteBytes(bytes);
  return fitsUnder(isUnderWay ? toFinish : toBegin, bytes);
}

/** Whether a script may begin with a write that adds no data. Its later writes, or a rollback, need room too. */
export const hasRoomForScript = (): boolean => fitsUnder(toDeleteFirst, 0);

function fitsUnder(limit: Limit, bytes: number): boolean {
  if (limit.uncheckedBytes < BYTES_BETWEEN_CHECKS) return true;
  if (limit.fullUntil > 0 && stopwatch() < limit.fullUntil) return false;
  if (getHeapStatistics().used_heap_size + bytes > limit.collectAt) {
    const live = liveBytes();
    if (live > limit.fullAt) limit.fullUntil = stopwatch() + RECHECK_MS;
    if (live + bytes > limit.fullAt) return false;
  }
  limit.uncheckedBytes = limit.fullUntil = 0;
  return true;
}

/** Whether a command has room to build a result of about so many bytes. */
export function fitsResult(bytes: number): boolean {
  uncheckedResultBytes += bytes;
  if (uncheckedResultBytes < BYTES_BETWEEN_CHECKS) return true;
  uncheckedResultBytes = 0;
  if (getHeapStatistics().used_heap_size + bytes <= RESULTS_UP_TO) return true;
  const live = liveBytes();
  return live < INEFFECTIVE_AT && live + bytes <= RESULTS_UP_TO;
}

/** A small request, such as COPY, can allocate much. So each microsecond of work counts as 1,000 bytes. */
export function noteWork(microseconds: number): void {
  noteBytes(microseconds * 1000);
}

/** Something may have been freed, so a full heap is worth another look. */
export function noteRelease(): void {
  toBegin.fullUntil = toDeleteFirst.fullUntil = toFinish.fullUntil = 0;
}
