/**
 * C's `long` has 32 bits in WebAssembly and 64 in Redis. Left alone, `string.format('%d', now)` would give
 * 2147483647. These are the corrections for every library function that depends on it.
 */
import type { LuaValue } from './internals';

function formatInteger(
  value: number,
  flags: string,
  width: string,
  precision: string | undefined,
  kind: string,
): string {
  const signed = kind === 'd' || kind === 'i';
  const fits = Math.abs(value) < 2 ** (signed ? 63 : 64);
  const bits = fits ? BigInt(Math.trunc(value)) : -(2n ** 63n);
  const magnitude = signed ? (bits < 0 ? -bits : bits) : BigInt.asUintN(64, bits);
  const digits = magnitude.toString({ o: 8, x: 16, X: 16 }[kind] ?? 10).padStart(Number(precision ?? 0), '0');
  const sign = bits < 0 ? '-' : ([...'+ '].find((flag) => flags.includes(flag)) ?? '');
  const radix = flags.includes('#') ? ({ o: '0', x: '0x', X: '0x' }[kind] ?? '') : '';
  const prefix = signed ? sign : radix;
  const zeros = flags.includes('0') && !flags.includes('-') && precision === undefined;
  const text = prefix + digits.padStart(zeros ? Number(width) - prefix.length : 0, '0');
  const padded = flags.includes('-') ? text.padEnd(Number(width)) : text.padStart(Number(width));
  return kind === 'X' ? padded.toUpperCase() : padded;
}

/** Writes wide integers into the format itself, where `%.0s` then uses up their arguments. */
function widenFormat(format: string, args: LuaValue[]): string {
  let next = 1;
  return format.replace(
    /%%|%([-+ #0]{0,5})(\d{0,2})(?:\.(\d{0,2}))?(.)/gs,
    (all, flags, width, precision, kind) => {
      if (all === '%%') return all;
      const value = Number(args[next++]);
      const isNarrow =
        Number.isNaN(value) || (value < 2 ** 31 && value > ('di'.includes(kind) ? -(2 ** 31) : -1));
      return isNarrow || !'diouxX'.includes(kind)
        ? all
        : `${formatInteger(value, flags, width, precision, kind)}%.0s`;
    },
  );
}

/** How many bytes follow each MessagePack tag from 0xca on, apart from the text of a string. */
const BYTES_AFTER_TAG = [4, 8, 1, 2, 4, 8, 1, 2, 4, 8, 0, 0, 0, 0, 0, 1, 2, 4, 2, 4, 2, 4];
const TAG = { first: 0xca, double: 0xcb, int64: 0xd3, string8: 0xd9, string32: 0xdb };

/** Turns each signed 64-bit integer into a double, which takes as many bytes. */
function widenMessagePack(packed: string, offset: LuaValue | undefined): string {
  if (!packed.includes('\xd3')) return packed;
  const bytes = Buffer.from(packed, 'latin1');
  for (let at = Math.max(Number(offset) | 0, 0); at < bytes.length; ) {
    const tag = bytes[at++] as number;
    const size = tag >> 5 === 0b101 ? tag & 31 : (BYTES_AFTER_TAG[tag - TAG.first] ?? 0);
    if (at + size > bytes.length) break;
    if (tag === TAG.int64) {
      bytes[at - 1] = TAG.double;
      bytes.writeDoubleBE(Number(bytes.readBigInt64BE(at)), at);
    }
    at += size + (tag >= TAG.string8 && tag <= TAG.string32 ? bytes.readUIntBE(at, size) : 0);
  }
  return bytes.toString('latin1');
}

/** Each gives the first argument that a C function is to get in place of the script's own. */
export const ARGUMENT_CORRECTIONS: Record<string, (first: string, args: LuaValue[]) => string> = {
  'string.format': widenFormat,
  'cmsgpack.unpack': (packed) => widenMessagePack(packed, 0),
  'cmsgpack.unpack_one': (packed, args) => widenMessagePack(packed, args[1]),
  'cmsgpack.unpack_limit': (packed, args) => widenMessagePack(packed, args[2]),
};

/** A block of the runtime, whose `bind` and `amend` it uses. */
export const WIDE_INTEGERS = `do
${Object.keys(ARGUMENT_CORRECTIONS)
  .map((name) => `bind(${name}, '${name}')`)
  .join('\n')}

local tonumber, pack, unpack_narrow, floor, concat = tonumber, struct.pack, struct.unpack, math.floor, table.concat

amend(G, { tonumber = function(value, base)
  local number = tonumber(value, base)
  if base == nil or base == 10 or number ~= 2^32 - 1 then return number end
  number = 0
  for digit in gmatch(match(value, '0[xX](%x+)') or value, '%w') do number = number * base + tonumber(digit, 36) end
  return number
end })

-- Gives each option of a struct format, with its byte order before it, and its size if it is a wide integer.
local function options(format)
  local list, order, any_wide = {}, '<', false
  for letter, digits in gmatch(format, '(%S)(%d*)') do
    local size = match(letter, '[lLT]') and 8 or match(letter, '[iI]') and tonumber(digits) or 0
    any_wide = any_wide or size > 4
    if match(letter, '[<>]') then order = letter
    else list[#list + 1] = { text = order .. letter .. digits, letter = letter, wide = size > 4 and size } end
  end
  if any_wide and match(format, '!') then error('struct alignment is not supported with integers over 4 bytes', 3) end
  return any_wide and list
end

local function in_order(option, bytes) return match(option.text, '>') and bytes:reverse() or bytes end

amend(struct, {
  pack = function(format, ...)
    local list = type(format) == 'string' and options(format)
    if not list then return pack(format, ...) end
    local values, parts, used = { ... }, {}, 0
    for i = 1, #list do
      local option = list[i]
      if option.letter ~= 'x' then used = used + 1 end
      if option.wide then
        local value = math.modf(values[used])
        local bytes = pack('<I4I4', value % 2^32, floor(value / 2^32) % 2^32) .. ('\\0'):rep(option.wide - 8)
        parts[i] = in_order(option, bytes:sub(1, option.wide))
      else
        parts[i] = pack(option.text, values[used])
      end
    end
    return concat(parts)
  end,
  unpack = function(format, data, at)
    local list = type(format) == 'string' and options(format)
    if not list then return unpack_narrow(format, data, at) end
    local values = {}
    for i = 1, #list do
      local option, value = list[i], nil
      if option.letter == 'x' then
        at = unpack_narrow('x', data, at)
      elseif option.wide then
        value, at = unpack_narrow('c' .. option.wide, data, at)
        local high = (match(option.letter, '%l') and 'i' or 'I') .. math.min(option.wide - 4, 4)
        local low, top = unpack_narrow('<I4' .. high, in_order(option, value))
        value = top * 2^32 + low
      elseif match(option.text, 'c0$') then
        local size = table.remove(values)
        if size == 0 then value = '' else value, at = unpack_narrow('c' .. size, data, at) end
      else
        value, at = unpack_narrow(option.text, data, at)
      end
      values[#values + 1] = value
    end
    values[#values + 1] = at
    return unpack(values)
  end,
})
end`;
