import type { Call } from '../../commands/command';
import type { Save } from '../../commands/undo';
import { slotOf } from '../../key-slot';
import type { Argument } from '../../resp/types';
import { tagForSlot } from '../../routing/cluster/slots';
import { keyBeside } from '../own-keys';
import type { Step } from './compile';

/** A command that needs only these saves never removes a key. */
const LEAVES_KEY = new Set<Save[0]>([
  'absence',
  'string',
  'increment',
  'bytes',
  'fields',
  'members',
  'scores',
  'element',
  'lastId',
]);

const mayRemoveKey = ({ command, args }: Call): boolean =>
  command.undo?.save?.(args).some(([what]) => !LEAVES_KEY.has(what)) === true;

/**
 * While a slot migrates, a script may not touch a missing key, even one that it has just removed. That would stop
 * a step halfway, and its rollback too. So a step that may remove a key also declares the key given here, which
 * does not exist, and the cluster answers TRYAGAIN before the script starts.
 */
export function migrationGuard({ calls, keys: [key] }: Step, keyPrefix: string): Argument | undefined {
  if (key === undefined || !calls.some(mayRemoveKey)) return undefined;
  const slot = slotOf(key);
  // Where it can, the name starts with the user's key, so that the same ACL pattern allows both.
  const name = `${key}:pipewatch:absent:${tagForSlot(slot)}`;
  return typeof key === 'string' && slotOf(name) === slot
    ? name
    : keyBeside(key, `${keyPrefix}pipewatch:absent:`, '');
}
