/** A key, or a name such as a hash field. */
export type Key = string | Uint8Array;

/** Anything that Redis can store. */
export type Value = string | number | bigint | Uint8Array;

/** The arguments of `call`. Arrays are spread in place, and a Float32Array is sent as its bytes. */
export type RawArguments = (Value | Float32Array | readonly Value[])[];

/** A command with the types of its arguments and result, from `defineCommand`. Send it with `call`. */
export interface CommandDefinition<
  Args extends RawArguments = RawArguments,
  Result = unknown,
  Access = string,
> {
  readonly name: string;
  /** Exists only for the compiler. */
  readonly types?: { args: Args; result: Result; access: Access };
}

/** One or more items: listed one by one, or as a single array. */
export type Many<T> = T[] | [items: readonly T[]];

/** A number, or its digits as text. */
export type Numeric = number | bigint | `${number}`;

/** Arguments that may be left out. Unlike `?`, this does not let `undefined` through. */
export type Optional<Args extends unknown[]> = [] | Args;

/** Makes editors show a union of argument lists by the name that it is given, and not in full. */
export type Named<Args> = Args extends unknown ? Args : never;

/** Two groups of options, each optional, in either order. */
export type Both<A extends unknown[], B extends unknown[]> = [] | A | B | [...A, ...B] | [...B, ...A];

/** An array where Redis takes a count and then that many items. The count may be left out. */
export type CountedArray<T> = [items: readonly T[]] | [count: number, items: readonly T[]];

/** A count and then that many items, as Redis takes them, or an array. */
export type Counted<T> = [count: number, ...items: T[]] | CountedArray<T>;

/** Names with their values: an object, a Map, an array of pairs, or one flat array. */
export type Pairs<Name = Key, V = Value> =
  | { readonly [name: string]: V }
  | ReadonlyMap<Name, V>
  | readonly (readonly [Name, V])[]
  | readonly (Name | V)[];

/** One or more names, each followed by its value, or a single collection of them. */
export type ManyPairs<Name = Key> = [name: Name, value: Value, ...more: Value[]] | [pairs: Pairs<Name>];

/** When a key or field expires: in seconds or milliseconds, from now or as a Unix time. */
export type Expiry = [unit: 'EX' | 'PX' | 'EXAT' | 'PXAT', time: Numeric];

/** Sets an expiry only if there is none (NX), there is one (XX), or it is later (GT) or sooner (LT). */
export type ExpiryCondition = Optional<[condition: 'NX' | 'XX' | 'GT' | 'LT']>;

export type KeysThenTimeout = [...keys: Many<Key>, timeout: Numeric];
export type Count = [option: 'COUNT', count: Numeric];
export type Limit = [option: 'LIMIT', offset: Numeric, count: Numeric];
export type FlushMode = Optional<[mode: 'ASYNC' | 'SYNC']>;

/** Where a scan goes on: 0 at first, then the cursor of the last page. */
export type Cursor = string | number | bigint;
export type ScanFilters = Both<[option: 'MATCH', pattern: Key], Count>;

declare const placeholder: unique symbol;

/** In a declared reply: a string, or a Buffer under `with({ binary: true })`. */
export interface Text {
  readonly [placeholder]: 'text';
}

/** In a declared reply: a number, or a bigint under `with({ bigint: true })`. */
export interface Integer {
  readonly [placeholder]: 'integer';
}

/** The types that a client gives stored values and integer replies. */
export interface Format {
  text: string | Buffer;
  integer: number | bigint;
}

export interface DefaultFormat {
  text: string;
  integer: number;
}

/** A declared reply with its placeholders filled in. */
export type Shaped<Declared, F extends Format> = Declared extends Text
  ? F['text']
  : Declared extends Integer
    ? F['integer']
    : Declared extends Uint8Array | Error
      ? Declared
      : Declared extends object
        ? { [K in keyof Declared]: Shaped<Declared[K], F> }
        : Declared;
