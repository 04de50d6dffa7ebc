import type { Handler } from '../execution/session';
import { Command } from '../execution/session';
import { arityError, Status } from '../protocol/reply';
import type { Args, KeySpec } from '../state/command-spec';
import { parseInt64 } from '../values/int64';

export const NO_KEYS: KeySpec = [0, 0, 0];
export const KEY: KeySpec = [1, 1, 1];
export const TWO_KEYS: KeySpec = [1, 2, 1];
export const ALL_KEYS: KeySpec = [1, -1, 1];
export const SUBCOMMAND_KEY: KeySpec = [2, 2, 1];

/** Keys that follow their count, which stands at `position`; `fixed` gives any key before it. */
export function countedKeys(position: number, fixed = NO_KEYS, step = 1): KeySpec {
  const find = (args: Args): string[] => {
    const count = Number(parseInt64(args[position] ?? '') ?? 0);
    const counted = args.slice(position + 1, position + 1 + Math.max(count, 0) * step);
    if (count < 1 || counted.length < count * step) return [];
    return [...args.slice(1, fixed[1] + 1), ...counted.filter((_, i) => i % step === 0)];
  };
  return [fixed[0], fixed[1], fixed[2], find];
}

export const command = (
  name: string,
  arity: number,
  flags: string,
  keys: KeySpec,
  handler: Handler,
): Command => new Command(name, arity, flags, keys, handler);

/** A command made of subcommands, which are named `parent|child`. HELP lists them. */
export function container(name: string, subcommands: Command[], parent?: Command): Command {
  const result =
    parent ??
    command(name, -2, '', NO_KEYS, () => {
      throw arityError(name);
    });
  const help = command(`${name}|help`, 2, 'loading stale', NO_KEYS, () => {
    const heading = `${name.toUpperCase()} <subcommand> [<arg> [value] [opt] ...]. Subcommands are:`;
    return [heading, ...[...result.subcommands.keys()].map((each) => each.toUpperCase())].map(
      (line) => new Status(line),
    );
  });
  for (const subcommand of [...subcommands, help]) {
    result.subcommands.set(subcommand.name.slice(name.length + 1), subcommand);
  }
  return result;
}
