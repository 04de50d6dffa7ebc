/**
 * Two changes to lua-redis-wasm's binary. Its own instruction budget can be caught with pcall and does not
 * see inside library calls, so every loop is made to call out now and then. Its fixed memory is made growable.
 */

export const PAGE_BYTES = 65_536;

/** The import that the loops call. The library uses it only for a function that the runtime replaces. */
export const TICK_IMPORT = 'host_redis_setresp';
const ITERATIONS_PER_TICK = 2048;

const SECTION = { memory: 5, global: 6, code: 10 };
const LOOP = 0x03;

/** LEB128, padded so that it reads the same as a signed and as an unsigned number. */
const leb = (value: number): number[] =>
  value < 0x40 ? [value] : [(value & 0x7f) | 0x80, ...leb(value >>> 7)];

function sized(...parts: (Uint8Array | number[])[]): Buffer {
  const body = Buffer.concat(parts.map((part) => (Array.isArray(part) ? Buffer.from(part) : part)));
  return Buffer.concat([Buffer.from(leb(body.length)), body]);
}

class Reader {
  at = 0;

  constructor(readonly bytes: Uint8Array) {}

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  byte(): number {
    return this.bytes[this.at++] as number;
  }

  number(): number {
    const byte = this.byte();
    return byte < 0x80 ? byte : byte - 0x80 + 0x80 * this.number();
  }

  skipNumbers(count: number): void {
    for (let i = 0; i < count; i++) this.number();
  }

  sized(): Reader {
    const length = this.number();
    this.at += length;
    return new Reader(this.bytes.subarray(this.at - length, this.at));
  }

  rest(from = this.at): Uint8Array {
    return this.bytes.subarray(from);
  }
}

const ONE_OPERAND = new Set([
  0x02,
  LOOP,
  0x04,
  0x0c,
  0x0d,
  0x10,
  0x20,
  0x21,
  0x22,
  0x23,
  0x24,
  0x3f,
  0x40,
  0x41,
  0x42,
]);

/** Steps over one instruction of WebAssembly 1.0, or a memory.copy or memory.fill, and gives its opcode. */
function skipInstruction(code: Reader): number {
  const opcode = code.byte();
  if (ONE_OPERAND.has(opcode)) code.number();
  else if (opcode === 0x11 || (opcode >= 0x28 && opcode <= 0x3e)) code.skipNumbers(2);
  else if (opcode === 0x0e) code.skipNumbers(code.number() + 1);
  else if (opcode === 0x43) code.at += 4;
  else if (opcode === 0x44) code.at += 8;
  else if (opcode === 0xfc) code.skipNumbers({ 10: 2, 11: 1 }[code.number()] ?? 0);
  return opcode;
}

function countdown(counter: number, tick: number): Buffer {
  const get = [0x23, ...leb(counter)];
  const set = [0x24, ...leb(counter)];
  const constant = (value: number): number[] => [0x41, ...leb(value)];
  const decrement = [get, constant(1), 0x6b, set];
  const refillAndTick = [constant(ITERATIONS_PER_TICK), set, constant(0), 0x10, leb(tick)];
  const ifZero = [get, 0x45, 0x04, 0x40];
  return Buffer.from([...decrement, ...ifZero, ...refillAndTick, 0x0b].flat());
}

function startLoopsWith(prologue: Buffer, body: Reader): Buffer {
  const parts: Uint8Array[] = [];
  let copied = 0;
  body.skipNumbers(2 * body.number());
  while (!body.done) {
    if (skipInstruction(body) !== LOOP) continue;
    parts.push(body.bytes.subarray(copied, body.at), prologue);
    copied = body.at;
  }
  return sized(...parts, body.rest(copied));
}

export function adaptBinary(binary: Uint8Array, tickIndex: number, maxMemoryBytes: number): Buffer {
  const file = new Reader(binary);
  file.at = 8;
  const parts = [binary.subarray(0, file.at)];
  let counter = 0;
  while (!file.done) {
    const id = file.byte();
    const section = file.sized();
    parts.push(Buffer.of(id));
    if (id === SECTION.memory) {
      section.skipNumbers(2);
      parts.push(sized([1, 1], leb(section.number()), leb(maxMemoryBytes / PAGE_BYTES)));
    } else if (id === SECTION.global) {
      counter = section.number();
      const mutableOne = [0x7f, 1, 0x41, 1, 0x0b];
      parts.push(sized(leb(counter + 1), section.rest(), mutableOne));
    } else if (id === SECTION.code) {
      const prologue = countdown(counter, tickIndex);
      const bodies = Array.from({ length: section.number() }, () =>
        startLoopsWith(prologue, section.sized()),
      );
      parts.push(sized(leb(bodies.length), ...bodies));
    } else {
      parts.push(sized(section.bytes));
    }
  }
  return Buffer.concat(parts);
}
