import type { ClientName } from '../drivers';
import type { Driver, Raw, Target } from '../drivers/driver';

/** `distant` is the plain server behind a proxy that adds to the round trip. */
export type ServerKind = 'plain' | 'tls' | 'cluster' | 'distant';

export interface Context {
  client: ClientName;
  driver: Driver;
  target: Target;
  /** Another client of the same kind. */
  connect(): Promise<Driver>;
  /** A key that no other contestant uses. */
  key(name: string | number): string;
}

export interface Run {
  call(index: number, caller: number): Promise<unknown>;
  /** Throws if a reply is wrong. */
  check?(reply: unknown, index: number): void;
  /** Throws if the server's data is wrong after `calls` calls in all. */
  audit?(calls: number): Promise<void>;
}

export interface Workload {
  id: string;
  title: string;
  /**
   * The least ratio to the best peer's rate. Where Redis limits the rate, 'cpu' asks for a third of the CPU time that
   * the thriftiest peer needs. A row without a target is only for the record.
   */
  target?: number | 'cpu';
  /** A bound on the 99th percentile of latency: the best peer's, or milliseconds. */
  p99?: 'peers' | number;
  server?: ServerKind;
  /** In each process. */
  callers: number;
  /** How many processes of each client run side by side. Default 1. */
  processes?: number;
  /** For a workload with much code for V8 to compile. Default: one round. */
  warmUpMs?: number;
  /** Commands, messages or entries that one call stands for. */
  unitsPerCall?: number;
  prepare(context: Context): Promise<Run>;
}

export function expectEqual(actual: unknown, expected: unknown): void {
  if (actual === expected) return;
  if (actual instanceof Buffer && expected instanceof Buffer && actual.equals(expected)) return;
  throw new Error(`Expected ${String(expected).slice(0, 80)}, got ${String(actual).slice(0, 80)}`);
}

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

export const cycle = <T>(items: readonly T[], index: number): T => items[index % items.length] as T;

export async function store({ driver }: Context, keys: string[], values: Raw[]): Promise<void> {
  await Promise.all(keys.map((key, index) => driver.set(key, cycle(values, index))));
}
