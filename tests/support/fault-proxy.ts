import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { CommandScanner, type ScannedCommand } from './command-scanner';
import { freePort } from './redis-process';
import { seededRandom } from './seeded-random';

export type Direction = 'toServer' | 'toClient';
/** A command's name in upper case, or a test of its name and arguments. */
export type CommandMatch = string | ((args: string[]) => boolean);
/** Matches the commit script, when `command` is among those that it is to run. */
export const stepWith =
  (command: string): CommandMatch =>
  (args) =>
    /^EVAL/.test(args[0] ?? '') && args.includes(command);

/** Matches EXEC, except that of the check by which a client makes sure that WATCH works on Redis before 7.4. */
export function callersExec(): CommandMatch {
  let isCheck = false;
  return ([name, key]) => {
    if (name !== 'EXEC') isCheck = name === 'EXISTS' && key?.includes(':pipewatch:probe:') === true;
    return name === 'EXEC' && !isCheck;
  };
}

export type ProxyTarget = { url: string } | { port: number };

export interface Traffic {
  /** Each command that clients sent, whether or not it got through: the name, then the arguments. */
  commands: { link: number; args: string[] }[];
  /** Each piece that the proxy read, in order. */
  chunks: { link: number; direction: Direction; bytes: Buffer }[];
  names(): string[];
}

const DIRECTIONS = ['toServer', 'toClient'] as const;

/** One client connection and its connection to the server. */
export class Link {
  readonly scanner = new CommandScanner();
  /** Resolves once the server's side has closed, so the server has run all that it was given. */
  readonly serverClosed: Promise<void>;
  readonly #sinks: Record<Direction, Socket>;
  readonly #held: Partial<Record<Direction, Buffer[]>> = {};
  isCut = false;

  constructor(
    /** Counts the proxy's connections from 0. */
    readonly id: number,
    readonly client: Socket,
    readonly server: Socket,
  ) {
    this.#sinks = { toServer: server, toClient: client };
    this.serverClosed = new Promise((resolve) => server.on('close', () => resolve()));
    // Every failure is followed by a close.
    client.on('error', () => {}).on('drain', () => server.resume());
    server.on('error', () => {}).on('drain', () => client.resume());
    client.on('end', () => this.#passClose('toServer')).on('close', () => this.#passClose('toServer'));
    client.on('close', () => server.resume());
    server.on('close', () => this.#passClose('toClient'));
  }

  forward(direction: Direction, bytes: Buffer): void {
    const held = this.#held[direction];
    const sink = this.#sinks[direction];
    if (held) held.push(bytes);
    else if (sink.writable && !sink.write(bytes)) (sink === this.server ? this.client : this.server).pause();
  }

  /** Keeps back what flows in `direction`, a close included, until `release`. */
  hold(direction: Direction): void {
    this.#held[direction] ??= [];
  }

  release(): void {
    for (const direction of DIRECTIONS) {
      const held = this.#held[direction] ?? [];
      this.#held[direction] = undefined;
      for (const bytes of held) this.forward(direction, bytes);
    }
    if (this.client.destroyed || this.client.readableEnded) this.#passClose('toServer');
    if (this.server.destroyed) this.#passClose('toClient');
  }

  /** Drops the client alone: what is held for the server can still arrive late. */
  dropClient(): void {
    this.client.destroy();
  }

  /** Passes nothing more. The server runs what it already has, and only then does the client see the close. */
  cut(): Promise<void> {
    this.isCut = true;
    this.#held.toServer = this.#held.toClient = undefined;
    this.client.resume();
    this.server.end().resume();
    return this.serverClosed;
  }

  destroy(): void {
    this.client.destroy();
    this.server.destroy();
  }

  #passClose(direction: Direction): void {
    if (this.#held[direction]) return;
    if (direction === 'toServer') this.server.end();
    else this.client.end(() => this.client.destroy());
  }
}

/** Looks at a chunk, and returns where it strikes and how, if it does. */
type Trap = (
  direction: Direction,
  bytes: Buffer,
  commands: () => ScannedCommand[],
) => { at: number; strike(link: Link): void } | undefined;

/** A loopback TCP proxy that breaks connections in chosen ways. Each trap strikes once, on any connection. */
export class FaultProxy {
  /** The connections that are open on at least one side. */
  readonly links = new Set<Link>();
  port = 0;
  /** How many connections it has accepted. */
  accepted = 0;
  /** How many connections `cutRandomly` has cut. */
  randomCuts = 0;
  readonly #listener = createServer({ allowHalfOpen: true, noDelay: true }, (client) => this.#link(client));
  readonly #traps = new Set<Trap>();
  #target = { host: '127.0.0.1', port: 0 };
  #traffic: Traffic | undefined;
  #frozen = false;

  static async start(target: ProxyTarget): Promise<FaultProxy> {
    const proxy = new FaultProxy();
    // Nobody else may get the port while the proxy refuses.
    proxy.port = await freePort();
    proxy.retarget(target);
    await proxy.accept();
    return proxy;
  }

  get url(): string {
    return `redis://127.0.0.1:${this.port}`;
  }

  /** Where new connections go. Open ones stay where they are. */
  retarget(target: ProxyTarget): void {
    const { hostname, port } = new URL('url' in target ? target.url : `redis://127.0.0.1:${target.port}`);
    this.#target = { host: hostname, port: Number(port) };
  }

  /** Closes every open connection at once. */
  cutAll(): void {
    for (const link of this.links) link.destroy();
  }

  /** Lets `count` more bytes through in `direction`, then cuts the connection that carried the last. */
  cutAfterBytes(direction: Direction, count: number): Promise<void> {
    let left = count;
    return this.#arm((flow, bytes) => {
      if (flow !== direction) return undefined;
      left -= bytes.length;
      return left <= 0 ? bytes.length + left : undefined;
    }).then((link) => link.serverClosed);
  }

