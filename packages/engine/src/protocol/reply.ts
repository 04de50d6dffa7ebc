/** A simple string, such as `+OK`. */
export class Status {
  readonly frame: string;
  constructor(readonly text: string) {
    this.frame = `+${text}\r\n`;
  }
}

/** Thrown by handlers and sent as a reply. It is no `Error`, so that a refusal costs no stack trace. */
export class ReplyError {
  /** @param message Starts with the error's code, such as `ERR`. */
  constructor(readonly message: string) {}
}

/** A RESP3 double; a bulk string in RESP2. */
export class Double {
  constructor(readonly text: string) {}
}

/** RESP3 verbatim text; a bulk string in RESP2. */
export class Verbatim {
  constructor(readonly text: string) {}
}

/** An array in RESP2. The items of a map alternate between keys and values. */
export class Aggregate {
  constructor(
    readonly kind: 'map' | 'set' | 'push',
    readonly items: readonly Reply[],
  ) {}
}

/** Any number of replies to one request, as SUBSCRIBE gives one for each channel. */
export class Frames {
  constructor(
    readonly items: readonly Reply[],
    /** In place of the client's current protocol. */
    readonly protocol?: Protocol,
  ) {}
}

/** RESP2 has a second null, for commands that otherwise answer with an array. */
export const NULL_ARRAY: unique symbol = Symbol('null array');

/** A string is a bulk string with one byte in each character (latin1). A number is an integer. */
export type Reply =
  | string
  | number
  | bigint
  | null
  | typeof NULL_ARRAY
  | Status
  | ReplyError
  | Double
  | Verbatim
  | Aggregate
  | Frames
  | readonly Reply[];

export type Protocol = 2 | 3;

export const OK = new Status('OK');
export const NO_REPLY = new Frames([]);

export const error = (text: string): ReplyError => new ReplyError(`ERR ${text}`);
export const map = (items: readonly Reply[]): Aggregate => new Aggregate('map', items);
export const record = (fields: Record<string, Reply>): Aggregate => map(Object.entries(fields).flat());
export const set = (items: readonly Reply[]): Aggregate => new Aggregate('set', items);
export const push = (items: readonly Reply[]): Aggregate => new Aggregate('push', items);
export const double = (value: number): Double => new Double(formatDouble(value));

/** A client's text as Redis quotes it in an error: as a C string, up to the first zero byte. */
export const cited = (text: string): string => text.split('\0', 1)[0] as string;

export const SYNTAX_ERROR = error('syntax error');
export const WRONG_TYPE = new ReplyError('WRONGTYPE Operation against a key holding the wrong kind of value');
export const arityError = (name: string): ReplyError =>
  error(`wrong number of arguments for '${name}' command`);

/** V8's shortest digits may lie exactly halfway to the next double, as those of 1e23 do. Redis's never do. */
function withoutTies(integer: number): string {
  const exact = BigInt(integer);
  for (let text = integer.toExponential(); ; ) {
    const [mantissa, power] = text.split('e') as [string, string];
    const decimals = mantissa.split('.')[1]?.length ?? 0;
    const written = BigInt(mantissa.replace('.', '')) * 10n ** BigInt(Number(power) - decimals);
    if (Number(written + (written > exact ? 1n : -1n)) === integer) return text;
    text = integer.toExponential(decimals + 1);
  }
}

/** The shortest digits that read back as the value, laid out as Redis does. */
export function formatDouble(value: number): string {
  if (Number.isSafeInteger(value)) return Object.is(value, -0) ? '-0' : String(value);
  if (!Number.isFinite(value)) return value > 0 ? 'inf' : '-inf';
  if (Number.isInteger(value) && Math.abs(value) <= 2 ** 62) return BigInt(value).toString();
  const scientific = Number.isInteger(value) ? withoutTies(value) : value.toExponential();
  const [mantissa, power] = scientific.split('e') as [string, string];
  const digits = mantissa.replace(/\D/g, '');
  const exponent = Number(power);
  const trailingZeros = exponent - digits.length + 1;
  if (trailingZeros < 0) return trailingZeros > -7 || Math.abs(exponent) < 4 ? String(value) : scientific;
  return trailingZeros < 8 ? `${value < 0 ? '-' : ''}${digits}${'0'.repeat(trailingZeros)}` : scientific;
}
