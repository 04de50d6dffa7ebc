import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, type TestContext } from 'vitest';
import type { Clock } from '../../packages/engine/src/keyspace/clock';
import { createServerState } from '../../packages/engine/src/server/engine';
import type { ServerOptions } from '../../packages/engine/src/server/options';
import { serve } from '../../packages/engine/src/server/serve';
import { RawConnection } from '../support/raw-connection';

/** A connection that closes with the test. */
export async function open(server: { url: string }, protocol?: 2 | 3): Promise<RawConnection> {
  const connection = await RawConnection.open(server, protocol);
  onTestFinished(() => connection.close());
  return connection;
}

/** An engine for one test, with its state and a first connection. */
export async function start({ clock, ...options }: ServerOptions & { clock?: Clock } = {}) {
  const state = createServerState(clock);
  const engine = await serve(state, options);
  onTestFinished(() => engine.close());
  return { state, engine, client: await open(engine) };
}

/** Sends a command that blocks, and returns once the server has run it. */
export async function block(client: RawConnection, request: string): Promise<void> {
  client.writeBytes(`PING\r\n${request}\r\n`);
  expect(await client.read()).toBe('PONG');
}

export async function requireReferenceVersion(context: TestContext, server: { url: string }): Promise<void> {
  const info = String(await (await open(server)).call('INFO', 'server'));
  context.skip(
    !info.includes('redis_version:8.8.'),
    'The engine follows Redis 8.8, and this is another server.',
  );
}

/** A connection to a flushed server, in a test that holds for Redis 8.8 only. */
export async function openEmptied(context: TestContext, server: { url: string }, protocol?: 2 | 3) {
  await requireReferenceVersion(context, server);
  const client = await open(server, protocol);
  await client.call('FLUSHALL');
  return client;
}

/** A clock that moves only when told to. */
export class SteppedClock implements Clock {
  time = 1_700_000_000_000;
  readonly #timers = new Set<{ time: number; callback(): void }>();

  now(): number {
    return this.time;
  }

  schedule(time: number, callback: () => void): () => void {
    const timer = { time, callback };
    this.#timers.add(timer);
    return () => this.#timers.delete(timer);
  }

  advance(ms: number): void {
    this.time += ms;
    for (const timer of this.#timers) {
      if (timer.time <= this.time && this.#timers.delete(timer)) timer.callback();
    }
  }
}

/** A folder that goes with the test. Ask for it first, so that it is removed after its engine has closed. */
export function freshFolder(): string {
  const dir = mkdtempSync(join(tmpdir(), 'pipewatch-engine-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** Sends requests one by one, each split at its spaces, and gives their replies. */
export async function run(client: RawConnection, ...requests: string[]) {
  const replies = [];
  for (const request of requests) replies.push(await client.call(...request.split(' ')));
  return replies;
}

const CLI = fileURLToPath(new URL('../../packages/engine/src/cli.ts', import.meta.url));

/** Runs `pipewatch-engine` until the test ends. */
export function spawnEngine(args: string[], nodeFlags: string[] = []) {
  const child = spawn(process.execPath, [...nodeFlags, '--import', 'tsx', CLI, ...args]);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) child[name].on('data', (text) => (output[name] += text));
  const exited = once(child, 'close').then(([code, signal]) => ({ code, signal, ...output }));
  const kill = (signal: NodeJS.Signals = 'SIGKILL') => {
    child.kill(signal);
    return exited;
  };
  onTestFinished(async () => void (await kill()));
  const firstOutput = once(child.stdout, 'data');
  async function ready(): Promise<{ url: string }> {
    await Promise.race([firstOutput, exited]);
    const url = /redis:\S+/.exec(output.stdout)?.[0];
    if (!url) throw new Error(`The engine did not start: ${output.stderr}`);
    return { url };
  }
  return { pid: child.pid as number, ready, exited, kill };
}
