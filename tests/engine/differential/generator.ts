import { FAMILIES, TRANSACTIONS } from './templates';

export type Request = string[];

const words = (text: string): string[] => text.split(' ');

const INT64_EDGES = words('9223372036854775807 -9223372036854775808 9007199254740993 -9007199254740992');
const TYPES = words('string hash list set zset stream');
const JUNK = [
  ...words('0 1 -1 2 1.5 01 +1 abc nan inf NX COUNT LIMIT FIELDS 9223372036854775808 \xff'),
  '',
  ' 1',
];

const POOLS: Record<string, string[]> = {
  member: [...words('a b c d e 1 2 10 -3 \xfe\xff __proto__'), '', 'two words'],
  value: [
    ...words('a abc xaybzc 0 1 -7 10.5 1e3 007 \x00\xff\r\n \xff\xff'),
    ...INT64_EDGES,
    '',
    'long'.repeat(20),
  ],
  integer: [...words('0 1 -1 5 -20 1000'), ...INT64_EDGES],
  bits: words('0 1 -1 5 -20 127 128 1000 4294967296 -4294967296 4611686018427387904'),
  float: words('0 1 0.1 -0.25 3.14159 1e10 -1e-5 .5 5. 0x1.8p1 1e25 inf 1e5000'),
  score: words('0 1 1 2 3 -1 1.5 0.1 -2.25 1e21 1e-7 123456789.125 inf -inf +inf 9007199254740993'),
  bound: words('-inf +inf -inf +inf 0 1 2 (0 (1 (3 1.5 -5 1e30 (inf'),
  lex: words('- + - + [a (a [c (d [ ( [1 [\xfe'),
  index: words('0 0 1 2 3 5 20 -1 -1 -2 -3 -20'),
  count: words('0 1 1 2 3 5 10'),
  offset: words('0 1 7 8 13 31 64 100'),
  digest: words('e6c632b61e964e1f E6C632B61E964E1F 0000000000000000'),
  pattern: words('* ? *1 [a-l]* [^s]* s*[12] \\s* *t* [ news.* a'),
  lookup: words('# weight* record*->f nothing'),
  places: words('places0 places0 places1'),
  longitude: words('13 15.5 179.99 -179 100'),
  latitude: words('38 37.1 -3 84.5'),
  reach: words('0 30 200 1500 6000'),
  unit: words('m km km MI ft'),
  db: words('0 0 1 16'),
  group: words('g g g h'),
  consumer: words('ann bob cy'),
  channel: words('news.a news.b other'),
  timeout: words('0 0 1000000'),
  idle: words('0 0 0 1000000'),
};

/** Commands in which an argument is a span of time, and where; -1 is the last. */
const DURATION_AT: [RegExp, number][] = [
  [/^(h?p?expire|p?setex)$/i, 2],
  [/^b[lz]mpop$/i, 1],
  [/^(b[lr]pop|bzpopm..|blmove|brpoplpush)$/i, -1],
  [/^x(auto)?claim$/i, 4],
];

