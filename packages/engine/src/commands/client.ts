import type { Command, Handler, Session } from '../execution/session';
import { NO_REPLY, OK, type Reply, ReplyError, SYNTAX_ERROR, Verbatim } from '../protocol/reply';
import type { Client } from '../state/client';
import type { Args } from '../state/command-spec';
import type { ServerState } from '../state/server-state';
import { fail, Options, subcommandError, toAtLeast, toInteger, toKeyword, toTimeoutInMs } from './arguments';
import { redirectOf, setCaching, setTracking, trackingInfo } from './client-tracking';
import { toLabel } from './connection';
import { command, container, NO_KEYS } from './define';

const secondsSince = (session: Client, time: number): number => Math.floor((session.now - time) / 1000);

function describe(server: ServerState, session: Client): string {
  const { peer, subscriptions, transaction, watch } = session;
  const flags = Object.entries({
    O: server.monitors.has(session),
    P: subscriptions.size > 0,
    x: transaction,
    b: session.waiter ?? session.postponed,
    t: session.tracking,
    R: session.tracking?.redirect?.closed,
    B: session.tracking?.mode === 'bcast',
    d: watch.dirty,
    r: session.readsFromReplica,
    e: session.noEvict,
    T: session.noTouch,
  }).flatMap(([letter, isSet]) => (isSet ? letter : []));
  const fields = Object.entries({
    id: session.id,
    addr: peer.address,
    laddr: peer.localAddress,
    name: session.name,
    age: secondsSince(session, session.createdAt),
    idle: secondsSince(session, session.lastActiveAt),
    flags: flags.join('') || 'N',
    db: session.db.index,
    sub: subscriptions.names.channel.size,
    psub: subscriptions.names.pattern.size,
    ssub: subscriptions.names.shard.size,
    multi: transaction?.queue.length ?? -1,
    watch: watch.size,
    cmd: session.lastCommand?.name ?? 'NULL',
    user: session.user?.name ?? 'default',
    redir: redirectOf(session),
    resp: session.protocol,
    'lib-name': session.libraryName,
    'lib-ver': session.libraryVersion,
  });
  return `${fields.map(([name, value]) => `${name}=${value}`).join(' ')}\n`;
}

type Filter = (client: Client) => boolean;

function typeFilter(text: string): Filter {
  const type = text.toLowerCase();
  if (!['normal', 'pubsub', 'master', 'replica', 'slave'].includes(type))
    fail(`Unknown client type '${text}'`);
  return ({ subscriptions }) => type === (subscriptions.size > 0 ? 'pubsub' : 'normal');
}

function list({ server }: Session, args: Args): Reply {
  let sessions = [...server.clients];
  const word = args[2]?.toLowerCase();
  if (word === 'type' && args.length === 4) {
    sessions = sessions.filter(typeFilter(args[3]));
  } else if (word === 'id' && args.length > 3) {
    const byId = new Map(sessions.map((session) => [session.id, session]));
    sessions = args.slice(3).flatMap((text) => byId.get(toInteger(text, 'Invalid client ID')) ?? []);
  } else if (args.length > 2) {
    throw SYNTAX_ERROR;
  }
  return new Verbatim(sessions.map((each) => describe(server, each)).join(''));
}

function killFilter({ server }: Session, word: string, value: string): Filter {
  if (word === 'addr') return ({ peer }) => peer.address === value;
  if (word === 'laddr') return ({ peer }) => peer.localAddress === value;
  if (word === 'type') return typeFilter(value);
  if (word === 'user') {
    const user =
      value === 'default' ? undefined : (server.users.get(value) ?? fail(`No such user '${value}'`));
    return (session) => session.user === user;
  }
  if (word === 'id') {
    const id = toAtLeast(value, 1, 'client-id should be greater than 0');
    return (session) => session.id === id;
  }
  if (word !== 'maxage') throw SYNTAX_ERROR;
  const age = toInteger(value, 'maxage is not an integer or out of range');
  if (age <= 0) fail('maxage should be greater than 0');
  return (session) => secondsSince(session, session.createdAt) >= age;
}

