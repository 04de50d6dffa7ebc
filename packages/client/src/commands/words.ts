/** An argument as Redis compares it with an option's name; empty for what cannot be one. */
export function wordOf(arg: unknown): string {
  if (typeof arg === 'string') return arg.toUpperCase();
  return ArrayBuffer.isView(arg)
    ? Buffer.from(arg as Uint8Array)
        .toString()
        .toUpperCase()
    : '';
}

/** The first position of an option from `from` on, or -1. */
export function indexOfWord(args: readonly unknown[], word: string, from: number): number {
  for (let at = from; at < args.length; at++) if (wordOf(args[at]) === word) return at;
  return -1;
}

/** The first position from `from` on that holds none of these options. */
export function skipWords(args: readonly unknown[], words: ReadonlySet<string>, from: number): number {
  let at = from;
  while (words.has(wordOf(args[at]))) at++;
  return at;
}

/** The position of STREAMS in XREAD or XREADGROUP, or -1. */
export function streamsAt(args: readonly unknown[]): number {
  for (let at = 0; at < args.length; at++) {
    const word = wordOf(args[at]);
    if (word === 'STREAMS') return at;
    // A group or consumer may be named "streams".
    if (word === 'GROUP') at += 2;
  }
  return -1;
}

/** Calls `visit` with each BY, GET and STORE of a SORT, and the position of what follows it. */
export function forEachSortOption(args: readonly unknown[], visit: (word: string, at: number) => void): void {
  for (let at = 1; at < args.length - 1; at++) {
    const word = wordOf(args[at]);
    if (word === 'BY' || word === 'GET' || word === 'STORE') visit(word, ++at);
  }
}
