import { concatenate } from '../../protocol/concatenate';
import {
  Aggregate,
  Double,
  Frames,
  type Protocol,
  type Reply,
  ReplyError,
  Status,
  Verbatim,
} from '../../protocol/reply';

/** The value tags of lua-redis-wasm's binary interface. */
const TAG = {
  false: 0,
  integer: 1,
  string: 2,
  array: 3,
  status: 4,
  error: 5,
  boolean: 7,
  double: 8,
  map: 9,
  set: 10,
  verbatim: 12,
};

const scratch = Buffer.alloc(8);

const word = (n: number): string => String.fromCharCode(n & 255, (n >> 8) & 255, (n >> 16) & 255, n >>> 24);
const header = (tag: number, size: number): string => String.fromCharCode(tag) + word(size);
const sized = (tag: number, bytes: string): string => header(tag, bytes.length) + bytes;

const sequence = (tag: number, size: number, items: readonly Reply[], protocol: Protocol): string =>
  concatenate(header(tag, size), items, (item) => encodeForLua(item, protocol));

export const isNull = (reply: Reply): boolean => reply === null || typeof reply === 'symbol';

/** Encodes a reply as a script using `protocol` sees it, except that a null always becomes `false`. */
export function encodeForLua(reply: Reply | boolean, protocol: Protocol): string {
  if (typeof reply === 'string') return sized(TAG.string, reply);
  if (typeof reply === 'number' || typeof reply === 'bigint') {
    scratch.writeBigInt64LE(BigInt.asIntN(64, BigInt(reply)));
    return sized(TAG.integer, scratch.toString('latin1'));
  }
  if (reply === true) return sized(TAG.boolean, '\x01');
  if (!reply || typeof reply === 'symbol') return header(TAG.false, 0);
  if (reply instanceof Status) return sized(TAG.status, reply.text);
  if (reply instanceof ReplyError) return sized(TAG.error, reply.message.replace(/[\r\n]/g, ' '));
  if (reply instanceof Double) {
    if (protocol === 2) return sized(TAG.string, reply.text);
    scratch.writeDoubleLE(Number(reply.text.replace('inf', 'Infinity')));
    return sized(TAG.double, scratch.toString('latin1'));
  }
  if (reply instanceof Verbatim) {
    return protocol === 2 ? sized(TAG.string, reply.text) : sized(TAG.verbatim, `${word(3)}txt${reply.text}`);
  }
  if (reply instanceof Frames) return encodeForLua(reply.items[0] ?? null, protocol);
  if (!(reply instanceof Aggregate)) return sequence(TAG.array, reply.length, reply, protocol);
  const { kind, items } = reply;
  if (protocol === 2 || kind === 'push') return encodeForLua(items, protocol);
  return sequence(TAG[kind], kind === 'map' ? items.length / 2 : items.length, items, protocol);
}
