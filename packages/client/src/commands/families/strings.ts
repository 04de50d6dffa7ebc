import { read, takes, write } from '../command';
import { listAt } from '../expanders';
import { asIs, integer, textOrNull } from '../readers';
import type { Key, Many, Text, Value } from '../types';

export const strings = {
  /** The value of a key, or null if there is none. */
  get: read('GET', takes<[key: Key]>(), textOrNull),
  /** The values of several keys, with null for each missing one. */
  mget: read('MGET', takes<Many<Key>>(listAt(0)), asIs<(Text | null)[]>()),
  /** Stores a value. Gives null when a condition such as NX kept it from being stored. */
  set: write('SET', takes<[key: Key, value: Value, ...options: (string | number)[]]>(), asIs<'OK' | null>()),
  /** Adds 1 to an integer, and gives the result. */
  incr: write('INCR', takes<[key: Key]>(), integer),
};