function kill(caller: Session, args: Args): Reply {
  const isByAddress = args.length === 3;
  const filters = isByAddress ? [killFilter(caller, 'addr', args[2])] : [];
  let skipsCaller = !isByAddress;
  for (const options = new Options(args, 2); !isByAddress && options.remaining > 0; ) {
    const word = options.word();
    if (word === 'skipme') skipsCaller = toKeyword(options.value(), 'yes', 'no') === 'yes';
    else filters.push(killFilter(caller, word, options.value()));
  }
  const victims = [...caller.server.clients].filter(
    (session) => !(skipsCaller && session === caller) && filters.every((matches) => matches(session)),
  );
  for (const victim of victims) victim.kill(caller);
  if (!isByAddress) return victims.length;
  return victims.length > 0 ? OK : fail('No such client');
}

function unblock({ server }: Session, args: Args): Reply {
  if (args.length > 4) throw subcommandError(args);
  const reason = args[3]?.toLowerCase() ?? 'timeout';
  if (reason !== 'timeout' && reason !== 'error') fail('CLIENT UNBLOCK reason should be TIMEOUT or ERROR');
  const id = toInteger(args[2]);
  const waiter = [...server.clients].find((session) => session.id === id)?.waiter;
  if (!waiter) return 0;
  waiter.finish(
    reason === 'error'
      ? new ReplyError('UNBLOCKED client unblocked via CLIENT UNBLOCK')
      : waiter.options.timeoutReply,
  );
  return 1;
}

const subcommand = (name: string, arity: number, handler: Handler, flags = ''): Command =>
  command(`client|${name}`, arity, `${flags} noscript loading stale`, NO_KEYS, handler);

const toggle =
  (property: 'noEvict' | 'noTouch'): Handler =>
  (session, args) => {
    session[property] = toKeyword(args[2], 'on', 'off') === 'on';
    return OK;
  };

const pause: Handler = (session, args) => {
  if (args.length > 4) throw subcommandError(args);
  const mode = args[3]?.toLowerCase() ?? 'all';
  if (mode !== 'all' && mode !== 'write') return fail('CLIENT PAUSE mode must be WRITE or ALL');
  session.server.pause.start(mode, session.now + toTimeoutInMs(session, args[2]));
  return OK;
};

const unpause: Handler = ({ server }) => {
  server.pause.end();
  return OK;
};

export const clientCommand: Command = container('client', [
  subcommand('id', 2, (session) => session.id),
  subcommand('info', 2, (session) => new Verbatim(describe(session.server, session))),
  subcommand('getname', 2, (session) => session.name || null),
  subcommand('setname', 3, (session, args) => {
    session.name = toLabel(args[2]);
    return OK;
  }),
  subcommand('setinfo', 4, (session, args) => {
    const attribute = args[2].toLowerCase();
    if (attribute !== 'lib-name' && attribute !== 'lib-ver') fail(`Unrecognized option '${args[2]}'`);
    session[attribute === 'lib-name' ? 'libraryName' : 'libraryVersion'] = toLabel(args[3], args[2]);
    return OK;
  }),
  subcommand('reply', 3, (session, args) => {
    const mode = toKeyword(args[2], 'on', 'off', 'skip');
    if (mode === 'skip') session.silentFor = Math.max(session.silentFor, 2);
    else session.silentFor = mode === 'on' ? 0 : Infinity;
    return mode === 'on' ? OK : NO_REPLY;
  }),
  subcommand('tracking', -3, setTracking),
  subcommand('caching', 3, setCaching),
  subcommand('getredir', 2, redirectOf),
  subcommand('trackinginfo', 2, trackingInfo),
  subcommand('no-touch', 3, toggle('noTouch')),
  subcommand('no-evict', 3, toggle('noEvict'), 'admin'),
  subcommand('list', -2, list, 'admin'),
  subcommand('kill', -3, kill, 'admin'),
  subcommand('unblock', -3, unblock, 'admin'),
  subcommand('pause', -3, pause, 'admin'),
  subcommand('unpause', 2, unpause, 'admin'),
]);
