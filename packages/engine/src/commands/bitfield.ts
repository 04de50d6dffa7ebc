import type { Command, Session } from '../execution/session';
import { type Reply, SYNTAX_ERROR } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { fail, Options, toInt64 } from './arguments';
import { type Bytes, bytesAt, getBit, setBit, toBitOffset } from './bitmaps';
import { command, KEY } from './define';
import { editString } from './strings';

interface Operation {
  verb: string;
  signed: boolean;
  width: number;
  offset: number;
  operand: bigint;
  overflow: string;
}

const ARGUMENT_COUNTS = new Map([
  ['overflow', 1],
  ['get', 2],
  ['set', 3],
  ['incrby', 3],
]);

function parseOperations(session: Session, args: Args): Operation[] {
  const operations: Operation[] = [];
  let overflow = 'wrap';
  for (const options = new Options(args, 2); options.remaining > 0; ) {
    const verb = options.word();
    if (options.remaining < (ARGUMENT_COUNTS.get(verb) ?? Infinity)) throw SYNTAX_ERROR;
    if (verb === 'overflow') {
      overflow = options.word();
      if (!['wrap', 'sat', 'fail'].includes(overflow)) fail('Invalid OVERFLOW type specified');
      continue;
    }
    const type = options.value();
    const signed = type.startsWith('i');
    const width = Number(type.slice(1));
    if (!/^[iu][1-9]\d?$/.test(type) || width > (signed ? 64 : 63)) {
      fail('Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but i64 is.');
    }
    const offset = toBitOffset(session, options.value(), width);
    const operand = verb === 'get' ? 0n : BigInt(toInt64(options.value()));
    operations.push({ verb, signed, width, offset, operand, overflow });
  }
  return operations;
}

const wrap = ({ signed, width }: Operation, value: bigint): bigint =>
  signed ? BigInt.asIntN(width, value) : BigInt.asUintN(width, value);

function readField(bytes: Bytes | undefined, operation: Operation): bigint {
  let value = 0n;
  for (let i = 0; i < operation.width; i++)
    value = (value << 1n) | BigInt(getBit(bytes, operation.offset + i));
  return wrap(operation, value);
}

/** What a write stores, unless it overflows under OVERFLOW FAIL. */
function nextValue(operation: Operation, current: bigint): bigint | undefined {
  const { verb, signed, width, operand, overflow } = operation;
  // Redis reads the operand of an unsigned SET as unsigned, so a negative one overflows upwards.
  const exact = verb === 'incrby' ? current + operand : signed ? operand : BigInt.asUintN(64, operand);
  const wrapped = wrap(operation, exact);
  if (wrapped === exact || overflow === 'wrap') return wrapped;
  if (overflow === 'fail') return undefined;
  const max = (1n << BigInt(signed ? width - 1 : width)) - 1n;
  if (exact > max) return max;
  return signed ? -max - 1n : 0n;
}

function run(session: Session, args: Args, readOnly: boolean): Reply {
  const operations = parseOperations(session, args);
  const writes = operations.filter(({ verb }) => verb !== 'get');
  if (writes.length === 0) {
    const bytes = bytesAt(session, args[1]);
    return operations.map((operation) => readField(bytes, operation));
  }
  if (readOnly) fail('BITFIELD_RO only supports the GET subcommand');
  const value = editString(session, args[1]);
  const bits = writes.reduce((most, { offset, width }) => Math.max(most, offset + width), 0);
  const hasGrown = value.extend(Math.ceil(bits / 8));
  let isChanged = false;
  const replies = operations.map((operation) => {
    const { verb, offset, width } = operation;
    const current = readField(value, operation);
    if (verb === 'get') return current;
    const next = nextValue(operation, current);
    if (next === undefined) return null;
    for (let i = 0; i < width; i++) setBit(value, offset + i, Number((next >> BigInt(width - 1 - i)) & 1n));
    isChanged ||= hasGrown || next !== current;
    return verb === 'set' ? current : next;
  });
  if (isChanged) session.db.changed(args[1], 'string', 'setbit');
  else if (hasGrown) session.db.amended(args[1]);
  return replies;
}

export const bitfieldCommands: Command[] = [
  command('bitfield', -2, 'write denyoom', KEY, (session, args) => run(session, args, false)),
  command('bitfield_ro', -2, 'readonly fast', KEY, (session, args) => run(session, args, true)),
];
