import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';
import { setTimeout } from '../keyspace/clock';
import type { Engine } from './engine';

const NEW_SOCKETS = 'net.client.socket';
const CHECK_MS = 250;
/**
 * The engine closes after this many checks find it unused, which lets a client that was cut off reconnect.
 */
const IDLE_CHECKS = 8;

/** What to do with each socket of this process that connects to an engine, by the engine's port. */
const listeners = new Map<number, (socket: Socket) => void>();

function onSocket(message: unknown): void {
  const { socket } = message as { socket: Socket };
  socket.once('connect', () => listeners.get(socket.remotePort ?? 0)?.(socket));
}

function abandon(socket: Socket): void {
  // Pipewatch's own client keeps the process alive by a timer, which it gives up at this event.
  socket.unref().emit('pipewatch:abandoned');
}

/**
 * Tests leave clients open: one that fails never reaches the lines that close them. Closing the engine under those
 * clients would have them reconnect and report errors for ever. So the engine stays until they have gone, and neither
 * it nor their sockets keep the process alive.
 */
export class LeftoverClients {
  readonly #engine: Engine;
  readonly #sockets = new Set<Socket>();
  #isRunOver = false;

  constructor(engine: Engine) {
    this.#engine = engine;
    if (listeners.size === 0) subscribe(NEW_SOCKETS, onSocket);
    listeners.set(engine.port, (socket) => {
      this.#sockets.add(socket);
      socket.once('close', () => this.#sockets.delete(socket));
      if (this.#isRunOver) abandon(socket);
    });
  }

  async closeNow(): Promise<void> {
    listeners.delete(this.#engine.port);
    if (listeners.size === 0) unsubscribe(NEW_SOCKETS, onSocket);
    await this.#engine.close();
  }

  closeWhenUnused(isInUse = (): boolean => this.#sockets.size > 0): void {
    this.#isRunOver = true;
    this.#engine.unref();
    for (const socket of this.#sockets) abandon(socket);
    let idleChecks = 0;
    const check = (): void => {
      idleChecks = isInUse() ? 0 : idleChecks + 1;
      if (idleChecks < IDLE_CHECKS) setTimeout(check, CHECK_MS).unref();
      else void this.closeNow();
    };
    // The first timer keeps the process alive, for a program that goes on to close its clients gracefully.
    const timer = setTimeout(check, CHECK_MS);
    if (this.#sockets.size === 0) timer.unref();
  }
}
