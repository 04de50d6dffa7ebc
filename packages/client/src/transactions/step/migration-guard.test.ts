import { expect, test } from 'vitest';
import { PLAIN } from '../../commands/command';
import { prepare } from '../../commands/prepare';
import { rawCommand } from '../../commands/raw';
import { migrationGuard } from './migration-guard';

function isGuarded(line: string) {
  const [name, ...args] = line.split(' ');
  const calls = [prepare(rawCommand(name), args, PLAIN)];
  return migrationGuard({ calls, keys: ['k'] } as never, '') !== undefined;
}

test.each(['DEL k', 'GETDEL k', 'LPOP k', 'SET k v pxat 1', 'EXPIRE k 0', 'SINTERSTORE k k'])(
  '%s may remove a key, so it waits for a migration to end',
  (line) => expect(isGuarded(line)).toBe(true),
);

test.each([
  'GET k',
  'INCR k',
  'RPUSH k v',
  'EXPIRE k 60',
  'SET k PXAT',
  'SET k v EX 60',
  'SETEX k 60 v',
  'PSETEX k 60000 v',
  'GETSET k v',
  'MSET k v',
  'BITFIELD k SET bad 0 1',
  'PFADD k v',
  'PFMERGE k k',
])('%s removes no key, so it runs during a migration', (line) => expect(isGuarded(line)).toBe(false));
