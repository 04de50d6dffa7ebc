import type { Call } from '../../commands/command';
import type { Save } from '../../commands/undo';
import type { Argument } from '../../resp/types';
import { keyNamedAfter } from '../own-keys';
import type { Step } from './compile';

/** The commands that need these saves only add to a key, or change it in place. */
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
  'pending',
]);

/** Redis 6.2 lets its clock run during a script, so a shorter time to live may have passed when it is set. */
const SHORTEST_SAFE_TTL = { EX: 1, PX: 100, EXAT: Number.POSITIVE_INFINITY, PXAT: Number.POSITIVE_INFINITY };

function leavesKey(save: Save, isOnlySave: boolean): boolean {
  switch (save[0]) {
    // Beside another save, the expiry is kept because the key may go with its last element.
    case 'expiry':
      return isOnlySave;
    case 'expiryUntil':
      return Number(`${save[2]}`) >= SHORTEST_SAFE_TTL[save[3]];
    // A push saves no elements.
    case 'end':
      return save[3] === '0';
    default:
      return LEAVES_KEY.has(save[0]);
  }
}

function mayRemoveKey({ command, args }: Call): boolean {
  if (command.undo?.keepsKeys?.(args)) return false;
  const saves = command.undo?.save?.(args) ?? [];
  return !saves.every((save) => leavesKey(save, saves.length === 1));
}

/**
 * While a slot migrates, a script may not touch a missing key, even one that it has just removed. That would stop
 * a step halfway, and its rollback too. So a step that may remove a key also declares the key given here, which
 * does not exist, and the cluster answers TRYAGAIN before the script starts. A rollback removes only keys that were
 * missing at the start, and for those the cluster has done the same check.
 */
export function migrationGuard({ calls, keys: [key] }: Step, keyPrefix: string): Argument | undefined {
  return key !== undefined && calls.some(mayRemoveKey) ? keyNamedAfter(key, 'absent', keyPrefix) : undefined;
}
