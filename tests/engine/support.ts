import { expect, onTestFinished, type TestContext } from 'vitest';
import type { Clock } from '../../packages/engine/src/keyspace/clock';
import { createHub, type EngineOptions, serve } from '../../packages/engine/src/server/engine';
import { RawConnection } from '../support/raw-connection';

/** A connection that closes with the test. */
export async function open(server: { url: string }, protocol?: 2 | 3): Promise<RawConnection> {
  const connection = await RawConnection.open(server, protocol);
  onTestFinished(() => connection.close());
  return connection;
}

/** An engine for one test, with its hub and a first connection. */
export async function start({ clock, ...options }: EngineOptions & { clock?: Clock } = {}) {
  const hub = createHub(clock);
  const engine = await serve(hub, options);
  onTestFinished(() => engine.close());
  return { hub, engine, client: await open(engine) };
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
