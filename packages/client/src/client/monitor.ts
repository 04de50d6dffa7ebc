import { addAbortListener, removeAbortListener } from '../abort';
import { withoutContext } from '../async-context';
import type { CallSettings } from '../commands/command';
import type { Connection } from '../connection/connection';
import { ask, ownQuery, PING, tell } from '../connection/internal-commands';
import { NO_RESENDS } from '../connection/owner';
import { type ActiveLimit, limitCall } from '../deadline';
import { ClosedError, ReplyError } from '../errors';
import { checkOptions } from '../options-check';
import { retry, retryDelay } from '../retry';
import type { Primary } from '../routing/router';
import { sleep } from '../timers';
import { isMonitorLine, type MonitoredCommand, parseMonitorLine } from './monitor-line';
import { SUBSCRIBE_RULES, type SubscriberSettings } from './pubsub/subscriber';
import { Listener, type SubscribeOptions } from './pubsub/subscription';

export type MonitorHandler<Text = string> = (command: MonitoredCommand<Text>) => unknown;

/** Without a handler, read the commands with `for await`. Leaving the loop stops the monitor. */
export interface Monitor<Text = string> extends AsyncIterable<MonitoredCommand<Text>>, AsyncDisposable {
  stop(): Promise<void>;
}

type Text = string | Buffer;

const MONITOR = ownQuery('MONITOR');
/** How often the connections are tested and compared with the list of primaries. */
const CHECK_EVERY = 5000;
/** Marks the PINGs that test a monitor's connection, which are not reported. */
const HEARTBEAT = 'pipewatch-monitor';
const HEARTBEAT_LINE = `] "PING" "${HEARTBEAT}"`;

/** Keeps a MONITOR connection open to each primary, across reconnects and failovers. */
export class ServerMonitor implements Monitor<Text> {
  readonly #settings: SubscriberSettings;
  /** Holds whole lines, each with its server in place of a channel. They are parsed as they are read. */
  readonly #listener: Listener;
  readonly #connections = new Map<Primary, Connection>();
  readonly #stopping = new AbortController();
  readonly #signals: readonly AbortSignal[];
  readonly #onAbort = { aborted: () => void this.stop() };
  #pause: AbortController | undefined;
  #hasGap = false;

  /** `signals` stop the monitor. */
  constructor(
    settings: SubscriberSettings,
    handler: MonitorHandler<Text> | undefined,
    options: SubscribeOptions,
    signals: readonly AbortSignal[],
  ) {
    checkOptions('monitor()', options, SUBSCRIBE_RULES);
    const onLine = handler && ((line: Text, server: string) => handler(this.#parse(line, server)));
    this.#settings = settings;
    this.#signals = signals;
    this.#listener = new Listener(onLine, options, async () => this.#end(), settings.events.report);
  }

  /** Resolves when every primary has confirmed. */
  async start(limits: CallSettings): Promise<this> {
    const { keepAlive, reconnectWait } = this.#settings;
    const { signal } = this.#stopping;
    keepAlive.hold();
    for (const given of this.#signals) addAbortListener(given, this.#onAbort);
    let limit: ActiveLimit | undefined;
    try {
      await new Promise((resolve, reject) => {
        limit = limitCall({ cancel: reject }, limits);
        retry(() => this.#attachAll(), { limit: reconnectWait, signal }).then(resolve, reject);
      });
    } catch (error) {
      void this.stop();
      throw error;
    } finally {
      limit?.clear();
    }
    withoutContext(() => void this.#keepAttached());
    return this;
  }

  stop(): Promise<void> {
    return this.#listener.unsubscribe();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  [Symbol.asyncIterator](): AsyncIterator<MonitoredCommand<Text>, undefined> {
    const lines = this.#listener[Symbol.asyncIterator]();
    return {
      next: async () => {
        const step = await lines.next();
        return step.done ? step : { value: this.#parse(step.value.message, step.value.channel) };
      },
      return: () => this.stop().then(() => ({ done: true, value: undefined })),
    };
  }

  #parse(line: Text, server: string): MonitoredCommand<Text> {
    return parseMonitorLine(line as string, server, this.#settings.binary);
  }

  #end(): void {
    this.#stopping.abort();
    this.#pause?.abort();
    for (const signal of this.#signals) removeAbortListener(signal, this.#onAbort);
    for (const primary of this.#connections.keys()) this.#detach(primary);
    this.#settings.keepAlive.release();
  }

  #throwIfStopped(): void {
    if (this.#stopping.signal.aborted) throw new ClosedError();
  }

  async #attachAll(): Promise<void> {
    this.#throwIfStopped();
    const primaries = await this.#settings.router.primaries();
    // A primary that has become a replica would repeat the writes of its successor.
    for (const known of this.#connections.keys()) if (!primaries.includes(known)) this.#detach(known);
    const missing = primaries.filter((primary) => !this.#connections.has(primary));
    // All must settle before the next round, which would otherwise attach to a primary twice.
    for (const outcome of await Promise.allSettled(missing.map((primary) => this.#attach(primary)))) {
      if (outcome.status === 'rejected') throw outcome.reason;
    }
  }

  async #attach(primary: Primary): Promise<void> {
    const connection = await primary.dial();
    connection.handTo({
      ...NO_RESENDS,
      closed: (error, unanswered) => {
        NO_RESENDS.closed(error, unanswered, connection);
        if (this.#connections.get(primary) !== connection) return;
        this.#connections.delete(primary);
        this.#hasGap = true;
        this.#pause?.abort();
      },
    });
    connection.sendPushesTo({
      decoding: 'text',
      isSubscriber: false,
      take: () => false,
      takeLine: (line) => {
        if (!isMonitorLine(line)) return false;
        if (!line.endsWith(HEARTBEAT_LINE) && !this.#stopping.signal.aborted)
          this.#listener.deliver(line, connection.address, undefined);
        return true;
      },
    });
    try {
      await ask(connection, MONITOR);
      this.#throwIfStopped();
      if (connection.failure) throw connection.failure;
      this.#connections.set(primary, connection);
    } catch (error) {
      connection.destroy(error as Error);
      throw error;
    }
  }

  #detach(primary: Primary): void {
    const connection = this.#connections.get(primary);
    this.#connections.delete(primary);
    connection?.destroy(new ClosedError());
  }

  async #keepAttached(): Promise<void> {
    const { signal } = this.#stopping;
    for (let failures = 0; !signal.aborted; ) {
      this.#pause = new AbortController();
      if (!this.#hasGap) await sleep(CHECK_EVERY, this.#pause.signal, true);
      if (this.#hasGap) await sleep(retryDelay(++failures), signal);
      for (const connection of this.#connections.values())
        if (connection.isIdle) tell(connection, PING, [HEARTBEAT]);
      const hadGap = this.#hasGap;
      this.#hasGap = false;
      try {
        await this.#attachAll();
        failures = 0;
        if (hadGap) this.#listener.restored();
      } catch (error) {
        this.#hasGap = true;
        if (error instanceof ReplyError && error.code === 'NOPERM') this.#listener.fail(error);
        else if (!signal.aborted) this.#settings.events.emit('error', error as Error);
      }
    }
  }
}
