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
  typeof strings;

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
};