/** Seeded requests. The right reply to each never depends on when it is sent. */
export class Generator {
  #state: number;
  #lastMs = 0;
  readonly #templates: string[];

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x9e3779b1);
    // A few families at a time, so that their keys build up state worth testing.
    const families = Object.values(FAMILIES);
    this.#templates = [
      families[seed % families.length],
      this.pick(families),
      this.pick(families),
    ].flat() as string[];
  }

  below(limit: number): number {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.#state ^ (this.#state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) % limit;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)] as T;
  }

  next(inTransaction: boolean): Request[] {
    if (inTransaction && this.below(4) === 0) return [['EXEC']];
    return this.expand(this.pick(this.below(12) === 0 ? TRANSACTIONS : this.#templates));
  }

  expand(template: string): Request[] {
    const tokens = template.replace(/^!/, '').match(/#\{|[()[\]{}|]|[^\s()[\]{}|]+/g) as string[];
    const requests: Request[] = [[]];
    for (const word of this.#choose(tokens)) {
      if (word === ';') requests.push([]);
      else requests.at(-1)?.push(word);
    }
    return requests.map((request) => {
      if (template.startsWith('!')) return request;
      // Redis 8.8 sends two replies to a SET with GET and a malformed digest.
      const isFragile = request.includes('GET') && request.some((word) => word.startsWith('IFD'));
      return this.#withoutShortWaits(this.below(8) === 0 && !isFragile ? this.#corrupt(request) : request);
    });
  }

  /** Expands one of the alternatives in `tokens`. */
  #choose(tokens: string[]): string[] {
    const alternatives: (() => string[])[][] = [[]];
    for (let i = 0; i < tokens.length; i++) {
      const token = tokens[i] as string;
      if (token === '|') {
        alternatives.push([]);
      } else if (/[([{]$/.test(token)) {
        const start = i + 1;
        for (let depth = 1; depth > 0; ) {
          const next = tokens[++i] as string;
          depth += Number(/[([{]$/.test(next)) - Number(/^[)\]}]/.test(next));
        }
        const inner = tokens.slice(start, i);
        alternatives.at(-1)?.push(() => this.#group(token, inner));
      } else {
        alternatives.at(-1)?.push(() => this.#word(token));
      }
    }
    return this.pick(alternatives).flatMap((part) => part());
  }

  #group(opener: string, tokens: string[]): string[] {
    const count = { '(': 1, '[': this.below(2) }[opener] ?? 1 + this.below(3);
    const repeated = Array.from({ length: count }, () => this.#choose(tokens)).flat();
    return opener === '#{' ? [String(count), ...repeated] : repeated;
  }

  #word(token: string): string[] {
    if (token === '<field>') {
      return [this.pick(words('u1 u4 u8 u32 u63 i1 i5 i8 i32 i64 u64')), this.pick(words('0 3 8 #1 #2 61'))];
    }
    return [token.replace(/<(\w+)>/, (_, pool: string) => this.#draw(pool))];
  }

  #draw(pool: string): string {
    if (pool === 'key') return this.pick(TYPES) + this.below(2);
    if (TYPES.includes(pool)) return this.below(30) === 0 ? this.#draw('key') : pool + this.below(2);
    const recentId = (): string =>
      `${Math.max(this.#lastMs - this.below(12), 0)}${this.pick(['', '-0', '-0', '-1'])}`;
    // Whole seconds far apart, so that two of them never compare differently on the two servers.
    const seconds = 1e6 + this.below(1e9);
    const sometimes = (usual: number, edges: string): string =>
      this.below(8) === 0 ? this.pick(words(edges)) : String(usual);
    switch (pool) {
      case 'newId':
        return `${++this.#lastMs}${this.pick(['', '-0', '-*', '-1'])}`;
      case 'id':
        return this.below(100) === 0 ? '18446744073709551615-18446744073709551615' : recentId();
      case 'idBound':
        return this.pick(['-', '+', recentId(), `(${recentId()}`]);
      case 'readId':
        return this.pick(['0', '$', '+', recentId()]);
      case 'seconds':
        return sometimes(seconds, '0 -1 9223372036854775807 9223372036854775');
      case 'millis':
        return sometimes(seconds * 1000, '0 -1 9223372036854775807');
      case 'unixSeconds':
        return sometimes(4e9 + this.below(3), '0 1 -1 9223372036854775 9223372036854776');
      case 'unixMillis':
        return sometimes(4e12 + this.below(3) * 700, '0 1 -1 9007199254740993 70368744177664');
      default:
        return this.pick(POOLS[pool] as string[]);
    }
  }

  #corrupt([name, ...args]: Request): Request {
    const at = this.below(args.length + 1);
    const damage = this.below(5);
    if (damage === 0) args.splice(at, 1);
    else if (damage === 1) args.splice(at, 0, this.pick(JUNK));
    else if (damage === 2) args.splice(at, 1, this.pick(JUNK));
    else if (damage === 3) args.push(...args.slice(at, at + 2));
    else return [name as string, ...args].map((word) => word.toLowerCase());
    return [name as string, ...args];
  }

  /** Corruption can put a small number where a time belongs, which would make a race of the test. */
  #withoutShortWaits(request: Request): Request {
    const position = DURATION_AT.find(([names]) => names.test(request[0] as string))?.[1];
    return request.map((word, i) => {
      const isDuration =
        i === (position === -1 ? request.length - 1 : position) ||
        /^(ex|px|block|idle)$/i.test(request[i - 1] ?? '');
      // MSETEX stores a key whose time has passed, and then it is a race who removes it.
      if (
        /^msetex$/i.test(request[0] as string) &&
        /^.xat$/i.test(request[i - 1] ?? '') &&
        /^[12]$/.test(word)
      )
        return '4000000000000';
      return isDuration && Number(word) > 0 && Number(word) < 1e6
        ? String(2e6 + this.below(1e9) * 1000)
        : word;
    });
  }
}
