const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', a: '\x07' };
const ESCAPED = new Map(Object.entries(ESCAPES).map(([letter, character]) => [character, `\\${letter}`]));

const BLANKS = /[ \t\n\v\f\r]*/y;
const WORD = /([^ \t\n\r"']*)(?:"((?:\\.|[^"\\])*)"|'((?:\\'|\\(?!')|[^'\\])*)')?(?=[ \t\n\v\f\r]|$)/sy;

const unescapeWord = (text: string): string =>
  text.replace(/\\(?:x([0-9a-fA-F]{2})|(.))/gs, (_, hex: string | undefined, letter: string) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (ESCAPES[letter] ?? letter),
  );

/** Splits a command typed as one line. Gives undefined if its quotes do not balance. */
export function splitInline(line: string): string[] | undefined {
  const words: string[] = [];
  for (let at = 0; ; at = WORD.lastIndex) {
    BLANKS.lastIndex = at;
    BLANKS.test(line);
    if (BLANKS.lastIndex === line.length) return words;
    WORD.lastIndex = BLANKS.lastIndex;
    const match = WORD.exec(line);
    if (!match) return undefined;
    words.push(match[1] + unescapeWord(match[2] ?? '') + (match[3] ?? '').replaceAll("\\'", "'"));
  }
}

/** Writes any bytes as one printable word that `splitInline` reads back. */
export function quote(text: string): string {
  const escaped = text.replace(/["\\]|[^ -~]/g, (character) => {
    if (character === '"' || character === '\\') return `\\${character}`;
    return ESCAPED.get(character) ?? `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
  });
  return `"${escaped}"`;
}
