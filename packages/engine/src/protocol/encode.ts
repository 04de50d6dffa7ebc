import { concatenate } from './concatenate';
import { Aggregate, Double, Frames, type Protocol, type Reply, ReplyError, Status, Verbatim } from './reply';

const BULK_HEADERS = Array.from({ length: 256 }, (_, length) => `$${length}\r\n`);

const bulk = (text: string): string => `${BULK_HEADERS[text.length] ?? `$${text.length}\r\n`}${text}\r\n`;

const sequence = (header: string, items: readonly Reply[], protocol: Protocol): string =>
  concatenate(header, items, (item) => encode(item, protocol));

/** The reply's bytes, as a latin1 string. */
export function encode(reply: Reply, protocol: Protocol): string {
  if (typeof reply === 'string') return bulk(reply);
  if (typeof reply === 'number' || typeof reply === 'bigint') return `:${reply}\r\n`;
  if (reply instanceof Status) return reply.frame;
  if (reply === null) return protocol === 3 ? '_\r\n' : '$-1\r\n';
  if (typeof reply === 'symbol') return protocol === 3 ? '_\r\n' : '*-1\r\n';
  if (reply instanceof Double) return protocol === 3 ? `,${reply.text}\r\n` : bulk(reply.text);
  if (reply instanceof Aggregate) {
    const { kind, items } = reply;
    if (protocol === 2) return encode(items, protocol);
    if (kind === 'map') return sequence(`%${items.length / 2}\r\n`, items, protocol);
    return sequence(`${kind === 'set' ? '~' : '>'}${items.length}\r\n`, items, protocol);
  }
  // Errors quote the client's own text, whose line ends would otherwise start a second reply.
  if (reply instanceof ReplyError) return `-${reply.message.replace(/[\r\n]/g, ' ')}\r\n`;
  if (reply instanceof Frames) return sequence('', reply.items, reply.protocol ?? protocol);
  if (reply instanceof Verbatim) {
    return protocol === 3 ? `=${reply.text.length + 4}\r\ntxt:${reply.text}\r\n` : bulk(reply.text);
  }
  return sequence(`*${reply.length}\r\n`, reply, protocol);
}
