import { type Client, ReplyError, type Value } from '@pipewatch/client';
import { expect } from 'vitest';
import { type Commands, commands } from '../../packages/client/src/commands/table';

export type Method = keyof Commands;

export interface Context {
  r: Client;
  /** Unused keys that share the hash tag `tag`. */
  a: string;
  b: string;
  c: string;
  tag: string;
  /** Asserts a reply. Under `binary` and `bigint`, Buffers count as strings and bigints as numbers. */
  is(reply: Promise<unknown>, expected: unknown): Promise<void>;
  /** Skips the rest of the case on a server that refuses this command, as for an option that it lacks. */
  needs(command: string, ...args: Value[]): Promise<void>;
  /** Another client of the same server, closed when the case ends. */
  connect(): Client;
}

export interface Case {
  (context: Context): Promise<void>;
  /** It acts on a whole server or names another database, so a cluster cannot run it. */
  singleServer?: true;
}

export type Cases = { [Name in Method]?: Case };

export const singleServer = (run: Case): Case => Object.assign(run, { singleServer: true as const });

/** Makes cases that start with the data that `fill` stores. */
export function after(fill: (context: Context) => Promise<unknown>): (run: Case) => Case {
  return (run) => (context) => fill(context).then(() => run(context));
}

export interface Setting {
  client: Client;
  /** True if the client has `binary` or `bigint` on. */
  reformatted?: boolean;
  connect(): Client;
  /** Called when the server turns out to lack a command or option. It must throw. */
  skip(reason: string): never;
  /** Sees each call of a command method before it is made. */
  onCall?(method: Method, args: unknown[]): void;
}

function plain(value: unknown): unknown {
  if (typeof value === 'bigint') return Number(value);
  if (Buffer.isBuffer(value)) return value.toString();
  if (Array.isArray(value)) return value.map(plain);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, plain(item)]));
}

let runs = 0;

/** Runs a case, and fails unless it asserted a reply of `method`. Gives the hash tag of its keys. */
export async function runCase(method: Method, run: Case, setting: Setting): Promise<string> {
  const { client } = setting;
  const methodOf = new WeakMap<Promise<unknown>, string>();
  const asserted = new Set<string | undefined>();
  const others: Client[] = [];
  const tag = `{${method}-${process.pid}-${++runs}}`;

  const r = new Proxy(client, {
    get(_, name: Method) {
      const member = client[name] as (...args: unknown[]) => Promise<unknown>;
      if (!Object.hasOwn(commands, name)) return member.bind(client);
      return (...args: unknown[]) => {
        setting.onCall?.(name, args);
        const reply = member.apply(client, args);
        methodOf.set(reply, name);
        return reply;
      };
    },
  });

  try {
    await run({
      r,
      tag,
      a: `${tag}:a`,
      b: `${tag}:b`,
      c: `${tag}:c`,
      async is(reply, expected) {
        const value = await reply;
        expect(setting.reformatted ? plain(value) : value).toStrictEqual(expected);
        asserted.add(methodOf.get(reply));
      },
      async needs(command, ...args) {
        await client.call(command, ...args).catch((error) => {
          if (!(error instanceof ReplyError)) throw error;
          setting.skip(error.message);
        });
      },
      connect() {
        others.push(setting.connect());
        return others.at(-1) as Client;
      },
    });
  } catch (error) {
    if (error instanceof ReplyError && /unknown (sub)?command/i.test(error.message))
      setting.skip(error.message);
    throw error;
  } finally {
    await Promise.all(others.map((other) => other.close()));
  }
  expect(asserted, `the case asserts no reply of ${method}`).toContain(method);
  return tag;
}
