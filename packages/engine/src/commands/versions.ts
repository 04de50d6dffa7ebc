/** Makes the command table of an older Redis: without the commands, options and reply fields that came later. */
import type { Command, Handler } from '../execution/session';
import { Aggregate, error, map, type Reply } from '../protocol/reply';
import { type Args, CommandTable } from '../state/command-spec';

/** Each release that the engine can stand in for, oldest first, with the commands that it added. */
const NEW_COMMANDS: Record<string, string> = {
  '6.2': '',
  '7.0': `acl|dryrun blmpop bzmpop client|no-evict cluster|shards command|getkeysandflags command|list eval_ro
    evalsha_ro expiretime fcall fcall_ro function lcs lmpop pexpiretime pubsub|shardchannels pubsub|shardnumsub
    sintercard sort_ro spublish ssubscribe sunsubscribe zintercard zmpop`,
  '7.2': 'client|no-touch client|setinfo cluster|myshardid waitaof',
  '7.4': 'hexpire hexpireat hexpiretime hpersist hpexpire hpexpireat hpexpiretime hpttl httl',
  '8.0': 'hgetdel hgetex hsetex',
  '8.2': 'xackdel xdelex',
  '8.4': 'delex digest msetex',
  '8.6': 'xcfgset xidmprecord',
  '8.8': 'increx xnack',
};

export const VERSIONS: readonly string[] = Object.keys(NEW_COMMANDS);

/** Commands that took a fixed number of arguments before some release. */
const OLD_ARITIES: [since: string, names: string, arity: number][] = [
  ['7.0', 'expire expireat pexpire pexpireat xsetid config|get', 3],
  ['7.0', 'config|set', 4],
  ['7.2', 'zrank zrevrank', 3],
];

const mentions = (words: readonly string[], pattern: RegExp): boolean =>
  words.some((word) => pattern.test(word));

/** XADD's options and id, without the fields and values that follow. */
function xaddHead(args: Args): readonly string[] {
  const head = /^(?:(?:nomkstream|keepref|delref|acked|(?:maxlen|minid)(?: [~=])? \S+|limit \S+) )*\S*/i;
  return (head.exec(args.slice(2, 14).join(' ')) as RegExpExecArray)[0].split(' ');
}

/** The options and the ids of XREAD or XREADGROUP. */
function splitRead(args: Args, firstOption: number): { options: string[]; ids: string[] } {
  const at = args.findIndex((word, i) => i >= firstOption && /^streams$/i.test(word));
  return { options: args.slice(firstOption, at), ids: args.slice((at + 1 + args.length) / 2) };
}

const afterKeys = (args: Args, countAt: number): string[] => args.slice(countAt + 1 + Number(args[countAt]));
const POLICY = /^(?:keepref|delref|acked)$/i;

const GEO_WITH_UNIT =
  'geodist georadius georadius_ro georadiusbymember georadiusbymember_ro geosearch geosearchstore';

/** A unit follows a distance, except in GEODIST. */
const hasCapitalUnit = (args: Args): boolean =>
  args.some(
    (word, i) =>
      i >= 4 &&
      /^(?:k?m|ft|mi)$/i.test(word) &&
      /[A-Z]/.test(word) &&
      (args.length === 5 || /\d$/.test(args[i - 1] as string)),
  );

