import { UsageError } from '../errors';
import type { Argument, Reply } from '../resp/types';
import type { Call } from './command';
import { withPrefix } from './prepare';
import type { Trait } from './traits';
import type { Text } from './types';
import { forEachSortOption, wordOf } from './words';

const asGlob = (prefix: string): string => prefix.replace(/[\\*?[\]]/g, '\\$&');

/** For a command that takes a channel where others take a key. */
export const notPrefixed: Trait = { applyPrefix() {} };

export const prefixedPattern: Trait = {
  applyPrefix(args, prefix) {
    if (args[0] !== undefined) args[0] = withPrefix(args[0], asGlob(prefix));
  },
};

export const prefixedScan: Trait = {
  applyPrefix(args, prefix) {
    const glob = asGlob(prefix);
    let hasPattern = false;
    for (let at = 1; at < args.length - 1; at += 2) {
      if (wordOf(args[at]) !== 'MATCH') continue;
      args[at + 1] = withPrefix(args[at + 1] as Argument, glob);
      hasPattern = true;
    }
    if (!hasPattern) args.splice(1, 0, 'MATCH', `${glob}*`);
  },
};

export const prefixedSort: Trait = {
  applyPrefix(args, prefix) {
    if (args[0] !== undefined) args[0] = withPrefix(args[0], prefix);
    forEachSortOption(args, (word, at) => {
      if (word !== 'STORE') {
        // Without a star it names no key, as in GET # and BY nosort.
        if (!wordOf(args[at]).includes('*')) return;
        if (prefix.includes('*')) {
          throw new UsageError(
            `SORT cannot use ${word} under a key prefix with "*", which Redis would fill in.`,
          );
        }
      }
      args[at] = withPrefix(args[at] as Argument, prefix);
    });
  },
};

export const refusedWithPrefix: Trait = {
  applyPrefix() {
    throw new UsageError(
      "RANDOMKEY picks from the whole database, so it cannot keep to a key prefix. Use scan(), or with({ keyPrefix: '' }).",
    );
  },
};

/** A key name from a reply, as the caller knows it. */
export function keyName(reply: Reply | undefined, { settings: { keyPrefix } }: Call): Text {
  const key = reply as string | Buffer;
  if (keyPrefix === '') return key as unknown as Text;
  const rest =
    typeof key === 'string' ? key.slice(keyPrefix.length) : key.subarray(Buffer.byteLength(keyPrefix));
  return rest as unknown as Text;
}

export function keyNames(reply: Reply | undefined, call: Call): Text[] {
  return call.settings.keyPrefix === ''
    ? (reply as unknown as Text[])
    : (reply as Reply[]).map((key) => keyName(key, call));
}
