import type { Session } from '../execution/session';
import { OK, type Reply, record, SYNTAX_ERROR, set } from '../protocol/reply';
import type { Client, Tracking } from '../state/client';
import type { Args } from '../state/command-spec';
import { fail, Options, toInteger, toKeyword } from './arguments';

function checkPrefixes(prefixes: string[], existing: string[]): void {
  for (const [i, prefix] of prefixes.entries()) {
    const overlaps = (other: string): boolean => other.startsWith(prefix) || prefix.startsWith(other);
    const old = existing.find(overlaps);
    const other = old ?? prefixes.slice(i + 1).find(overlaps);
    if (other === undefined) continue;
    const which = old === undefined ? 'another provided' : 'an existing';
    fail(
      `Prefix '${prefix}' overlaps with ${which} prefix '${other}'. Prefixes for a single client must not overlap.`,
    );
  }
}

function chooseMode(words: Set<string>, current: Tracking | undefined): Tracking['mode'] {
  const [mode, second] = (['bcast', 'optin', 'optout'] as const).filter((each) => words.has(each));
  const advice = 'before disabling tracking for this client, and then re-enabling it with a different mode.';
  if (current && (current.mode === 'bcast') !== (mode === 'bcast'))
    fail(`You can't switch BCAST mode on/off ${advice}`);
  if (second && mode === 'bcast') fail('OPTIN and OPTOUT are not compatible with BCAST');
  if (second) fail("You can't specify both OPTIN mode and OPTOUT mode");
  if (mode && current?.mode && mode !== current.mode) fail(`You can't switch OPTIN/OPTOUT mode ${advice}`);
  return mode;
}

export function setTracking(session: Session, args: Args): Reply {
  const { tracker, clients } = session.server;
  const words = new Set<string>();
  const prefixes: string[] = [];
  let redirect: Client | undefined;
  for (const options = new Options(args, 3); options.remaining > 0; ) {
    const word = toKeyword(options.value(), 'redirect', 'prefix', 'bcast', 'optin', 'optout', 'noloop');
    words.add(word);
    if (word === 'prefix') prefixes.push(options.value());
    if (word !== 'redirect') continue;
    if (redirect) fail('A client can only redirect to a single other client');
    const id = toInteger(options.value());
    redirect =
      [...clients].find((other) => other.id === id) ??
      fail('The client ID you want redirect to does not exist');
  }
  if (toKeyword(args[2], 'on', 'off') === 'off') {
    tracker.stop(session);
    return OK;
  }
  if (prefixes.length > 0 && !words.has('bcast')) fail('PREFIX option requires BCAST mode to be enabled');
  const mode = chooseMode(words, session.tracking);
  const existing = session.tracking?.prefixes ?? [];
  checkPrefixes(prefixes, existing);
  if (mode === 'bcast' && prefixes.length === 0) prefixes.push('');
  tracker.start(session, {
    mode,
    prefixes: [...new Set([...existing, ...prefixes])].sort(),
    noLoop: words.has('noloop'),
    redirect,
    excepted: false,
  });
  return OK;
}

export function setCaching({ tracking }: Session, args: Args): Reply {
  if (!tracking)
    fail(
      'CLIENT CACHING can be called only when the client is in tracking mode with OPTIN or OPTOUT mode enabled',
    );
  const answer = args[2].toLowerCase();
  if (answer !== 'yes' && answer !== 'no') throw SYNTAX_ERROR;
  const mode = answer === 'yes' ? 'optin' : 'optout';
  if (tracking.mode !== mode)
    fail(
      `CLIENT CACHING ${answer.toUpperCase()} is only valid when tracking is enabled in ${mode.toUpperCase()} mode.`,
    );
  tracking.excepted = true;
  return OK;
}

export const redirectOf = ({ tracking }: Client): number => (tracking ? (tracking.redirect?.id ?? 0) : -1);

export function trackingInfo(session: Session): Reply {
  const { tracking } = session;
  const flags = [
    tracking ? 'on' : 'off',
    tracking?.mode,
    tracking?.excepted && (tracking.mode === 'optin' ? 'caching-yes' : 'caching-no'),
    tracking?.noLoop && 'noloop',
    tracking?.redirect?.closed && 'broken_redirect',
  ].filter((flag) => typeof flag === 'string');
  return record({ flags: set(flags), redirect: redirectOf(session), prefixes: tracking?.prefixes ?? [] });
}