/** Forms of older commands that came with some release. */
const NEW_FORMS: [since: string, names: string, what: string, isUsed: (args: Args) => boolean][] = [
  ['7.0', 'bitcount', 'BYTE or BIT', (args) => args.length > 4],
  ['7.0', 'bitpos', 'BYTE or BIT', (args) => args.length > 5],
  [
    '7.0',
    'set',
    'NX with GET',
    (args) => mentions(args.slice(3), /^nx$/i) && mentions(args.slice(3), /^get$/i),
  ],
  ['7.0', 'xadd', 'an id that ends in -*', (args) => /-\*$/.test(xaddHead(args).at(-1) as string)],
  ['7.0', 'xgroup|create xgroup|setid', 'ENTRIESREAD', (args) => mentions(args.slice(5), /^entriesread$/i)],
  ['7.0', GEO_WITH_UNIT, 'a unit in capitals', hasCapitalUnit],
  ['7.0', 'info', 'more than one section', (args) => args.length > 2],
  ['7.0', 'shutdown', 'NOW, FORCE or ABORT', (args) => mentions(args, /^(?:now|force|abort)$/i)],
  ['7.0', 'acl|setuser', 'a %R or %W pattern', (args) => mentions(args.slice(3), /^%/)],
  ['7.0', 'eval', 'a #! line', (args) => args[1].startsWith('#!')],
  ['7.0', 'script|load', 'a #! line', (args) => args[2].startsWith('#!')],
  ['7.4', 'hscan', 'NOVALUES', (args) => args.length % 2 === 0 && mentions(args.slice(3), /^novalues$/i)],
  ['7.4', 'xread', 'the id +', (args) => splitRead(args, 1).ids.includes('+')],
  ['7.4', 'client|kill', 'MAXAGE', (args) => mentions(args.slice(2), /^maxage$/i)],
  ['8.2', 'bitop', 'DIFF, DIFF1, ANDOR or ONE', (args) => /^(?:diff1?|andor|one)$/i.test(args[1])],
  ['8.2', 'xadd', 'KEEPREF, DELREF or ACKED', (args) => mentions(xaddHead(args), POLICY)],
  ['8.2', 'xtrim', 'KEEPREF, DELREF or ACKED', (args) => mentions(args.slice(2), POLICY)],
  ['8.4', 'set', 'IFEQ, IFNE, IFDEQ or IFDNE', (args) => mentions(args.slice(3), /^ifd?(?:eq|ne)$/i)],
  ['8.4', 'xreadgroup', 'CLAIM', (args) => mentions(splitRead(args, 4).options, /^claim$/i)],
  ['8.6', 'xadd', 'IDMP or IDMPAUTO', (args) => mentions(xaddHead(args), /^idmp(?:auto)?$/i)],
  ['8.6', 'config|set', 'an LRM policy', (args) => mentions(args, /^(?:volatile|allkeys)-lrm$/i)],
  ['8.8', 'zinter zunion', 'AGGREGATE COUNT', (args) => mentions(afterKeys(args, 1), /^count$/i)],
  ['8.8', 'zinterstore zunionstore', 'AGGREGATE COUNT', (args) => mentions(afterKeys(args, 2), /^count$/i)],
];

const withoutFields =
  (names: RegExp) =>
  (reply: Reply): Reply => {
    const strip = withoutFields(names);
    if (Array.isArray(reply)) return reply.map(strip);
    if (!(reply instanceof Aggregate) || reply.kind !== 'map') return reply;
    const { items } = reply;
    return map(items.filter((_, i) => !names.test(items[i - (i % 2)] as string)).map(strip));
  };

const XINFO = 'xinfo|stream xinfo|groups xinfo|consumers';

/** How to turn a reply into the one that came before some release. */
const OLD_REPLIES: [since: string, names: string, convert: (reply: Reply) => Reply][] = [
  ['7.0', 'xautoclaim', (reply) => (Array.isArray(reply) ? reply.slice(0, 2) : reply)],
  ['7.0', XINFO, withoutFields(/^(?:entries-(?:read|added)|lag|(?:max-deleted|recorded-first)-entry-id)$/)],
  ['7.2', XINFO, withoutFields(/^(?:inactive|active-time)$/)],
  ['8.6', XINFO, withoutFields(/^(?:idmp|pids|iids)-/)],
  ['8.8', XINFO, withoutFields(/^nacked-count$/)],
];

/** @param version One of `VERSIONS`. */
export function tableForVersion(table: CommandTable<Command>, version: string): CommandTable<Command> {
  const later = VERSIONS.slice(VERSIONS.indexOf(version) + 1);
  if (later.length === 0) return table;
  const missing = new Set(later.flatMap((each) => (NEW_COMMANDS[each] as string).split(/\s+/)));

  function downgrade(command: Command): Command[] {
    if (missing.has(command.name)) return [];
    const applies = ([since, names]: [string, string, ...unknown[]]): boolean =>
      later.includes(since) && names.split(' ').includes(command.name);
    const [forms, conversions] = [NEW_FORMS.filter(applies), OLD_REPLIES.filter(applies)];
    const handler: Handler = (session, args) => {
      for (const [since, , what, isUsed] of forms)
        if (isUsed(args)) throw error(`syntax error: ${what} needs Redis ${since}, and this is ${version}`);
      const result = command.handler(session, args);
      return conversions.reduce((reply, [, , convert]) => convert(reply as Reply), result);
    };
    const arity = OLD_ARITIES.find(applies)?.[2] ?? command.arity;
    return [
      command.with({ arity, handler, subcommands: [...command.subcommands.values()].flatMap(downgrade) }),
    ];
  }

  return new CommandTable(table.commands.flatMap(downgrade), table.full);
}
