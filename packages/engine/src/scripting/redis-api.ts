import { createHash } from 'node:crypto';
import { fail } from '../commands/arguments';
import { admit, mayReplicate } from '../execution/admission';
import { call } from '../execution/command-executor';
import type { Command, Session } from '../execution/session';
import { cited, error, type Reply, ReplyError, Status } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import type { LuaValue } from './lua/internals';
import { showNumber } from './result';

export const sha1 = (text: string): string => createHash('sha1').update(text, 'latin1').digest('hex');

/** What the functions of Lua's `redis` table work on. */
export interface ScriptContext {
  /** The script's own session, not its caller's. */
  readonly session: Session;
  readonly job: { readOnly?: boolean; ignoresMemory?: boolean };
  /** Whether a command has run that could have changed something. */
  hasEffects: boolean;
  /** The last error of a command, which the statistics have counted already. */
  countedError: ReplyError | undefined;
}

type ApiFunction = (context: ScriptContext, args: LuaValue[]) => Reply | boolean | undefined;

const REPL_AOF = 1;
const REPL_ALL = 3;

function toText(value: LuaValue | undefined): string | undefined {
  if (typeof value === 'number') return showNumber(value + 0);
  return typeof value === 'string' ? value : undefined;
}

function toRequest(values: LuaValue[]): Args | ReplyError {
  if (values.length === 0) return error('Please specify at least one argument for this redis lib call');
  const args = values.map(toText);
  if (args.includes(undefined)) return error('Lua redis lib command arguments must be strings or integers');
  return args as unknown as Args;
}

function refusal({ session, job }: ScriptContext, command: Command, args: Args): ReplyError | undefined {
  if (!command.accepts(args.length)) return error('Wrong number of args calling Redis command from script');
  if (command.has('noscript')) return error('This Redis command is not allowed from script');
  const denial = admit(session, command, args);
  if (denial?.message.startsWith('NOPERM '))
    return error(denial.message.replace('NOPERM', 'ACL failure in script:'));
  if (job.readOnly && mayReplicate(command))
    return error('Write commands are not allowed from read-only scripts.');
  return job.ignoresMemory ? undefined : denial;
}

function runCommand(context: ScriptContext, values: LuaValue[]): Reply {
  const { session, job } = context;
  const { commands, stats } = session.server;
  const args = toRequest(values);
  if (args instanceof ReplyError) return args;
  const command = commands.lookup(args);
  let reply: Reply | undefined = command
    ? refusal(context, command, args)
    : error('Unknown Redis command called from script');
  if (command && !reply) {
    context.hasEffects ||= !command.onlyReads && !/^(?:ping|echo|time|select)$/.test(command.name);
    // Refusing a later write would leave the script half done.
    job.ignoresMemory ||= command.writes;
    reply = call(session, command, args) as Reply;
  } else {
    if (command) stats.of(command).rejected++;
    stats.countError(reply as ReplyError);
  }
  if (reply instanceof ReplyError) context.countedError = reply;
  return reply as Reply;
}

/** A message of one word is taken to have no error code, and gets ERR. */
function errorReply(text: string): ReplyError {
  const message = cited(text)
    .replace(/^-/, '')
    .replace(/[\r\n]+$/, '');
  return new ReplyError(message.includes(' ') ? message : `ERR ${message}`);
}

const fromOneString =
  (make: (text: string) => Reply): ApiFunction =>
  (_, args) =>
    args.length === 1 && typeof args[0] === 'string'
      ? make(args[0])
      : error('wrong number or type of arguments');

export const REDIS_API: Record<string, ApiFunction> = {
  pcall: runCommand,
  call(context, args) {
    const reply = runCommand(context, args);
    if (reply instanceof ReplyError) throw reply;
    return reply;
  },
  error_reply: fromOneString(errorReply),
  status_reply: fromOneString((text) => new Status(text)),
  sha1hex(_, args) {
    if (args.length !== 1) fail('wrong number of arguments');
    return sha1(toText(args[0]) ?? '');
  },
  setresp({ session }, args) {
    if (args.length !== 1) fail('redis.setresp() requires one argument.');
    const version = Math.trunc(Number(toText(args[0])));
    session.protocol = version === 2 || version === 3 ? version : fail('RESP version must be 2 or 3.');
    return undefined;
  },
  // The engine keeps no log, so the message goes nowhere.
  log(_, args) {
    if (args.length < 2) fail('redis.log() requires two arguments or more.');
    const level = Math.trunc(Number(toText(args[0])));
    if (Number.isNaN(level)) fail('First argument must be a number (log level).');
    if (level < 0 || level > 3) fail('Invalid log level.');
    return undefined;
  },
  set_repl(_, args) {
    if (args.length !== 1) fail('redis.set_repl() requires one argument.');
    const targets = Number(toText(args[0]));
    if (targets & ~REPL_ALL)
      fail('Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.');
    if (!(targets & REPL_AOF)) fail('the engine records every write: use REPL_ALL or REPL_AOF');
    return undefined;
  },
  replicate_commands: () => true,
  acl_check_cmd({ session }, values) {
    const args = toRequest(values);
    if (args instanceof ReplyError) throw args;
    const command =
      session.server.commands.lookup(args) ?? fail('Invalid command passed to redis.acl_check_cmd()');
    if (!command.accepts(args.length)) fail('Wrong number of args for redis.acl_check_cmd()');
    return !session.caller.user?.denial(command, args);
  },
  // These two do nothing outside Redis's debugger.
  breakpoint: () => false,
  debug: () => undefined,
};
