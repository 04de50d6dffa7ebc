/** A key, or a name such as a hash field. */
export type Key = string | Uint8Array;

/** Anything that Redis can store. */
export type Value = string | number | bigint | Uint8Array;

/** One or more items: listed one by one, or as a single array. */
export type Many<T> = [first: T, ...rest: T[]] | T[] | [items: readonly T[]];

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
