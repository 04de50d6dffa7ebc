/** Where the pattern goes on if its element at `at` accepts the character, otherwise -1. */
function step(pattern: string, at: number, character: string): number {
  const element = pattern[at];
  if (element === '?') return at + 1;
  if (element === '\\' && at + 1 < pattern.length) return pattern[at + 1] === character ? at + 2 : -1;
  if (element !== '[') return element === character ? at + 1 : -1;

  const negated = pattern[at + 1] === '^';
  let found = false;
  let i = at + (negated ? 2 : 1);
  for (; i < pattern.length && pattern[i] !== ']'; i++) {
    const first = pattern[i] as string;
    if (first === '\\' && i + 1 < pattern.length) {
      if (pattern[++i] === character) found = true;
    } else if (pattern[i + 1] === '-' && i + 2 < pattern.length) {
      i += 2;
      const last = pattern[i] as string;
      if ((first <= character && character <= last) || (last <= character && character <= first))
        found = true;
    } else if (first === character) {
      found = true;
    }
  }
  return found === negated ? -1 : Math.min(i + 1, pattern.length);
}

/** Redis's glob dialect. Only the latest star is retried, so no pattern takes exponential time. */
export function matchesGlob(pattern: string, text: string): boolean {
  if (text === '') return pattern === '';
  let at = 0;
  let afterStar = -1;
  let retryFrom = 0;
  for (let i = 0; i < text.length; ) {
    if (pattern[at] === '*') {
      afterStar = ++at;
      if (at === pattern.length) return true;
      retryFrom = i;
      continue;
    }
    at = step(pattern, at, text[i++] as string);
    if (at >= 0) continue;
    if (afterStar < 0) return false;
    at = afterStar;
    i = ++retryFrom;
  }
  while (pattern[at] === '*') at++;
  return at === pattern.length;
}
