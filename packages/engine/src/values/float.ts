const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;
const HEXADECIMAL = /^([+-]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?(?:p([+-]?\d+))?$/i;
const INFINITE = /^[+-]?inf(?:inity)?$/i;

/** With `lenient`, as for range bounds: leading blanks, empty text, overflow and underflow all pass. */
export function parseDouble(input: string, lenient = false): number | undefined {
  if (lenient && input === '') return 0;
  const text = lenient ? input.replace(/^[ \t-\r]+/, '') : input;
  let value: number;
  if (DECIMAL.test(text)) {
    value = Number(text);
  } else if (INFINITE.test(text)) {
    return text[0] === '-' ? -Infinity : Infinity;
  } else {
    const hex = HEXADECIMAL.exec(text);
    if (!hex) return undefined;
    const [, sign, whole, fraction = '', power = '0'] = hex;
    value =
      Number(`0x${whole}${fraction}`) * 2 ** (Number(power) - 4 * fraction.length) * (sign === '-' ? -1 : 1);
  }
  if (Number.isNaN(value)) return undefined;
  if (lenient) return value;
  return !Number.isFinite(value) || (value === 0 && /^[^ep]*[1-9]/i.test(text)) ? undefined : value;
}

const MANTISSA_BITS = 64;
const MAX_EXPONENT = 16384;
const MIN_EXPONENT = -16445;
const MAX_TEXT_LENGTH = 5 * 1024;
const DECIMALS = 17;

const bitLength = (value: bigint): number => value.toString(2).length;

/** Shifts right, rounding to the nearest and ties to even. */
function roundedShift(value: bigint, bits: number): bigint {
  if (bits <= 0) return value << BigInt(-bits);
  const shift = BigInt(bits);
  const kept = value >> shift;
  const rest = value - (kept << shift);
  const half = 1n << (shift - 1n);
  return rest > half || (rest === half && kept & 1n) ? kept + 1n : kept;
}

/**
 * The 80-bit float that Redis on x86 uses for INCRBYFLOAT, worth `mantissa * 2 ** exponent`.
 * With doubles, 0.1 + 0.2 would be stored as 0.30000000000000004 where Redis stores 0.3.
 */
export class LongDouble {
  static readonly ZERO = new LongDouble(0n, 0);
  static readonly INFINITY = new LongDouble(1n, MAX_EXPONENT + 1);
  static readonly MAX = new LongDouble(2n ** 64n - 1n, MAX_EXPONENT - MANTISSA_BITS);

  private constructor(
    readonly mantissa: bigint,
    readonly exponent: number,
  ) {}

  static #round(exact: bigint, exponent: number): LongDouble {
    if (exact === 0n) return LongDouble.ZERO;
    if (exact < 0n) return LongDouble.#round(-exact, exponent).negated();
    const excess = Math.max(bitLength(exact) - MANTISSA_BITS, MIN_EXPONENT - exponent);
    return new LongDouble(roundedShift(exact, excess), exponent + excess);
  }

  static parse(text: string): LongDouble | undefined {
    if (text.length >= MAX_TEXT_LENGTH) return undefined;
    if (INFINITE.test(text)) return text[0] === '-' ? LongDouble.INFINITY.negated() : LongDouble.INFINITY;
    const decimal = DECIMAL.exec(text);
    const match = decimal ?? HEXADECIMAL.exec(text);
    if (!match) return undefined;
    const [, sign, whole, fraction = '', power = '0'] = match;
    const digits = BigInt(`${decimal ? '' : '0x'}${whole}${fraction}`);
    if (digits === 0n) return LongDouble.ZERO;
    const scale = Number(power) - fraction.length * (decimal ? 1 : 4);
    if (Math.abs(scale) > 3 * MAX_EXPONENT) return undefined;
    const value = decimal ? LongDouble.#fromDecimal(digits, scale) : LongDouble.#round(digits, scale);
    if (!value.isFinite || value.mantissa === 0n) return undefined;
    return sign === '-' ? value.negated() : value;
  }

  static #fromDecimal(digits: bigint, scale: number): LongDouble {
    const power = 10n ** BigInt(Math.abs(scale));
    if (scale >= 0) return LongDouble.#round(digits * power, 0);
    const spare = bitLength(power) + MANTISSA_BITS + 2;
    const scaled = digits << BigInt(spare);
    // The low bit records a remainder, so that an inexact quotient is never rounded as a tie.
    return LongDouble.#round((scaled / power) | (scaled % power ? 1n : 0n), -spare);
  }

  get isFinite(): boolean {
    return bitLength(this.mantissa < 0n ? -this.mantissa : this.mantissa) + this.exponent <= MAX_EXPONENT;
  }

  negated(): LongDouble {
    return new LongDouble(-this.mantissa, this.exponent);
  }

  plus(other: LongDouble): LongDouble {
    const exponent = Math.min(this.exponent, other.exponent);
    const aligned = (value: LongDouble): bigint => value.mantissa << BigInt(value.exponent - exponent);
    return LongDouble.#round(aligned(this) + aligned(other), exponent);
  }

  exceeds(other: LongDouble): boolean {
    return this.plus(other.negated()).mantissa > 0n;
  }

  /** Seventeen decimals, without trailing zeros or an exponent. */
  toString(): string {
    const negative = this.mantissa < 0n;
    const size = negative ? -this.mantissa : this.mantissa;
    const scaled = roundedShift(size * 10n ** BigInt(DECIMALS), -this.exponent);
    const digits = scaled.toString().padStart(DECIMALS + 1, '0');
    const fraction = digits.slice(-DECIMALS).replace(/0+$/, '');
    return `${negative && scaled ? '-' : ''}${digits.slice(0, -DECIMALS)}${fraction && '.'}${fraction}`;
  }
}
