import { type Protocol, type Reply, ReplyError } from '../../protocol/reply';
import { encodeForLua, isNull } from './encode';
import { LuaHeap, type LuaObject, type LuaValue } from './internals';
import { type CFunction, Machine } from './machine';
import { ENTRY, runtimeFor } from './runtime';
import { ARGUMENT_CORRECTIONS } from './wide-integers';

/** The functions that Lua can call, by name. A thrown `ReplyError` becomes a Lua error; undefined, no result. */
export interface Host {
  /** Decides how results look to Lua. */
  readonly protocol: Protocol;
  /** Stops Lua, past any pcall, by throwing. */
  checkTime(): void;
  invoke(name: string, args: LuaValue[]): Reply | boolean | undefined;
}

/** A Lua state with the runtime in it. After `run` has thrown, it must not be used again. */
export class Interpreter {
  /** The size of Lua's heap after the last run. */
  usedBytes = 0;
  readonly #machine: Machine;
  readonly #heap: LuaHeap;
  /** The names of the host's functions, by the address of their closures. */
  readonly #names = new Map<number, string>();
  /** The C function that each of those closures had before it was bound, by name. */
  readonly #originals = new Map<string, CFunction>();
  #host: Host | undefined;
  #answer = '';
  #pushAnswer!: CFunction;
  #raise!: CFunction;
  #dispatchIndex = 0;

  constructor(redisVersion: string) {
    this.#machine = new Machine(
      (request) => (this.#names.size > 0 ? this.#answer : this.#connect(request)),
      () => this.#host?.checkTime(),
    );
    this.#heap = new LuaHeap(this.#machine);
    // Under a name of its own, so that its lines are not taken for a script's.
    this.#machine.run(`assert(loadstring([==[${runtimeFor(redisVersion)}]==], '=runtime'))()`);
  }

  /** Runs the runtime's entry point, which asks the host what to do. */
  run(host: Host): void {
    this.#host = host;
    this.#machine.run(`${ENTRY}()`);
    this.#host = undefined;
    this.#answer = '';
  }

  /**
   * The runtime's first call gives the addresses of `redis.pcall`, `error` and `redis.log`. The C function of
   * `redis.log` is then replaced by `#dispatch`, which is how Lua calls the host.
   */
  #connect(request: string): string {
    const machine = this.#machine;
    const [pcall, error, spare] = (request.match(/0x[\da-f]+/g) ?? []).map(Number) as [
      number,
      number,
      number,
    ];
    this.#pushAnswer = machine.cFunction(this.#heap.functionOf(pcall));
    this.#raise = machine.cFunction(this.#heap.functionOf(error));
    this.#dispatchIndex = this.#heap.functionOf(spare);
    machine.replaceCFunction(this.#dispatchIndex, (thread) => this.#dispatch(thread));
    this.#names.set(spare, 'bind');
    return encodeForLua(null, 2);
  }

  #dispatch(thread: number): number {
    const heap = this.#heap;
    const name = this.#names.get(heap.callee(thread)) as string;
    const args = heap.argumentsOf(thread);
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
      if (corrected && corrected !== first) {
        this.#answer = encodeForLua(corrected, 2);
        heap.replaceFirstArgument(thread, () => this.#pushAnswer(thread));
      }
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
    heap.dropArguments(thread);
    this.#pushAnswer(thread);
    if (host.protocol === 3 && typeof result !== 'boolean') this.#restoreNils(result, heap.firstSlot(thread));
    return failed ? this.#raise(thread) : 1;
  }

  /** `bind` makes a C closure call the host under a name; `lock` sets whether a table is read-only. */
  #alter(action: 'bind' | 'lock', address: number, setting: LuaValue | undefined): void {
    if (action === 'lock') {
      this.#heap.setReadOnly(address, setting === true);
    } else {
      this.#originals.set(setting as string, this.#machine.cFunction(this.#heap.functionOf(address)));
      this.#heap.setFunction(address, this.#dispatchIndex);
      this.#names.set(address, setting as string);
    }
  }

  /** RESP3's null is nil to a script, which the library's encoding cannot say. */
  #restoreNils(reply: Reply, slot: number): void {
    if (isNull(reply)) this.#heap.setNil(slot);
    if (!Array.isArray(reply)) return;
    for (const [i, item] of reply.entries()) this.#restoreNils(item, this.#heap.itemSlot(slot, i));
  }
}
