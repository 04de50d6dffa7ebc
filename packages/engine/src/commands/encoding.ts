import type { Config } from '../state/config';
import { ByteString } from '../values/byte-string';
import { parseInt64 } from '../values/int64';
import type { List } from '../values/list';
import type { Value } from '../values/value';

const MAX_EMBEDDED_LENGTH = 44;

function fitsListpack(list: List, setting: number): boolean {
  // A negative setting picks a size in bytes, from 4 KB for -1 to 64 KB for -5.
  const maxBytes = setting < 0 ? 2048 << Math.min(-setting, 5) : 8192;
  if (list.size > (setting < 0 ? maxBytes : Math.max(setting, 1))) return false;
  return list.slice().reduce((bytes, item) => bytes + item.length + 2, 7) <= maxBytes;
}

/** The encoding that Redis would pick for this content. The engine itself has one layout for each type. */
export function encodingOf(value: Value, config: Config): string {
  if (value instanceof ByteString) return 'raw';
  if (typeof value === 'string') {
    if (parseInt64(value) !== undefined) return 'int';
    return value.length <= MAX_EMBEDDED_LENGTH ? 'embstr' : 'raw';
  }
  if (value.type === 'stream') return 'stream';
  if (value.type === 'list')
    return fitsListpack(value, config['list-max-listpack-size']) ? 'listpack' : 'quicklist';
  if (value.type === 'set' && value.heldOnlyIntegers && value.peakSize <= config['set-max-intset-entries'])
    return 'intset';
  const isSmall =
    value.peakSize <= config[`${value.type}-max-listpack-entries`] &&
    value.longestText <= config[`${value.type}-max-listpack-value`];
  if (value.type === 'zset') return isSmall ? 'listpack' : 'skiplist';
  if (value.type === 'set') return isSmall ? 'listpack' : 'hashtable';
  if (!isSmall) return 'hashtable';
  return value.nextToExpire ? 'listpackex' : 'listpack';
}
