import { hash } from 'node:crypto';
import { matchesGlob } from '../values/glob';
import { type Args, CATEGORIES, type CommandSpec, type CommandTable } from './command-spec';
import { keyAccesses } from './key-access';

export class RuleError extends Error {}

export const hashPassword = (password: string): string => hash('sha256', Buffer.from(password, 'latin1'));

const SYNONYMS = new Map([
  ['allkeys', '~*'],
  ['allchannels', '&*'],
  ['allcommands', '+@all'],
  ['nocommands', '-@all'],
]);

const covers = (pattern: string, name: string): boolean => pattern === '*' || matchesGlob(pattern, name);

const afterStar = (kind: string, list: string): RuleError =>
  new RuleError(
    `Adding a pattern after the * pattern (or the 'all${kind}' flag) is not valid and does not have any effect. Try 'reset${kind}' to start with an empty list of ${list}`,
  );

/** What a user may not do in a request. */
export interface Denial {
  kind: 'command' | 'key' | 'channel';
  name: string;
}

/** An ACL user. Its lists are replaced, never edited, so that a shallow copy is a safe draft. */
export class User {
  enabled = false;
  needsPassword = true;
  passwordHashes: readonly string[] = [];
  /** Such as `+@read` and `-get`. The last rule that covers a command decides. */
  commandRules: readonly string[] = ['-@all'];
  /** Each pattern with its permissions: R, W or RW. */
  keyPatterns: ReadonlyMap<string, string> = new Map();
  channelPatterns: readonly string[] = [];

  constructor(readonly name: string) {}

  /** Applies one word of ACL SETUSER, or throws a `RuleError`. */
  apply(given: string, commands: CommandTable): void {
    const word = given.toLowerCase();
    const rule = SYNONYMS.get(word) ?? given;
    if (word === 'on' || word === 'off') this.enabled = word === 'on';
    else if (word === 'reset') Object.assign(this, new User(this.name));
    else if (word === 'resetkeys') this.keyPatterns = new Map();
    else if (word === 'resetchannels') this.channelPatterns = [];
    else if (word === 'nopass' || word === 'resetpass') {
      this.needsPassword = word === 'resetpass';
      this.passwordHashes = [];
    } else if (/^[><#!]/.test(rule)) this.#changePassword(rule);
    else if (/^[+-]/.test(rule)) this.#addCommandRule(rule.toLowerCase(), commands);
    else if (/^[~%][^ \t-\r\0]*$/.test(rule)) this.#addKeyPattern(rule);
    else if (/^&[^ \t-\r\0]*$/.test(rule)) this.#addChannelPattern(rule.slice(1));
    else if (rule.startsWith('(')) throw new RuleError('The engine does not support selectors');
    // `sanitize-payload` is accepted and ignored, since RESTORE always checks a payload in full.
    else if (word !== 'sanitize-payload') throw new RuleError('Syntax error');
  }

  denial(command: CommandSpec, args: Args): Denial | undefined {
    const targets = ['@all', command.name, command.name.split('|')[0]];
    const decisive = this.commandRules.findLast(
      (rule) =>
        targets.includes(rule.slice(1)) || (rule[1] === '@' && command.categories.includes(rule.slice(2))),
    );
    if (decisive?.[0] !== '+' && !command.has('no_auth')) return { kind: 'command', name: command.name };

    const key = keyAccesses(command, args).find(([name, flags]) => !this.#mayAccess(name, flags))?.[0];
    if (key !== undefined) return { kind: 'key', name: key };

    if (!/^(?:s?publish|[ps]?subscribe)$/.test(command.name)) return undefined;
    const channel = args
      .slice(1, command.name.endsWith('publish') ? 2 : undefined)
      .find((name) => !this.mayUseChannel(name, command.name === 'psubscribe'));
    return channel === undefined ? undefined : { kind: 'channel', name: channel };
  }

  mayUseChannel(name: string, isPattern: boolean): boolean {
    return this.channelPatterns.some((pattern) =>
      isPattern ? pattern === '*' || pattern === name : covers(pattern, name),
    );
  }

  #mayAccess(key: string, flags: string[]): boolean {
    const reads = flags.includes('access');
    const writes = flags.some((flag) => flag === 'insert' || flag === 'update' || flag === 'delete');
    const needed = (reads ? 'R' : '') + (writes ? 'W' : '');
    return [...this.keyPatterns].some(
      ([pattern, granted]) => granted.includes(needed) && covers(pattern, key),
    );
  }

  #changePassword(rule: string): void {
    const digest = /^[><]/.test(rule) ? hashPassword(rule.slice(1)) : rule.slice(1);
    if (!/^[0-9a-f]{64}$/.test(digest)) {
      throw new RuleError(
        'The password hash must be exactly 64 characters and contain only lowercase hexadecimal characters',
      );
    }
    if (/^[>#]/.test(rule)) {
      this.passwordHashes = [...new Set([...this.passwordHashes, digest])];
      this.needsPassword = true;
    } else if (this.passwordHashes.includes(digest)) {
      this.passwordHashes = this.passwordHashes.filter((each) => each !== digest);
    } else {
      throw new RuleError('The password you are trying to remove from the user does not exist');
    }
  }

  #addCommandRule(rule: string, commands: CommandTable): void {
    const target = rule.slice(1);
    const isKnown = target.startsWith('@')
      ? ['all', ...CATEGORIES].includes(target.slice(1))
      : commands.lookup(target.split('|'))?.name === target;
    if (!isKnown) throw new RuleError('Unknown command or category name in ACL');
    const kept = this.commandRules.filter(
      (old) => old.slice(1) !== target && !old.startsWith(`${target}|`, 1),
    );
    this.commandRules = target === '@all' ? [rule] : [...kept, rule];
  }

  #addKeyPattern(rule: string): void {
    const [, letters = 'RW', pattern] = /^(?:%(R|W|RW|WR))?~(.*)$/is.exec(rule) ?? [];
    if (pattern === undefined) throw new RuleError('Syntax error');
    if (rule === '~*') this.keyPatterns = new Map();
    else if (this.keyPatterns.get('*') === 'RW') throw afterStar('keys', 'patterns');
    const granted = letters.toUpperCase() + (this.keyPatterns.get(pattern) ?? '');
    this.keyPatterns = new Map(this.keyPatterns).set(pattern, [...new Set(granted)].sort().join(''));
  }

  #addChannelPattern(pattern: string): void {
    if (pattern === '*') this.channelPatterns = [];
    else if (this.channelPatterns.includes('*')) throw afterStar('channels', 'channels');
    this.channelPatterns = [...new Set([...this.channelPatterns, pattern])];
  }
}
