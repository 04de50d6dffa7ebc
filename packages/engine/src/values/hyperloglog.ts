import { ByteString } from './byte-string';

// A HyperLogLog is a string in Redis's format: a header, then six-bit registers, packed or run-length coded.
// The engine reads both forms and writes the packed one.
const INDEX_BITS = 14;
const REGISTERS = 2 ** INDEX_BITS;
const MAX_RANK = 64 - INDEX_BITS + 1;
const HEADER_BYTES = 16;
const PACKED_BYTES = HEADER_BYTES + (REGISTERS * 6) / 8;
const FORM_AT = 4;
/** The top bit of this byte says that the count cached in the header is stale. */
const STALE_AT = 15;

const MULTIPLIER = 0xc6a4a7935bd1e995n;
const SEED = 0xadc83b19n;

const multiply = (value: bigint): bigint => BigInt.asUintN(64, value * MULTIPLIER);
const fold = (value: bigint): bigint => value ^ (value >> 47n);

/** MurmurHash64A. */
function hash(text: string): bigint {
  const whole = text.length - (text.length % 8);
  const bytes = Buffer.alloc(whole + 8);
  bytes.write(text, 'latin1');
  let state = SEED ^ multiply(BigInt(text.length));
  for (let at = 0; at < whole; at += 8)
    state = multiply(state ^ multiply(fold(multiply(bytes.readBigUInt64LE(at)))));
  if (whole < text.length) state = multiply(state ^ bytes.readBigUInt64LE(whole));
  return fold(multiply(fold(state)));
}

function getRegister(packed: ByteString, index: number): number {
  const at = HEADER_BYTES + ((index * 6) >> 3);
  return ((packed.at(at) | (packed.at(at + 1) << 8)) >> ((index * 6) & 7)) & 63;
}

/** Raises a register to `rank`, and tells whether that changed it. */
function raise(packed: ByteString, index: number, rank: number): boolean {
  const current = getRegister(packed, index);
  if (rank <= current) return false;
  const at = HEADER_BYTES + ((index * 6) >> 3);
  const flipped = (rank ^ current) << ((index * 6) & 7);
  packed.setByte(at, packed.at(at) ^ (flipped & 255));
  if (flipped > 255) packed.setByte(at + 1, packed.at(at + 1) ^ (flipped >> 8));
  packed.setByte(STALE_AT, 128);
  return true;
}

export function emptySketch(): ByteString {
  const packed = new ByteString('HYLL');
  packed.extend(PACKED_BYTES);
  return packed;
}

export function isSketch(value: string | ByteString): boolean {
  const header = value.slice(0, FORM_AT + 1);
  return header === 'HYLL\0'
    ? value.length === PACKED_BYTES
    : header === 'HYLL\x01' && value.length >= HEADER_BYTES;
}

/** The sketch in its packed form, which may be the same object. Undefined if its runs do not add up. */
export function unpack(value: string | ByteString): ByteString | undefined {
  const bytes = typeof value === 'string' ? new ByteString(value) : value;
  if (bytes.at(FORM_AT) === 0) return bytes;
  const packed = emptySketch();
  let index = 0;
  for (let at = HEADER_BYTES; at < bytes.length && index <= REGISTERS; at++) {
    const code = bytes.at(at);
    if (code < 64) index += code + 1;
    else if (code < 128) index += (code - 64) * 256 + bytes.at(++at) + 1;
    else for (let run = code & 3; run >= 0; run--) raise(packed, index++, ((code >> 2) & 31) + 1);
  }
  return index === REGISTERS ? packed : undefined;
}

/** Tells whether the sketch changed. */
export function addElement(packed: ByteString, element: string): boolean {
  const bits = hash(element);
  let rank = 1;
  for (let rest = bits >> BigInt(INDEX_BITS); rank < MAX_RANK && (rest & 1n) === 0n; rest >>= 1n) rank++;
  return raise(packed, Number(BigInt.asUintN(INDEX_BITS, bits)), rank);
}

export function merge(target: ByteString, source: ByteString): void {
  for (let index = 0; index < REGISTERS; index++) raise(target, index, getRegister(source, index));
}

/** Adds terms until they no longer change the sum. */
function converge(start: number, term: () => number): number {
  for (let sum = start; ; ) {
    const next = sum + term();
    if (next === sum) return sum;
    sum = next;
  }
}

function sigma(share: number): number {
  let [power, weight] = [share, 0.5];
  return converge(share, () => {
    [power, weight] = [power * power, weight * 2];
    return power * weight;
  });
}

function tau(share: number): number {
  if (share === 0 || share === 1) return 0;
  let [root, weight] = [share, 1];
  const sum = converge(1 - share, () => {
    [root, weight] = [Math.sqrt(root), weight / 2];
    return -((1 - root) ** 2) * weight;
  });
  return sum / 3;
}

/** Ertl's estimator, which Redis also uses. */
export function estimate(packed: ByteString): number {
  const histogram = new Array<number>(64).fill(0);
  for (let index = 0; index < REGISTERS; index++) (histogram[getRegister(packed, index)] as number)++;
  if (histogram[0] === REGISTERS) return 0;
  let sum = REGISTERS * tau(1 - (histogram[MAX_RANK] as number) / REGISTERS);
  for (let rank = MAX_RANK - 1; rank >= 1; rank--) sum = (sum + (histogram[rank] as number)) / 2;
  sum += REGISTERS * sigma((histogram[0] as number) / REGISTERS);
  return Math.min(Math.round(((0.5 / Math.LN2) * REGISTERS * REGISTERS) / sum), Number.MAX_SAFE_INTEGER);
}
