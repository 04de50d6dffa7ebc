import { ByteString } from './byte-string';
import type { Hash } from './hash';
import type { List } from './list';
import type { MemberSet } from './member-set';
import type { SortedSet } from './sorted-set';
import type { Stream } from './stream';

export type StringValue = string | ByteString;
export type Collection = Hash | List | MemberSet | SortedSet | Stream;
export type Value = StringValue | Collection;
export type ValueType = 'string' | Collection['type'];

export const isString = (value: Value | undefined): value is StringValue =>
  typeof value === 'string' || value instanceof ByteString;

export const typeOf = (value: Value): ValueType => (isString(value) ? 'string' : value.type);
