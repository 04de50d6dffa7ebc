import { submit } from '../execution/command-executor';
import { clearTimeout, setImmediate, setTimeout, systemClock } from '../keyspace/clock';
import type { Connection, Interceptor } from '../server/connection';
import type { EngineClock } from '../server/test-clock';
import type { Args } from '../state/command-spec';
import type { Delays, Point } from './delays';
import { commandToHold, describeCommand } from './held-command';
import type { FaultKind, HeldCommand, Move, Step } from './schedule';

/** Turns of the event loop without a request, after which clients are taken to have sent all that they can. */
const QUIET_TURNS = 8;

/** A loop that a test has left running is stopped after this many commands, so that it slows no later run. */
const MAX_COMMANDS_AFTER_END = 1000;

/** Decides the order of one run. */
export interface Policy {
  /** Called while at least one command is held. Undefined, after a wait, has the scheduler ask again. */
  choose(scheduler: Scheduler): Promise<Move | undefined>;
}

interface Lane {
  readonly connection: Connection;
  position: number;
  watched: string[];
  waiting?: { command: Omit<HeldCommand, 'connection' | 'position'>; request: Args; release(): void };
}

/** Holds the commands of one engine's clients, and lets them run one at a time. */
export class Scheduler implements Interceptor {
  readonly isActive = true;
  readonly steps: Step[] = [];
  /** While above 0, no fault strikes. */
  faultFreeSections = 0;
  readonly #next: Interceptor;
  readonly #faults: readonly FaultKind[];
  readonly #delays: Delays;
  readonly #laneOf = new Map<Connection, Lane>();
  /** By the connection's number. */
  readonly #lanes: Lane[] = [];
  #requests = 0;
  #lastFault: Step | undefined;
  #commandsAfterEnd: number | undefined;
  #wake: (() => void) | undefined;

  /** @param next The engine's own hooks and faults, which see each command when its turn has come. */
  constructor(next: Interceptor, faults: readonly FaultKind[], delays: Delays) {
    this.#next = next;
    this.#faults = faults;
    this.#delays = delays;
  }

  /** How many connections have opened so far. */
  get connections(): number {
    return this.#lanes.length;
  }

