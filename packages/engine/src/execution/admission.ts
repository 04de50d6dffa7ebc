import { error, ReplyError } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { HEAP_FULL, heapCostOf, reserveHeap } from '../state/heap';
import type { Denial, User } from '../state/user';
import type { Command, Session } from './session';

const NO_AUTH = new ReplyError('NOAUTH Authentication required.');
const ALLOWED_WHILE_SUBSCRIBED = /^(?:[ps]?(?:un)?subscribe|ping|quit|reset)$/;
const READ_ONLY = new ReplyError("READONLY You can't write against a read only replica.");
const NO_REPLICAS = new ReplyError('NOREPLICAS Not enough good replicas to write.');
const SHORT_QUEUE = 10_000;
const OUT_OF_MEMORY = new ReplyError("OOM command not allowed when used memory > 'maxmemory'.");

/** ACL DRYRUN names the key or channel. A refusal does not, since the name may be a secret. */
export function explainDenial(user: User, { kind, name }: Denial, naming: boolean): string {
  if (kind === 'command') return `User ${user.name} has no permissions to run the '${name}' command`;
  return naming
    ? `User ${user.name} has no permissions to access the '${name}' ${kind}`
    : `No permissions to access a ${kind}`;
}

/** A script with a `#!` line counts unless its flags say otherwise. One without is judged command by command. */
const mayAddData = (session: Session, command: Command, args: Args): boolean =>
  command.needsMemory ||
  command.declaredFlags?.(session, args)?.some((flag) => flag === 'no-writes' || flag === 'allow-oom') ===
    false;

function needsMemory(session: Session, command: Command, args: Args): boolean {
  // Redis 6.2 refuses to queue anything, as the queue itself takes memory.
  if (session.transaction && command.name !== 'exec' && session.server.version.startsWith('6.'))
    return !['discard', 'quit', 'reset'].includes(command.name);
  return requestsOf(session, command, args).some((each) => mayAddData(session, ...each));
}

/** Why the client's ACL user forbids a request, if it does. */
export function refusalByAcl(session: Session, command: Command, args: Args): ReplyError | undefined {
  const { user } = session.caller;
  const denial = user?.denial(command, args);
  return user && denial && new ReplyError(`NOPERM ${explainDenial(user, denial, false)}`);
}

/** Why a busy script, the client's ACL user or `maxmemory` forbids a request, if any does. */
export function admit(session: Session, command: Command, args: Args): ReplyError | undefined {
  const { isFull, busy } = session.server;
  if (busy && busy.client !== session && !command.has('allow_busy')) return busy.refusal;
  const denial = refusalByAcl(session, command, args);
  if (denial) return denial;
  if (isFull && needsMemory(session, command, args)) return OUT_OF_MEMORY;
  return undefined;
}

/** A transaction that could exhaust Node's heap is refused whole, before any of it runs. */
export function refusalByHeap(
  { transaction }: Session,
  command: Command,
  args: Args,
): ReplyError | undefined {
  if (!transaction || transaction.aborted) return undefined;
  if (command.controlsTransaction && command.name !== 'exec') return undefined;
  // Deleting must work on a full heap, in a transaction too.
  if (!command.needsMemory && transaction.queue.length < SHORT_QUEUE && transaction.heapBytes === 0)
    return undefined;
  return reserveHeap(command.name === 'exec' ? transaction.heapBytes : heapCostOf(command, args))
    ? undefined
    : HEAP_FULL;
}

/** EXEC stands for the requests in its queue. */
const requestsOf = ({ transaction }: Session, command: Command, args: Args): [Command, Args][] =>
  command.name === 'exec' ? (transaction?.queue ?? []) : [[command, args]];

/** A script without a `#!` line counts as a read until it calls a write. */
const anyWrites = (session: Session, requests: [Command, Args][]): boolean =>
  requests.some(
    ([command, args]) =>
      command.writes ||
      (!command.onlyReads && command.declaredFlags?.(session, args)?.includes('no-writes') === false),
  );

/** Why another node of the cluster must serve a request, if it must. A forbidden request is not redirected. */
export function redirectOf(session: Session, command: Command, args: Args): ReplyError | undefined {
  const { router } = session.server.topology;
  if (!router || refusalByAcl(session, command, args)) return undefined;
  const requests = requestsOf(session, command, args);
  return router.redirect(session, requests, anyWrites(session, requests));
}

/** Why a replica, or a primary short of `min-replicas-to-write`, refuses a request, if it does. */
export function refusalByRole(session: Session, command: Command, args: Args): ReplyError | undefined {
  const { keyspace, config, topology } = session.server;
  const required = config['min-replicas-to-write'];
  if (!keyspace.isReplica && (required === 0 || topology.onlineReplicas >= required)) return undefined;
  if (!anyWrites(session, requestsOf(session, command, args))) return undefined;
  return keyspace.isReplica ? READ_ONLY : NO_REPLICAS;
}

/** A read-only script may not run these, and CLIENT PAUSE WRITE holds them back. */
export const mayReplicate = ({ writes, name }: Command): boolean =>
  writes || /^(?:s?publish|pfcount)$/.test(name);

const changesAnything = (session: Session, command: Command, args: Args): boolean =>
  mayReplicate(command) ||
  (/^(?:eval|evalsha|fcall)$/.test(command.name) &&
    !command.declaredFlags?.(session, args)?.includes('no-writes'));

/** Whether CLIENT PAUSE holds a request back. */
export function isPaused(session: Session, command: Command, args: Args): boolean {
  const { mode } = session.server.pause;
  if (mode !== 'write') return mode === 'all';
  return requestsOf(session, command, args).some((each) => changesAnything(session, ...each));
}

/** Why the client's own mode, or a failed disk, forbids a request, if either does. */
export function refusalByMode(session: Session, command: Command): ReplyError | undefined {
  if (!session.authenticated && session.server.config.requirepass !== '' && !command.has('no_auth'))
    return NO_AUTH;
  if (session.transaction && command.has('no_multi'))
    return error('Command not allowed inside a transaction');
  if (
    session.subscriptions.size > 0 &&
    session.protocol === 2 &&
    !ALLOWED_WHILE_SUBSCRIBED.test(command.name)
  ) {
    return error(
      `Can't execute '${command.name}': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context`,
    );
  }
  const { monitors, storage } = session.server;
  if (storage?.refusal) {
    const queue = command.name === 'exec' ? session.transaction?.queue : undefined;
    if (command.writes || queue?.some(([queued]) => queued.writes)) return storage.refusal;
  }
  if (monitors.size > 0 && monitors.has(session) && (command.writes || command.onlyReads)) {
    return error("Replica can't interact with the keyspace");
  }
  return undefined;
}
