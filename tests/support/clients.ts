import { randomUUID } from 'node:crypto';
import type { Client, ClientOptions, ClusterOptions } from '@pipewatch/client';
import { afterAll } from 'vitest';

/** The options that every topology takes. */
export type SharedOptions = Omit<ClusterOptions, keyof Omit<ClusterOptions, keyof ClientOptions>>;
/** Makes a new client of the server, cluster or sentinel group under test. */
export type Connect = (options?: SharedOptions) => Client;

/** Like `connect`, and closes its clients when the enclosing suite ends. */
export function useClients(connect: Connect): Connect {
  const clients: Client[] = [];
  afterAll(() => Promise.all(clients.map((client) => client.close({ timeout: 0 }))));
  return (options) => {
    const client = connect(options);
    clients.push(client);
    return client;
  };
}

/** Key names that no other test uses, all in one cluster slot: `const [a, b] = freshKeys()`. */
export function* freshKeys(): Generator<string, never> {
  const tag = randomUUID();
  for (let index = 0; ; index++) yield `{${tag}}:${index}`;
}

/** What `promise` rejects with. Fails if it resolves. */
export function failureOf(promise: Promise<unknown>): Promise<Error & Record<string, unknown>> {
  return promise.then(
    (value) => Promise.reject(new Error(`Expected a rejection, but got ${JSON.stringify(value)}`)),
    (error) => error,
  );
}

/** A promise that the test resolves by hand. */
export function gate<T = void>(): { opened: Promise<T>; open(value: T): void } {
  let open!: (value: T) => void;
  const opened = new Promise<T>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

export const never = (): Promise<never> => new Promise(() => {});