  /** Cuts at the next such command: `before` the server gets it, or `after` it has, losing the reply. */
  cutAtCommand(match: CommandMatch, when: 'before' | 'after'): Promise<void> {
    return this.#arm((_flow, _bytes, commands) => {
      const command = find(commands(), match);
      return when === 'before' ? command?.start : command?.end;
    }).then((link) => link.serverClosed);
  }

  /** Holds the next such command and all after it, or else the replies from then on. `release` the link later. */
  holdAtCommand(match: CommandMatch, direction: Direction = 'toServer'): Promise<Link> {
    return this.#arm(
      (_flow, _bytes, commands) => find(commands(), match)?.start,
      (link) => link.hold(direction),
    );
  }

  /** Holds `direction` on the connections open now, until `release`. New connections work. */
  hold(direction: Direction): void {
    for (const link of this.links) link.hold(direction);
  }

  /** Passes nothing on any connection, open or new, until `release`. Sockets stay open. */
  freeze(): void {
    this.#frozen = true;
    for (const direction of DIRECTIONS) this.hold(direction);
  }

  /** Ends every hold and freeze, and delivers what was kept back. */
  release(): void {
    this.#frozen = false;
    for (const link of this.links) link.release();
  }

  /** Cuts everything and stops listening, so that connecting fails with ECONNREFUSED until `accept`. */
  async refuse(): Promise<void> {
    this.cutAll();
    if (this.#listener.listening) await once(this.#listener.close(), 'close');
  }

  async accept(): Promise<void> {
    await once(this.#listener.listen(this.port, '127.0.0.1'), 'listening');
  }

  /** Cuts a connection about every `meanBytes` bytes, at any byte of either direction. Returns how to stop. */
  cutRandomly({ seed, meanBytes }: { seed: number | string; meanBytes: number }): () => void {
    const random = seededRandom(seed);
    const gap = (): number => Math.floor(random() * 2 * meanBytes);
    let left = gap();
    const trap: Trap = (_direction, bytes) => {
      left -= bytes.length;
      if (left > 0) return undefined;
      const at = bytes.length + left;
      left = gap();
      this.randomCuts++;
      // Half of the cuts are abrupt: the client may then be back before the server has run the last bytes.
      const isAbrupt = random() < 0.5;
      return {
        at,
        strike(link) {
          link.cut();
          if (isAbrupt) link.dropClient();
        },
      };
    };
    this.#traps.add(trap);
    return () => void this.#traps.delete(trap);
  }

  /** Records from now on, in place of any earlier recording. */
  record(): Traffic {
    const commands: Traffic['commands'] = [];
    this.#traffic = { commands, chunks: [], names: () => commands.map(({ args }) => args[0] as string) };
    return this.#traffic;
  }

  close(): Promise<void> {
    return this.refuse();
  }

  #arm(locate: (...seen: Parameters<Trap>) => number | undefined, act = (link: Link): unknown => link.cut()) {
    return new Promise<Link>((resolve) => {
      const trap: Trap = (...seen) => {
        const at = locate(...seen);
        if (at === undefined) return undefined;
        this.#traps.delete(trap);
        return {
          at,
          strike(link) {
            act(link);
            resolve(link);
          },
        };
      };
      this.#traps.add(trap);
    });
  }

  #link(client: Socket): void {
    const link = new Link(this.accepted++, client, connect({ ...this.#target, noDelay: true }));
    this.links.add(link);
    if (this.#frozen) for (const direction of DIRECTIONS) link.hold(direction);
    client.on('data', (bytes) => this.#pass(link, 'toServer', bytes));
    link.server.on('data', (bytes) => this.#pass(link, 'toClient', bytes));
    const forget = (): void => {
      if (client.destroyed && link.server.destroyed) this.links.delete(link);
    };
    client.on('close', forget);
    link.server.on('close', forget);
  }

  #pass(link: Link, direction: Direction, bytes: Buffer): void {
    if (link.isCut) return;
    let scanned: ScannedCommand[] | undefined;
    // Only on demand, so that bulk traffic passes unparsed.
    const commands = (): ScannedCommand[] => {
      scanned ??= direction === 'toServer' ? link.scanner.scan(bytes) : [];
      return scanned;
    };
    if (this.#traffic) {
      this.#traffic.chunks.push({ link: link.id, direction, bytes });
      for (const { args } of commands()) this.#traffic.commands.push({ link: link.id, args });
    }
    for (const trap of this.#traps) {
      const hit = trap(direction, bytes, commands);
      if (hit === undefined) continue;
      link.forward(direction, bytes.subarray(0, hit.at));
      hit.strike(link);
      if (!link.isCut) link.forward(direction, bytes.subarray(hit.at));
      return;
    }
    link.forward(direction, bytes);
  }
}

function find(commands: ScannedCommand[], match: CommandMatch): ScannedCommand | undefined {
  return commands.find(({ args }) => (typeof match === 'string' ? args[0] === match : match(args)));
}
