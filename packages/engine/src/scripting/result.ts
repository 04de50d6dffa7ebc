import {
  cited,
  Double,
  formatDouble,
  map,
  type Protocol,
  type Reply,
  ReplyError,
  Status,
  set,
} from '../protocol/reply';
import { ELEMENT_BYTES, fitsResult } from '../state/heap';
import type { LuaValue } from './lua/internals';
import { LimitReached, MAX_MEMORY_BYTES } from './lua/machine';

/** Roughly what holding a piece of a reply costs besides its bytes. */
const PIECE_OVERHEAD_BYTES = 32;

/** A RESP3 type that only scripts can produce, already encoded. */
class Resp3Frame extends Status {
  constructor(override readonly frame: string) {
    super('');
  }
}

const oneLine = (text: string): string => text.replace(/[\r\n]/g, ' ');

export const showNumber = (value: number): string => (Number.isNaN(value) ? 'nan' : formatDouble(value));

/** As C's cast does on x86-64, where whatever does not fit becomes the lowest integer. */
function toInteger(value: number): number | bigint {
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return Math.trunc(value) || 0;
  return Math.abs(value) < 2 ** 63 ? BigInt(value) : -(2n ** 63n);
}

/** Builds a script's reply from the pieces that the runtime emits, each aggregate after its items. */
export class Result {
  readonly #pieces: Reply[] = [];
  #bytes = 0;

  constructor(readonly clientProtocol: Protocol) {}

  get reply(): Reply {
    return this.#pieces[0] ?? null;
  }

  add([kind, value = null, format]: LuaValue[], scriptProtocol: Protocol): void {
    // A small table can give a huge reply, by holding itself or the same string many times.
    this.#bytes += PIECE_OVERHEAD_BYTES + (typeof value === 'string' ? value.length : 0);
    if (this.#bytes > MAX_MEMORY_BYTES) throw new LimitReached('memory');
    if (!fitsResult(ELEMENT_BYTES.listed + (typeof value === 'string' ? value.length : 0)))
      throw new LimitReached('heap');
    const piece = kind === 'plain' ? this.#plain(value, scriptProtocol) : this.#tagged(kind, value, format);
    this.#pieces.push(piece);
  }

  #plain(value: LuaValue, scriptProtocol: Protocol): Reply {
    if (typeof value === 'string') return value;
    if (typeof value === 'number') return toInteger(value);
    if (typeof value !== 'boolean') return null;
    if (scriptProtocol === 2) return value ? 1 : null;
    return this.clientProtocol === 2 ? Number(value) : new Resp3Frame(value ? '#t\r\n' : '#f\r\n');
  }

  #tagged(kind: LuaValue | undefined, value: LuaValue, format: LuaValue | undefined): Reply {
    if (typeof value === 'number') {
      if (kind === 'double') return new Double(showNumber(value));
      const items = this.#pieces.splice(this.#pieces.length - value);
      if (kind === 'array') return items;
      return kind === 'map' ? map(items) : set(items);
    }
    const text = value as string;
    if (kind === 'error') return new ReplyError(cited(text).replace(/[\r\n]+$/, ''));
    if (kind === 'status') return new Status(oneLine(cited(text)));
    if (kind === 'big number')
      return this.clientProtocol === 2 ? oneLine(text) : new Resp3Frame(`(${oneLine(text)}\r\n`);
    if (this.clientProtocol === 2) return text;
    const extension = cited(format as string)
      .padEnd(3)
      .slice(0, 3);
    return new Resp3Frame(`=${text.length + 4}\r\n${extension}:${text}\r\n`);
  }
}
