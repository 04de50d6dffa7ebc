import { read, takes, write } from '../command';
import { listAt } from '../expanders';
import { allKeys } from '../key-finders';
import { integer, ok } from '../readers';
import type { Key, Many, Value } from '../types';
import { overwritesFirstKey } from '../undo';

const anyNumber = listAt(1, { mayBeEmpty: true });

export const hyperloglog = {
  /** Counts elements into an estimate of how many are distinct. Gives 1 if the estimate's data changed. */
  pfadd: write('PFADD', takes<[key: Key, ...elements: Many<Value>]>(anyNumber), integer, overwritesFirstKey),
  /** About how many distinct elements these keys have counted between them. */
  pfcount: read('PFCOUNT', takes<Many<Key>>(listAt(0)), integer, { keys: allKeys }),
  /** Counts everything that the sources have counted into `destination`. */
  pfmerge: write(
    'PFMERGE',
    takes<[destination: Key, ...sources: Many<Key>]>(anyNumber),
    ok,
    overwritesFirstKey,
    { keys: allKeys },
  ),
};
