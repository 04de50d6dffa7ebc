import type { Command } from '../execution/session';
import { type Reply, record, SYNTAX_ERROR } from '../protocol/reply';
import { isString } from '../values/value';
import { fail, Options, toInteger } from './arguments';
import { command, TWO_KEYS } from './define';

/** A stretch that two strings share: where it starts in each, and its length. */
interface Run {
  inA: number;
  inB: number;
  length: number;
}

/** The runs of a longest common subsequence, last first. */
function commonRuns(a: string, b: string): Run[] {
  const width = b.length + 1;
  const lengths = new Uint32Array((a.length + 1) * width);
  const at = (i: number, j: number): number => lengths[i * width + j] as number;
  for (let i = 1; i <= a.length; i++) {
    for (let j = 1; j <= b.length; j++) {
      lengths[i * width + j] =
        a[i - 1] === b[j - 1] ? at(i - 1, j - 1) + 1 : Math.max(at(i - 1, j), at(i, j - 1));
    }
  }
  const runs: Run[] = [];
  for (let i = a.length, j = b.length; i > 0 && j > 0; ) {
    let length = 0;
    for (; i > 0 && j > 0 && a[i - 1] === b[j - 1]; i--, j--) length++;
    if (length > 0) runs.push({ inA: i, inB: j, length });
    else if (at(i - 1, j) > at(i, j - 1)) i--;
    else j--;
  }
  return runs;
}

export const lcsCommand: Command = command('lcs', -3, 'readonly', TWO_KEYS, (session, args) => {
  const [a, b] = [args[1], args[2]]
    .map((key) => session.db.find(key)?.value ?? '')
    .map((value) =>
      isString(value) ? value.toString() : fail('The specified keys must contain string values'),
    ) as [string, string];
  const flags = new Set<string>();
  let minLength = 0;
  for (const options = new Options(args, 3); options.remaining > 0; ) {
    const word = options.word();
    if (word === 'minmatchlen') minLength = toInteger(options.value());
    else if (['idx', 'len', 'withmatchlen'].includes(word)) flags.add(word);
    else throw SYNTAX_ERROR;
  }
  if (flags.has('idx') && flags.has('len'))
    fail('If you want both the length and indexes, please just use IDX.');
  if ((a.length + 1) * (b.length + 1) * Uint32Array.BYTES_PER_ELEMENT > session.maxBulkBytes) {
    fail('Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len');
  }

  const runs = commonRuns(a, b);
  const text = runs.reduce((later, { inA, length }) => a.slice(inA, inA + length) + later, '');
  if (!flags.has('idx')) return flags.has('len') ? text.length : text;
  const matches = runs
    .filter(({ length }) => length >= minLength)
    .map(({ inA, inB, length }): Reply => {
      const spans = [inA, inB].map((start) => [start, start + length - 1]);
      return flags.has('withmatchlen') ? [...spans, length] : spans;
    });
  return record({ matches, len: text.length });
});
