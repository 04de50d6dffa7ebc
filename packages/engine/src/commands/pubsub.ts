import type { Command } from '../execution/session';
import { Frames, push } from '../protocol/reply';
import type { SubscriptionKind } from '../state/pubsub';
import { matchesGlob } from '../values/glob';
import { fail, subcommandError } from './arguments';
import { ALL_KEYS, command, container, KEY, NO_KEYS } from './define';

const FLAGS = 'pubsub loading stale';
const SUBSCRIPTION_FLAGS = 'pubsub noscript loading stale';

function subscription(prefix: string, kind: SubscriptionKind): Command[] {
  const keys = kind === 'shard' ? ALL_KEYS : NO_KEYS;
  const [subscribe, unsubscribe] = [`${prefix}subscribe`, `${prefix}unsubscribe`];
  return [
    command(subscribe, -2, `denyoom ${SUBSCRIPTION_FLAGS}`, keys, ({ subscriptions, canBlock }, args) => {
      if (kind === 'shard' && !canBlock) fail("SSUBSCRIBE isn't allowed for a DENY BLOCKING client");
      const confirmations = args.slice(1).map((name) => {
        subscriptions.add(kind, name);
        return push([subscribe, name, subscriptions.count(kind)]);
      });
      return new Frames(confirmations);
    }),
    command(unsubscribe, -1, SUBSCRIPTION_FLAGS, keys, ({ subscriptions }, args) => {
      const names = args.length > 1 ? args.slice(1) : [...subscriptions.names[kind]];
      const confirmations = (names.length > 0 ? names : [null]).map((name) => {
        if (name !== null) subscriptions.remove(kind, name);
        return push([unsubscribe, name, subscriptions.count(kind)]);
      });
      return new Frames(confirmations);
    }),
  ];
}

const introspection = (prefix: string, kind: SubscriptionKind): Command[] => [
  command(`pubsub|${prefix}channels`, -2, FLAGS, NO_KEYS, ({ server }, args) => {
    if (args.length > 3) throw subcommandError(args);
    return server.pubsub.subscribers[kind]
      .keys()
      .filter((name) => args.length === 2 || matchesGlob(args[2], name));
  }),
  command(`pubsub|${prefix}numsub`, -2, FLAGS, NO_KEYS, ({ server }, args) =>
    args.slice(2).flatMap((name) => [name, server.pubsub.subscribers[kind].valuesOf(name)?.size ?? 0]),
  ),
];

export const pubsubCommands: Command[] = [
  ...subscription('', 'channel'),
  ...subscription('p', 'pattern'),
  ...subscription('s', 'shard'),
  command('publish', 3, `${FLAGS} fast`, NO_KEYS, ({ server }, args) =>
    server.pubsub.publish(args[1], args[2]),
  ),
  command('spublish', 3, `${FLAGS} fast`, KEY, ({ server }, args) =>
    server.pubsub.publishToShard(args[1], args[2]),
  ),
  container('pubsub', [
    ...introspection('', 'channel'),
    ...introspection('shard', 'shard'),
    command('pubsub|numpat', 2, FLAGS, NO_KEYS, ({ server }) => server.pubsub.subscribers.pattern.size),
  ]),
];
