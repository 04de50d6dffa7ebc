import type { Command, Session } from '../execution/session';
import { OK, ReplyError } from '../protocol/reply';
import type { ByteString } from '../values/byte-string';
import { addElement, emptySketch, estimate, isSketch, merge, unpack } from '../values/hyperloglog';
import { countArgs } from './collections';
import { ALL_KEYS, command, KEY } from './define';

function sketchAt({ db }: Session, key: string): ByteString | undefined {
  const value = db.findString(key)?.value;
  if (value === undefined) return undefined;
  if (!isSketch(value)) throw new ReplyError('WRONGTYPE Key is not a valid HyperLogLog string value.');
  const sketch = unpack(value);
  if (!sketch) throw new ReplyError('INVALIDOBJ Corrupted HLL object detected');
  return sketch;
}

function union(session: Session, keys: string[]): ByteString {
  const result = emptySketch();
  for (const key of keys) {
    const sketch = sketchAt(session, key);
    if (sketch) merge(result, sketch);
  }
  return result;
}

function save({ db }: Session, key: string, sketch: ByteString): void {
  (db.find(key) ?? db.add(key, sketch)).value = sketch;
  db.changed(key, 'string', 'pfadd');
}

export const hyperLogLogCommands: Command[] = [
  command('pfadd', -2, 'write denyoom fast', KEY, (session, args) => {
    const existing = sketchAt(session, args[1]);
    const sketch = existing ?? emptySketch();
    if (countArgs(args, 2, (element) => addElement(sketch, element)) === 0 && existing) return 0;
    save(session, args[1], sketch);
    return 1;
  }),
  command('pfcount', -2, 'readonly', ALL_KEYS, (session, args) =>
    estimate(
      args.length === 2 ? (sketchAt(session, args[1]) ?? emptySketch()) : union(session, args.slice(1)),
    ),
  ),
  command('pfmerge', -2, 'write denyoom', ALL_KEYS, (session, args) => {
    save(session, args[1], union(session, args.slice(1)));
    return OK;
  }),
];
