/**
 * Everything that depends on the inside of lua-redis-wasm's binary. No other file knows an opcode or an offset.
 *
 * The binary is Redis's own Lua 5.1, with cjson, cmsgpack, struct, bit and read-only tables, but it exports none of
 * Lua's C API. Two things make up for that:
 *
 * - `adaptBinary` makes every loop call the host now and then, and makes the memory growable. The binary's own
 *   instruction budget can be caught with pcall, and does not see into library calls such as `string.find`.
 * - `LuaHeap` reads and writes Lua's structures in place of the C API. The binary's own bridge rounds numbers to
 *   14 digits and cannot add a function. A bridge written in Lua would lose the line of `return redis.call(...)`.
 *
 * To take another version of the binary:
 *
 * 1. Compare the offsets below with lobject.h and lstate.h of the Lua that it was built from, on wasm32.
 * 2. Check that it still imports `TICK_IMPORT`, and has no instructions that `skipInstruction` does not know.
 * 3. Set `BINARY_SHA256`, and run tests/engine/scripting*.test.ts and bullmq.test.ts.
 */

/** The binary that this file was checked against. A test fails on any other. */
export const BINARY_SHA256 = 'c95b450f963b03479fe34da98bfecff67f277708dff89893ce2e40f898a0b42a';

export const PAGE_BYTES = 65_536;

/** The import that the loops call. The library uses it only for a function that the runtime replaces. */
export const TICK_IMPORT = 'host_redis_setresp';
const ITERATIONS_PER_TICK = 2048;

/** `(module (func (export "f") (import "m" "f") (param i32) (result i32)))`: tables take only wasm functions. */
export const BRIDGE = Buffer.from('0061736d0100000001060160017f017f020701016d0166000007050101660000', 'hex');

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

export function adaptBinary(
  binary: Uint8Array,
  tickIndex: number,
  memoryBytes: { initial: number; max: number },
): Buffer {
  const file = new Reader(binary);
  file.at = 8;
  const parts = [binary.subarray(0, file.at)];
  let counter = 0;
  while (!file.done) {
    const id = file.byte();
    const section = file.sized();
    parts.push(Buffer.of(id));
    if (id === SECTION.memory) {
      parts.push(sized([1, 1], leb(memoryBytes.initial / PAGE_BYTES), leb(memoryBytes.max / PAGE_BYTES)));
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

/** Byte offsets in lua_State, TValue, TString, Table and CClosure. */
const THREAD = { top: 8, base: 12 };
const VALUE = { size: 16, type: 8 };
const STRING = { length: 12, bytes: 16 };
const TABLE = { readonly: 8, array: 20 };
const CLOSURE = { function: 16 };
const TYPE = { nil: 0, boolean: 1, number: 3, string: 4 };

/** A table, function or thread, which the host knows only by its address. */
export interface LuaObject {
  readonly address: number;
}
export type LuaValue = string | number | boolean | null | LuaObject;

/** Lua's structures, by address. A `thread` is one that is running a C function; a `slot` holds one value. */
export class LuaHeap {
  /** Its buffer is replaced when it grows. */
  readonly #memory: { readonly heap: Buffer };

  constructor(memory: { readonly heap: Buffer }) {
    this.#memory = memory;
  }

  /** The closure that is being called. */
  callee(thread: number): number {
    return this.#word(this.firstSlot(thread) - VALUE.size);
  }

  firstSlot(thread: number): number {
    return this.#word(thread + THREAD.base);
  }

  argumentsOf(thread: number): LuaValue[] {
    const top = this.#word(thread + THREAD.top);
    const args: LuaValue[] = [];
    for (let slot = this.firstSlot(thread); slot < top; slot += VALUE.size) args.push(this.#valueAt(slot));
    return args;
  }

  dropArguments(thread: number): void {
    this.#setWord(thread + THREAD.top, this.firstSlot(thread));
  }

  /** @param push Pushes the new value. It gets an empty frame above the arguments, and may move the whole stack. */
  replaceFirstArgument(thread: number, push: () => void): void {
    const top = this.#word(thread + THREAD.top);
    const size = top - this.firstSlot(thread);
    this.#setWord(thread + THREAD.base, top);
    push();
    const pushed = this.firstSlot(thread);
    this.#memory.heap.copyWithin(pushed - size, pushed, pushed + VALUE.size);
    this.#setWord(thread + THREAD.base, pushed - size);
    this.#setWord(thread + THREAD.top, pushed);
  }

  /** The index of a C closure's function in the binary's function table. */
  functionOf(closure: number): number {
    return this.#word(closure + CLOSURE.function);
  }

  setFunction(closure: number, index: number): void {
    this.#setWord(closure + CLOSURE.function, index);
  }

  setReadOnly(table: number, isReadOnly: boolean): void {
    this.#setWord(table + TABLE.readonly, Number(isReadOnly));
  }

  setNil(slot: number): void {
    this.#setWord(slot + VALUE.type, TYPE.nil);
  }

  /** Where the table in `slot` keeps an item of its array part, counted from 0. */
  itemSlot(slot: number, index: number): number {
    return this.#word(this.#word(slot) + TABLE.array) + index * VALUE.size;
  }

  #valueAt(slot: number): LuaValue {
    const { heap } = this.#memory;
    const word = this.#word(slot);
    switch (this.#word(slot + VALUE.type)) {
      case TYPE.string: {
        const start = word + STRING.bytes;
        return heap.toString('latin1', start, start + this.#word(word + STRING.length));
      }
      case TYPE.number:
        return heap.readDoubleLE(slot);
      case TYPE.boolean:
        return word !== 0;
      case TYPE.nil:
        return null;
      default:
        return { address: word };
    }
  }

  #word(address: number): number {
    return this.#memory.heap.readUInt32LE(address);
  }

  #setWord(address: number, value: number): void {
    this.#memory.heap.writeUInt32LE(value, address);
  }
}
