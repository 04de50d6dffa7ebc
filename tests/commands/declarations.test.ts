import { createClient, ReplyError } from '@pipewatch/client';
import { beforeAll, describe, expect, test } from 'vitest';
import { type Call, type Command, PLAIN } from '../../packages/client/src/commands/command';
import { readCommandInfo } from '../../packages/client/src/commands/command-info';
import { keysOf } from '../../packages/client/src/commands/key-positions';
import { prepare } from '../../packages/client/src/commands/prepare';
import { rawCommand } from '../../packages/client/src/commands/raw';
import { commands, hasSubcommands } from '../../packages/client/src/commands/table';
import { CommandCatalog } from '../../packages/client/src/routing/command-catalog';
import { hasRedis, redisTarget, useServer } from '../support/targets';
import { cases } from './cases';
import { runCase } from './run-case';
import { isRedis88, useClient } from './support';

/** What is left to `call()` on Redis 8.8, besides modules. A container's name covers its subcommands. */
const WITHOUT_METHOD = {
  'running servers and clusters':
    'cluster debug failover hotkeys latency lolwut module replicaof shutdown slaveof trimslots',
  'used between servers': 'pfdebug pfselftest restore-asking xidmprecord',
  'subcommands for administrators': `
    acl|cat acl|dryrun acl|genpass acl|getuser acl|load acl|log acl|save
    client|caching client|getredir client|no-evict client|no-touch client|pause client|setinfo client|tracking
    client|trackinginfo client|unblock client|unpause
    command|docs command|getkeys command|getkeysandflags command|info command|list
    function|stats memory|doctor memory|malloc-stats memory|purge memory|stats`,
};

type Info = [
  name: string,
  arity: number,
  flags: string[],
  first: number,
  last: number,
  step: number,
  ...rest: unknown[],
];

const declared = Object.values(commands) as Command[];
const liveName = (command: Command): string => command.name.toLowerCase().replace(' ', '|');
const withoutServer = new CommandCatalog({ send() {} });
const rawCall = (line: string): Call => {
  const [name, ...args] = line.split(' ');
  return withoutServer.complete([prepare(rawCommand(name), args, PLAIN)])[0];
};

function isRefused(name: string): boolean {
  try {
    rawCall(name.replace('|', ' '));
    return false;
  } catch {
    return true;
  }
}

test('no method sends what call() refuses', () => {
  expect(declared.map(liveName).filter(isRefused)).toEqual([]);
});

test('methods that send the same command agree on its access, which call() takes from any of them', () => {
  expect(declared.filter((command) => rawCommand(command.name).access !== command.access)).toEqual([]);
});

