import type { Case, Method } from '../run-case';
import { arrays } from './arrays';
import { geo } from './geo';
import { hashes } from './hashes';
import { keys } from './keys';
import { lists } from './lists';
import { scripting } from './scripting';
import { server } from './server';
import { sets } from './sets';
import { sortedSets } from './sorted-sets';
import { streams } from './streams';
import { strings } from './strings';
import { vectorSets } from './vector-sets';

const byMethod: Record<Method, Case> = {
  ...strings,
  ...keys,
  ...hashes,
  ...lists,
  ...sets,
  ...sortedSets,
  ...streams,
  ...geo,
  ...arrays,
  ...vectorSets,
  ...scripting,
  ...server,
};

/** One case for each method, for `runCase`. Run them one at a time: some flush or reconfigure the server. */
export const cases = Object.entries(byMethod) as [Method, Case][];
