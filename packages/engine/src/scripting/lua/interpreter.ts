import { type Protocol, type Reply, ReplyError } from '../../protocol/reply';
import { encodeForLua, isNull } from './encode';
import { type CFunction, Machine } from './machine';
import { ENTRY, RUNTIME } from './runtime';
import { ARGUMENT_CORRECTIONS } from './wide-integers';

/** A table, function or thread, which the host knows only by its address. */
export interface LuaObject {
  readonly address: number;
}
export type LuaValue = string | number | boolean | null | LuaObject;

/** The functions that Lua can call, by name. A thrown `ReplyError` becomes a Lua error; undefined, no result. */
export interface Host {
  /** Decides how results look to Lua. */
  readonly protocol: Protocol;
  /** Stops Lua, past any pcall, by throwing. */
  checkTime(): void;
  invoke(name: string, args: LuaValue[]): Reply | boolean | undefined;
}

/**
 * Where Lua 5.1's structures keep their fields on wasm32. The library's own bridge rounds numbers to 14 digits
 * and has no way to add a function; one written in Lua would lose the line of `return redis.call(...)`.
 */
const THREAD = { top: 8, base: 12 };
const VALUE = { size: 16, type: 8 };
const STRING = { length: 12, bytes: 16 };
const TABLE = { readonly: 8, array: 20 };
const CLOSURE = { function: 16 };
const TYPE = { nil: 0, boolean: 1, number: 3, string: 4 };

/** A Lua state with the runtime in it. After `run` has thrown, it must not be used again. */
export class Interpreter {
  /** The size of Lua's heap after the last run. */
  usedBytes = 0;
  readonly #machine: Machine;
  /** The names of the host's functions, by the address of their closures. */
  readonly #names = new Map<number, string>();
  /** What each of those closures called before. */
  readonly #originals = new Map<string, CFunction>();
  #host: Host | undefined;
  #answer = '';
  #pushAnswer!: CFunction;
  #raise!: CFunction;
  #dispatchIndex = 0;

  constructor() {
    this.#machine = new Machine(
      (request) => (this.#names.size > 0 ? this.#answer : this.#connect(request)),
      () => this.#host?.checkTime(),
    );
    // Under a name of its own, so that its lines are not taken for a script's.
    this.#machine.run(`assert(loadstring([==[${RUNTIME}]==], '=runtime'))()`);
  }

  /** Runs the runtime's entry point, which asks the host what to do. */
  run(host: Host): void {
    this.#host = host;
    this.#machine.run(`${ENTRY}()`);
    this.#host = undefined;
    this.#answer = '';
  }

  /** The runtime's first call names three C functions. The last is given up, to become the way to the host. */
  #connect(request: string): string {
    const machine = this.#machine;
    const [pcall, error, spare] = (request.match(/0x[\da-f]+/g) ?? []).map(Number) as [
      number,
      number,
      number,
    ];
    this.#pushAnswer = machine.cFunction(machine.word(pcall + CLOSURE.function));
    this.#raise = machine.cFunction(machine.word(error + CLOSURE.function));
    this.#dispatchIndex = machine.word(spare + CLOSURE.function);
    machine.replaceCFunction(this.#dispatchIndex, (thread) => this.#dispatch(thread));
    this.#names.set(spare, 'bind');
    return encodeForLua(null, 2);
  }

  #dispatch(thread: number): number {
    const machine = this.#machine;
    const base = machine.word(thread + THREAD.base);
    const top = machine.word(thread + THREAD.top);
    const name = this.#names.get(machine.word(base - VALUE.size)) as string;
    const args: LuaValue[] = [];
    for (let slot = base; slot < top; slot += VALUE.size) args.push(this.#valueAt(slot));
    if (name === 'measured') {
      this.usedBytes = args[0] as number;
      return 0;
    }
    if (name === 'bind' || name === 'lock') {
      this.#alter(name, (args[0] as LuaObject).address, args[1]);
      return 0;
    }

    const correct = ARGUMENT_CORRECTIONS[name];
    if (correct) {
      const [first] = args;
      const corrected = typeof first === 'string' && correct(first, args);
      if (corrected && corrected !== first) this.#replaceFirstArgument(thread, corrected);
      return (this.#originals.get(name) as CFunction)(thread);
    }

    const host = this.#host as Host;
    let result: Reply | boolean | undefined;
    let failed = false;
    try {
      result = host.invoke(name, args);
    } catch (thrown) {
      if (!(thrown instanceof ReplyError)) throw thrown;
      result = thrown;
      failed = true;
    }
    if (result === undefined) return 0;
    this.#answer = encodeForLua(result, host.protocol);
    machine.heap.writeUInt32LE(base, thread + THREAD.top);
    this.#pushAnswer(thread);
    if (host.protocol === 3 && typeof result !== 'boolean')
      this.#restoreNils(result, machine.word(thread + THREAD.base));
    return failed ? this.#raise(thread) : 1;
  }

  #replaceFirstArgument(thread: number, text: string): void {
    const machine = this.#machine;
    const top = machine.word(thread + THREAD.top);
    const size = top - machine.word(thread + THREAD.base);
    // The text is pushed in an empty frame above the arguments. Pushing can move the whole stack.
    this.#answer = encodeForLua(text, 2);
    machine.heap.writeUInt32LE(top, thread + THREAD.base);
    this.#pushAnswer(thread);
    const pushed = machine.word(thread + THREAD.base);
    machine.heap.copyWithin(pushed - size, pushed, pushed + VALUE.size);
    machine.heap.writeUInt32LE(pushed - size, thread + THREAD.base);
    machine.heap.writeUInt32LE(pushed, thread + THREAD.top);
  }

  /** `bind` makes a C closure call the host under a name; `lock` sets whether a table is read-only. */
  #alter(action: 'bind' | 'lock', address: number, setting: LuaValue | undefined): void {
    const machine = this.#machine;
    const { heap } = machine;
    if (action === 'lock') {
      heap.writeUInt32LE(Number(setting), address + TABLE.readonly);
    } else {
      this.#originals.set(setting as string, machine.cFunction(machine.word(address + CLOSURE.function)));
      heap.writeUInt32LE(this.#dispatchIndex, address + CLOSURE.function);
      this.#names.set(address, setting as string);
    }
  }

  #valueAt(slot: number): LuaValue {
    const machine = this.#machine;
    const word = machine.word(slot);
    switch (machine.word(slot + VALUE.type)) {
      case TYPE.string:
        return machine.read(word + STRING.bytes, machine.word(word + STRING.length));
      case TYPE.number:
        return machine.heap.readDoubleLE(slot);
      case TYPE.boolean:
        return word !== 0;
      case TYPE.nil:
        return null;
      default:
        return { address: word };
    }
  }

  /** RESP3's null is nil to a script, which the library's encoding cannot say. */
  #restoreNils(reply: Reply, slot: number): void {
    const machine = this.#machine;
    if (isNull(reply)) machine.heap.writeUInt32LE(TYPE.nil, slot + VALUE.type);
    if (!Array.isArray(reply)) return;
    const items = machine.word(machine.word(slot) + TABLE.array);
    for (const [i, item] of reply.entries()) this.#restoreNils(item, items + i * VALUE.size);
  }
}
