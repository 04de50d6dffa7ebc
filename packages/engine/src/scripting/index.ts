import type { Command } from '../execution/session';
import { functionCommands } from './functions';
import { scriptCommands } from './scripts';

export { libraryRequests } from './functions';

export const scriptingCommands: readonly Command[] = [...scriptCommands, ...functionCommands];

for (const parent of scriptingCommands)
  for (const each of [parent, ...parent.subcommands.values()]) each.category = 'scripting';
