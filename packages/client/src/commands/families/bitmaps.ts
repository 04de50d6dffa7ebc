import type { Argument } from '../../resp/types';
import { read, takes, write } from '../command';
import { listAt } from '../expanders';
import { keysBetween } from '../key-finders';
import { integer, integerOrNull, integers, listOf } from '../readers';
import type { Key, Many, Numeric, Optional } from '../types';
import { keepingKeys, type Save, saveFirstKey, undoneBy, withLargeIntegers } from '../undo';
import { wordOf } from '../words';

type Bit = 0 | 1;
type Range = [start: Numeric, end: Numeric, ...Optional<[unit: 'BYTE' | 'BIT']>];
type Operation = 'AND' | 'OR' | 'XOR' | 'NOT' | 'DIFF' | 'DIFF1' | 'ANDOR' | 'ONE';
/** GET, a signed or unsigned width such as `'u8'`, or an offset: in bits, or in widths after `#`. */
type ReadPart = 'GET' | `${'i' | 'u' | '#'}${number}` | Numeric;
type WritePart = ReadPart | 'SET' | 'INCRBY' | 'OVERFLOW' | 'WRAP' | 'SAT' | 'FAIL';

const operations = listAt(1, { mayBeEmpty: true });

/** The bytes that each SET and INCRBY of a BITFIELD covers; the whole key if a field is oddly written. */
function saveWrittenFields(args: readonly Argument[]): Save[] {
  const saves: Save[] = [];
  for (let at = 1; at < args.length; at++) {
    const word = wordOf(args[at]);
    if (word !== 'SET' && word !== 'INCRBY') continue;
    const field = /^[IU](\d\d?) (#?)(\d{1,12})$/.exec(`${wordOf(args[at + 1])} ${wordOf(args[at + 2])}`);
    if (field === null) return saveFirstKey(args);
    const width = Number(field[1]);
    const start = Number(field[3]) * (field[2] ? width : 1);
    saves.push(['bytes', args[0], `${Math.floor(start / 8)}`, `${Math.ceil(((start % 8) + width) / 8)}`]);
  }
  return saves;
}

export const bitmaps = {
  /** The bit at an offset; 0 beyond the end. */
  getbit: read('GETBIT', takes<[key: Key, offset: Numeric]>(), integer),
  /** Sets or clears a bit, and gives what it was before. */
  setbit: write(
    'SETBIT',
    takes<[key: Key, offset: Numeric, bit: Bit]>(),
    integer,
    undoneBy(([key, offset]) => [['bytes', key, `${Math.floor(Number(wordOf(offset)) / 8) || 0}`, '1']]),
  ),
  /** How many bits are set, in all or in a range. BYTE and BIT need Redis 7.0. */
  bitcount: read('BITCOUNT', takes<[key: Key, ...Optional<Range>]>(), integer),
  /** The offset of the first bit with this value, or -1. BYTE and BIT need Redis 7.0. */
  bitpos: read('BITPOS', takes<[key: Key, bit: Bit, ...Optional<[start: Numeric] | Range>]>(), integer),
  /** Combines bitmaps bit by bit into `destination`, and gives its length in bytes. */
  bitop: write(
    'BITOP',
    takes<[operation: Operation, destination: Key, ...keys: Many<Key>]>(listAt(2)),
    integer,
    undoneBy(([, destination]) => [['key', destination]]),
    { keys: keysBetween(1) },
  ),
  /** Reads and changes integers packed in a string. One result each; null where OVERFLOW FAIL stopped it. */
  bitfield: write(
    'BITFIELD',
    takes<[key: Key, ...operations: Many<WritePart>]>(operations),
    listOf(integerOrNull),
    withLargeIntegers('list', keepingKeys(undoneBy(saveWrittenFields))),
  ),
  /** As `bitfield`, with GET alone. */
  bitfieldRo: read(
    'BITFIELD_RO',
    takes<[key: Key, ...operations: Many<ReadPart>]>(operations),
    integers,
    withLargeIntegers('list'),
  ),
};
