import { performance } from 'node:perf_hooks';
import { readBinary } from './binary';
import { adaptBinary, BRIDGE, PAGE_BYTES, TICK_IMPORT } from './internals';

export const MAX_MEMORY_BYTES = 256 * 1024 * 1024;

/** The binary's own 64 KB would overflow, unnoticed, before Lua's limit on nested calls is reached. */
const C_STACK_BYTES = 4 * 1024 * 1024;

/** With the binary's own 64 MB, V8 would make a full garbage collection for each new machine. */
const INITIAL_MEMORY_BYTES = C_STACK_BYTES + 1024 * 1024;

/** Thrown through Lua, where no pcall can catch it. The machine is unusable afterwards. */
export class LimitReached {
  constructor(readonly limit: 'time' | 'memory' | 'heap') {}
}

/** A Lua C function: takes the address of a Lua thread, and gives the number of its results. */
export type CFunction = (thread: number) => number;

interface Exports {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
  __indirect_function_table: {
    get(index: number): (...args: number[]) => number;
    set(index: number, value: unknown): void;
  };
  __wasm_call_ctors(): void;
  emscripten_stack_get_current(): number;
  _emscripten_stack_restore(address: number): void;
  setThrew(threw: number, value: number): void;
  set_compat(flags: number): void;
  set_limits(fuel: number, replyBytes: number, argumentBytes: number): void;
  init(): number;
  eval(result: number, source: number, length: number): void;
  alloc(bytes: number): number;
  free_mem(address: number): void;
}

// Node's type declarations leave WebAssembly out.
declare const WebAssembly: {
  Module: { new (bytes: Uint8Array): object; imports(module: object): { name: string }[] };
  Instance: new (module: object, imports: object) => { exports: unknown };
};

const LONG_JUMP = Symbol('longjmp');
const WITH_OS_CLOCK = 2;

interface Compiled {
  module: object;
  importNames: string[];
}

let compiled: Compiled | undefined;

function compile(): Compiled {
  const binary = readBinary();
  const importNames = WebAssembly.Module.imports(new WebAssembly.Module(binary)).map(({ name }) => name);
  const adapted = adaptBinary(binary, importNames.indexOf(TICK_IMPORT), {
    initial: INITIAL_MEMORY_BYTES,
    max: MAX_MEMORY_BYTES,
  });
  return { module: new WebAssembly.Module(adapted), importNames };
}

/**
 * One instance of lua-redis-wasm's binary. The library's own loader is not used: it is asynchronous, and a
 * stopped machine must be replaced between two commands of one EXEC. No import here leads to a file.
 */
export class Machine {
  heap: Buffer;
  readonly #exports: Exports;
  readonly #result: number;

  /**
   * @param answer Gives the encoded value that the library's `redis.pcall` is to push.
   * @param tick Is called many times a millisecond while Lua runs, and stops it by throwing.
   */
  constructor(answer: (request: string) => string, tick: () => void) {
    compiled ??= compile();
    const { module, importNames } = compiled;
    const provided: Record<string, unknown> = {
      [TICK_IMPORT]: tick,
      host_redis_props: (result: number) => this.heap.fill(0, result, result + 8),
      host_redis_pcall: (result: number, address: number, length: number) => {
        const bytes = answer(this.#read(address, length));
        const copy = this.#write(bytes);
        this.heap.writeUInt32LE(copy, result);
        this.heap.writeUInt32LE(bytes.length, result + 4);
      },
      clock_time_get: (_clock: number, _precision: bigint, result: number) => {
        this.heap.writeBigInt64LE(BigInt(Math.round(performance.now() * 1e6)), result);
        return 0;
      },
      emscripten_resize_heap: (bytes: number) => this.#grow(bytes >>> 0),
      invoke_vii: (index: number, a: number, b: number) => this.#catchLongJump(index, a, b),
      _emscripten_throw_longjmp: () => {
        throw LONG_JUMP;
      },
    };
    const refuse = (name: string) => (): never => {
      throw new Error(`Lua called ${name}`);
    };
    const env = Object.fromEntries(importNames.map((name) => [name, provided[name] ?? refuse(name)]));
    const exports = new WebAssembly.Instance(module, { env, wasi_snapshot_preview1: env }).exports as Exports;
    this.#exports = exports;
    this.heap = Buffer.from(exports.memory.buffer);
    exports.__wasm_call_ctors();
    exports._emscripten_stack_restore((exports.alloc(C_STACK_BYTES) + C_STACK_BYTES) & ~15);
    exports.set_limits(2 ** 32 - 1, 0, 0);
    exports.set_compat(WITH_OS_CLOCK);
    exports.init();
    this.#result = exports.alloc(8);
  }

  /** Runs trusted Lua that returns nothing, and throws if it fails. */
  run(source: string): void {
    const exports = this.#exports;
    const address = this.#write(source);
    exports.eval(this.#result, address, source.length);
    const result = this.#word(this.#result);
    const failure = this.heap[result] === 0 ? '' : this.#read(result + 9, this.#word(this.#result + 4) - 9);
    exports.free_mem(address);
    exports.free_mem(result);
    if (failure) throw new Error(failure);
  }

  #word(address: number): number {
    return this.heap.readUInt32LE(address);
  }

  #read(address: number, length: number): string {
    return this.heap.toString('latin1', address, address + length);
  }

  cFunction(index: number): CFunction {
    return this.#exports.__indirect_function_table.get(index);
  }

  replaceCFunction(index: number, f: CFunction): void {
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(BRIDGE), { m: { f } });
    this.#exports.__indirect_function_table.set(index, (exports as { f: unknown }).f);
  }

  #write(bytes: string): number {
    const address = this.#exports.alloc(bytes.length);
    if (address === 0) throw new LimitReached('memory');
    this.heap.write(bytes, address, 'latin1');
    return address;
  }

  #grow(bytes: number): number {
    if (bytes > MAX_MEMORY_BYTES) throw new LimitReached('memory');
    const { memory } = this.#exports;
    const target = Math.min(Math.max(bytes, 2 * this.heap.length), MAX_MEMORY_BYTES);
    memory.grow(Math.ceil((target - this.heap.length) / PAGE_BYTES));
    this.heap = Buffer.from(memory.buffer);
    return 1;
  }

  /** Emscripten's half of setjmp, on which Lua's protected calls rest. */
  #catchLongJump(index: number, a: number, b: number): void {
    const exports = this.#exports;
    const stack = exports.emscripten_stack_get_current();
    try {
      exports.__indirect_function_table.get(index)(a, b);
    } catch (thrown) {
      if (thrown !== LONG_JUMP) throw thrown;
      exports._emscripten_stack_restore(stack);
      exports.setThrew(1, 0);
    }
  }
}
