import { type Command, query, takes, write } from '../command';
import { allKeys } from '../key-finders';
import { raw } from '../readers';
import { keyless, withSecrets } from '../traits';

const each = (names: string, declare: (name: string) => Command): Command[] => names.split(' ').map(declare);

/**
 * Core commands that only `call` or the client itself sends. A container stands for those of its subcommands
 * that have no method. With these declared, administration never waits for the server to describe a command.
 */
export const withoutMethod: readonly Command[] = [
  ...each(
    'CLIENT CLUSTER FAILOVER FUNCTION HOTKEYS LATENCY MEMORY REPLICAOF SCRIPT SHUTDOWN SLAVEOF',
    (name) => write(name, takes(), raw, keyless),
  ),
  ...each('ACL DEBUG MODULE SENTINEL', (name) => write(name, takes(), raw, keyless, withSecrets)),
  // COMMAND GETKEYS takes a whole command line.
  query('COMMAND', takes(), raw, keyless, withSecrets),
  query('LOLWUT', takes(), raw, keyless),
  query('WATCH', takes(), raw, { keys: allKeys }),
];