describe.skipIf(!hasRedis)("against the server's own command table", () => {
  const server = useServer(redisTarget);
  const client = useClient(server);
  const live = new Map<string, Info>();
  const flagsOf = (command: Command) => (live.get(liveName(command)) ?? live.get(command.id))?.[2];

  beforeAll(async () => {
    for (const info of await client().call<Info[]>('COMMAND')) {
      live.set(info[0].toLowerCase(), info);
      for (const subcommand of (info[9] ?? []) as Info[]) live.set(subcommand[0], subcommand);
    }
  });

  async function expectLiveKeys(call: Call): Promise<void> {
    const line = [call.command.word, ...call.args];
    const keys = await client()
      .call<string[]>('COMMAND', 'GETKEYS', line)
      .catch((error) => {
        if (error instanceof ReplyError && /no key arguments|Invalid arguments/.test(error.message))
          return [];
        throw error;
      });
    expect.soft(keysOf(call)?.map(String).sort(), line.join(' ')).toEqual(keys.sort());

    const described = readCommandInfo([live.get(call.command.id)] as never);
    const find = (described?.subcommands?.get(String(call.args[0])) ?? described)?.traits.keys;
    // Key specifications are misled by a name that spells an option, and so is the server's own use of them.
    if (typeof find !== 'function' || / (streams|store) /.test(line.join(' '))) return;
    const learnt = find(call.args).map((at) => String(call.args[at]));
    if (learnt.length > 0 || !hasSubcommands(call.command.word))
      expect.soft(learnt.sort(), `as learnt: ${line.join(' ')}`).toEqual(keys);
  }

  test('every command has a method, or is listed as having none', async ({ skip }) => {
    if (!(await isRedis88(client()))) skip('The list is that of Redis 8.8.');
    const covered = new Set(declared.flatMap((command) => [command.id, liveName(command)]));
    const missing = [...live.keys()].filter((name) => {
      const [container, subcommand] = name.split('|');
      if (live.get(name)?.[2].includes('module')) return false;
      if (subcommand === 'help' || (subcommand !== undefined && !covered.has(container as string)))
        return false;
      return !covered.has(name) && !isRefused(name);
    });
    expect(missing.sort()).toEqual(Object.values(WITHOUT_METHOD).join(' ').trim().split(/\s+/).sort());
    expect(declared.map(liveName).filter((name) => !live.has(name))).toEqual([]);
  });

  test('nothing that the server flags as a write may be sent twice', () => {
    const resendable = [...live.keys()]
      .filter((name) => !isRefused(name))
      .map((name) => rawCommand(name.replace('|', ' ')));
    const writes = resendable.filter(
      (command) => command.access !== 'write' && flagsOf(command)?.includes('write'),
    );
    expect(writes.map(liveName)).toEqual([]);
  });

  test('nothing that the server flags as read-only counts as a write', () => {
    const reads = declared.filter(
      (command) => command.access === 'write' && flagsOf(command)?.includes('readonly'),
    );
    expect(reads.map(liveName)).toEqual([]);
  });

  test('each read that tx offers is read-only and has keys to watch, but for PING and TIME', () => {
    const unguarded = declared.filter((command) => {
      const [, , flags, firstKey] = live.get(command.id) ?? [];
      if (command.access !== 'read' || flags === undefined) return false;
      return !flags.includes('readonly') || (firstKey === 0 && !flags.includes('movablekeys'));
    });
    expect(unguarded.map(liveName).sort()).toEqual(['ping', 'time']);
  });

  test('every blocking command takes a connection of its own, or is refused', () => {
    const blocking = [...live].filter(([, info]) =>
      [...info[2], ...(info[6] as string[])].some((flag) => /^@?blocking$/.test(flag)),
    );
    const names = blocking.map(([name]) => name).filter((name) => !isRefused(name));
    const timed = declared.filter((command) => command.blockingTime && live.has(command.id));
    expect(names.sort()).toEqual(timed.map(liveName).sort());
  });

  test('each read whose reply the server calls random or timed is volatile', () => {
    const cacheable = declared.filter((command) => command.access === 'read' && !command.volatile);
    const tipsOf = (command: Command) => (live.get(liveName(command))?.[7] ?? []) as string[];
    const random = cacheable.filter((command) => tipsOf(command).includes('nondeterministic_output'));
    expect(random.map(liveName)).toEqual([]);
  });

  test('keys are found where COMMAND GETKEYS finds them, in every call of every case', async () => {
    const calls: Call[] = [];
    const skipped = new Error('skipped');
    for (const [method, run] of cases) {
      const own: Call[] = [];
      await runCase(method, run, {
        client: client(),
        connect: () => createClient(server.url),
        skip() {
          own.length = 0;
          throw skipped;
        },
        onCall(name, args) {
          if (name === method) own.push(prepare(commands[name] as Command, [...args], PLAIN));
        },
      }).catch((error) => expect(error).toBe(skipped));
      calls.push(...own);
    }
    expect(calls.length).toBeGreaterThan(250);
    // A sharded channel is no key to the server, but it does choose the slot.
    for (const call of calls) if (call.command.id !== 'spublish') await expectLiveKeys(call);
  });

  test.for([
    'SORT k BY w* LIMIT 0 1 GET # GET h*->f STORE d',
    'SORT k BY store GET store',
    'GEORADIUS k 1 2 3 km COUNT 1 STORE d',
    'GEORADIUSBYMEMBER k store 3 km STOREDIST d',
    'XREADGROUP GROUP streams streams STREAMS a b > >',
    'XGROUP CREATE k g $',
    'XINFO CONSUMERS k g',
    'MEMORY USAGE k',
    'MIGRATE h 1  0 5 AUTH2 user secret KEYS a b',
    'VADD k VALUES 1 1 e',
  ])('keys are found in the raw command %s', async (line, { skip }) => {
    const call = rawCall(line);
    if (!live.has(call.command.id)) skip();
    await expectLiveKeys(call);
  });

  test('keys at fixed places are found in every command, with a method or without', () => {
    for (const [name, [, arity, flags, first, last, step]] of live) {
      if (isRefused(name) || flags.includes('movablekeys') || first === 0) continue;
      const words = name.split('|');
      const count = Math.abs(arity) + (arity < 0 ? 2 * step : 0);
      while (words.length < count) words.push(`arg${words.length}`);
      const end = last < 0 ? count + last : last;
      const expected = words.filter((_, at) => at >= first && at <= end && (at - first) % step === 0);
      const found = keysOf(rawCall(words.join(' ')));
      // Before 7.0 the keys of subcommands are reported for their container, so they need a real subcommand.
      const isContainer = declared.some((command) => command.id === name && command.subcommand);
      if (found !== undefined && !isContainer) expect.soft(found, name).toEqual(expected);
    }
  });
});