  get hasOpenConnections(): boolean {
    return [...this.#laneOf.keys()].some(({ session }) => !session.closed);
  }

  nameOf(connection: number): string {
    return this.#lanes[connection]?.connection.session.name ?? '';
  }

  positionOf(connection: number): number {
    return this.#lanes[connection]?.position ?? 0;
  }

  isHeld(connection: number): boolean {
    const lane = this.#lanes[connection];
    return lane?.waiting !== undefined && !lane.connection.session.closed;
  }

  isWriteHeld(connection: number): boolean {
    return this.#lanes[connection]?.waiting?.command.writes ?? false;
  }

  /** How late this connection's next command has come in earlier runs, if it has. */
  delayOf(connection: number): number | undefined {
    return this.#delays.expectedAt(this.#pointOf(connection));
  }

  /** Resolves once the connection has a command held, or after `ms`. */
  async waitFor(connection: number, ms: number): Promise<void> {
    const deadline = systemClock.now() + ms;
    while (!this.#hasEnded && !this.isHeld(connection) && systemClock.now() < deadline) {
      const timer = setTimeout(() => this.#wake?.(), deadline - systemClock.now());
      await this.#nextRequest();
      clearTimeout(timer);
      await this.settle();
    }
    if (ms > 0) this.#delays.noteWait(this.#pointOf(connection), this.isHeld(connection));
  }

  intercept(connection: Connection, request: readonly string[]): boolean {
    const { session } = connection;
    const lane = this.#laneOf.get(connection) ?? { connection, position: 0, watched: [] };
    this.#laneOf.set(connection, lane);
    this.#requests++;
    this.#wake?.();
    const command = commandToHold(session, request);
    if (
      !command ||
      (this.#commandsAfterEnd !== undefined && this.#commandsAfterEnd++ < MAX_COMMANDS_AFTER_END)
    )
      return this.#next.isActive && this.#next.intercept(connection, request);

    const described = describeCommand(session, command, request as Args, lane.watched);
    if (command.name === 'watch') lane.watched.push(...described.keys);
    else if (command.name === 'unwatch' || command.name === 'exec') lane.watched = [];
    void connection.holdRequests(
      new Promise((release) => {
        lane.waiting = { command: described, request: request as Args, release };
      }),
    );
    return true;
  }

  /** Runs commands in the policy's order until `end` is called. */
  async drive(policy: Policy, clock: EngineClock): Promise<void> {
    await this.settle();
    while (!this.#hasEnded) {
      if (this.#held.length === 0) {
        await this.#awaitLateCommand();
        continue;
      }
      const move = await policy.choose(this);
      if (!move || this.#hasEnded || !this.isHeld(move.connection)) continue;
      this.#step(move, clock);
      await this.settle();
    }
  }

  /** From here on, commands run as they arrive. */
  end(): void {
    this.#commandsAfterEnd = 0;
    for (const lane of this.#laneOf.values()) this.#release(lane);
    this.#wake?.();
  }

  /** Waits until replies have been read and answered, and numbers the connections that have opened meanwhile. */
  async settle(): Promise<void> {
    await new Promise<void>((resolve) => {
      let [requests, quiet, turns] = [this.#requests, 0, 0];
      const turn = (): void => {
        quiet = requests === this.#requests ? quiet + 1 : 0;
        requests = this.#requests;
        // A client that never stops sending commands that are not held must not stop the run.
        if (quiet >= QUIET_TURNS || ++turns > 20 * QUIET_TURNS) resolve();
        else setImmediate(turn);
      };
      setImmediate(turn);
    });
    if (this.#lanes.length === this.#laneOf.size) return;
    const opened = [...this.#laneOf.values()].slice(this.#lanes.length);
    this.#lanes.push(...opened.sort((a, b) => a.connection.session.id - b.connection.session.id));
  }

  get #hasEnded(): boolean {
    return this.#commandsAfterEnd !== undefined;
  }

  get #held(): number[] {
    return [...this.#lanes.keys()].filter((connection) => this.isHeld(connection));
  }

  #nextRequest(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }

  async #awaitLateCommand(): Promise<void> {
    const since = systemClock.now();
    while (!this.#hasEnded && this.#held.length === 0) {
      await this.#nextRequest();
      await this.settle();
    }
    for (const connection of this.#held)
      this.#delays.noteDelay(this.#pointOf(connection), systemClock.now() - since);
  }

  #pointOf(connection: number): Point {
    const position = this.positionOf(connection);
    return { connection, position, lastStep: this.steps.at(-1), lastFault: this.#lastFault };
  }

  #step({ connection: number, fault: wanted }: Move, clock: EngineClock): void {
    const lane = this.#lanes[number] as Lane;
    const { connection } = lane;
    const { session } = connection;
    const { command, request } = lane.waiting as NonNullable<Lane['waiting']>;
    const expiry = (this.#faults.includes('expire') ? command.keys : []).reduce((first, key) => {
      const at = Number(session.db.peek(key)?.expiresAt ?? Infinity);
      return at >= clock.now() ? Math.min(first, at) : first;
    }, Infinity);
    // Clients send PING in their handshakes, and many give up if their very first connection fails.
    const isSpared = this.faultFreeSections > 0 || session.server.commands.lookup(request)?.name === 'ping';
    const possibleFaults = this.#faults.filter(
      (kind) => !isSpared && (kind !== 'expire' || expiry < Infinity),
    );
    const fault = possibleFaults.find((kind) => kind === wanted);
    const step: Step = {
      ...command,
      connection: number,
      isLate: this.delayOf(number) !== undefined,
      position: lane.position++,
      fault,
      possibleFaults,
      hadRival: this.#held.length > 1,
      changedData: false,
    };
    this.steps.push(step);
    if (fault) this.#lastFault = step;

    if (fault === 'expire') clock.advance(Math.max(expiry + 1 - clock.now(), 0));
    if (fault === 'cut') session.close();
    connection.beforeReply = (reply) => {
      step.reply = reply;
      if (fault === 'loseReply') session.close();
    };
    const { counters } = session.server.keyspace;
    const { changes } = counters;
    this.#release(lane);
    step.changedData = counters.changes !== changes;
  }

  #release(lane: Lane): void {
    const { connection, waiting } = lane;
    if (!waiting) return;
    delete lane.waiting;
    const { session } = connection;
    if (!session.closed && !(this.#next.isActive && this.#next.intercept(connection, waiting.request)))
      submit(session, waiting.request);
    waiting.release();
  }
}
