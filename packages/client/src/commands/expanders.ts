import type { Expander } from './command';

// A collection is spread only where it stands for the whole of a variadic part. Anywhere else it stays
// as it is and is refused, so a value that happens to be an array can never become extra arguments.

/** Lets one array stand for all the arguments from `position` on. */
export function listAt(position: number): Expander {
  return (args) => {
    const list = args[position];
    return args.length === position + 1 && Array.isArray(list) ? args.slice(0, position).concat(list) : args;
  };
}
