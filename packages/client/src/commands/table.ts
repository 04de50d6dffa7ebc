import type { Command } from './command';
import { arrays } from './families/arrays';
import { bitmaps } from './families/bitmaps';
import { geo } from './families/geo';
import { hashes } from './families/hashes';
import { hyperloglog } from './families/hyperloglog';
import { keys } from './families/keys';
import { lists } from './families/lists';
import { pubsub } from './families/pubsub';
import { scripting } from './families/scripting';
import { server } from './families/server';
import { sets } from './families/sets';
import { sortedSets } from './families/sorted-sets';
import { streams } from './families/streams';
import { strings } from './families/strings';
import { vectorSets } from './families/vector-sets';
import { withoutMethod } from './families/without-method';

/** An intersection, unlike the type of a spread, keeps each method's doc comment in the published types. */
export type Commands = typeof arrays &
  typeof bitmaps &
  typeof geo &
  typeof hashes &
  typeof hyperloglog &
  typeof keys &
  typeof lists &
  typeof pubsub &
  typeof scripting &
  typeof server &
  typeof sets &
  typeof sortedSets &
  typeof streams &
  typeof strings &
  typeof vectorSets;

export const commands: Commands = {
  ...arrays,
  ...bitmaps,
  ...geo,
  ...hashes,
  ...hyperloglog,
  ...keys,
  ...lists,
  ...pubsub,
  ...scripting,
  ...server,
  ...sets,
  ...sortedSets,
  ...streams,
  ...strings,
  ...vectorSets,
};

/** Where several methods send one command, the first of them stands for it. */
const byName = new Map<string, Command>();
const containers = new Set<string>();
for (const command of [...(Object.values(commands) as Command[]), ...withoutMethod]) {
  if (!byName.has(command.name)) byName.set(command.name, command);
  if (command.subcommand !== undefined) containers.add(command.word);
}

/** True for a word such as XGROUP, where the first argument decides what the command does. */
export const hasSubcommands = (word: string): boolean => containers.has(word);

/** Both words are in upper case. */
export function declarationOf(word: string, subcommand?: string): Command | undefined {
  return (hasSubcommands(word) ? byName.get(`${word} ${subcommand}`) : undefined) ?? byName.get(word);
}
