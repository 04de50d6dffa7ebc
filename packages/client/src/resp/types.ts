import type { ReplyError } from '../errors';

/** One argument as it goes on the wire. */
export type Argument = string | Uint8Array;

/**
 * A decoded reply, in RESP2's shapes whichever protocol carried it: maps and sets are flat arrays, doubles
 * and big numbers are text, booleans are 1 and 0. An integer is a bigint only beyond 2^53.
 */
export type Reply = string | Buffer | number | bigint | null | ReplyError | Reply[];

/**
 * What a reply's bulk strings become. `named bytes` is for arrays in which names and values alternate: the
 * names may come as text, which saves making a Buffer only to convert it. The `resp3` forms step outside
 * `Reply`, for callers that want RESP3's own types: maps become objects, doubles numbers and booleans booleans.
 */
export type Decoding = 'text' | 'bytes' | 'named bytes' | 'resp3 text' | 'resp3 bytes';
