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

/** Past `COLLECT_AT`, garbage is collected. If more than `FULL_AT` is left, the heap is full. */
const COLLECT_AT = 0.75 * OLD_BYTES;
const FULL_AT = 0.65 * OLD_BYTES;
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

let uncheckedBytes = 0;
let uncheckedResultBytes = 0;
let fullUntil = 0;
let collectGarbage: (() => void) | undefined;

function liveBytes(): number {
  if (!collectGarbage) {
    setFlagsFromString('--expose-gc');
    collectGarbage = runInNewContext('gc') as () => void;
  }
  collectGarbage();
  return getHeapStatistics().used_heap_size;
}

/** Whether about so many more bytes fit. Most calls only count; the heap is looked at once per megabyte. */
export function reserveHeap(bytes: number): boolean {
  uncheckedBytes += bytes;
  if (uncheckedBytes < BYTES_BETWEEN_CHECKS) return true;
  if (fullUntil > 0 && stopwatch() < fullUntil) return false;
  if (getHeapStatistics().used_heap_size + bytes > COLLECT_AT) {
    const live = liveBytes();
    if (live > FULL_AT) fullUntil = stopwatch() + RECHECK_MS;
    if (live + bytes > FULL_AT) return false;
  }
  uncheckedBytes = fullUntil = 0;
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
  uncheckedBytes += microseconds * 1000;
}

/** Something may have been freed, so a full heap is worth another look. */
export function noteRelease(): void {
  fullUntil = 0;
}
