import { type ChildProcess, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

/** Redis 6.2 has no setting for a cluster node's bus port: it is always this far above the node's own. */
const BUS_OFFSET = 10_000;

function falseIfInUse(error: NodeJS.ErrnoException): false {
  if (error.code !== 'EADDRINUSE') throw error;
  return false;
}

function isFree(port: number): Promise<boolean> {
  const probe = createServer((socket) => socket.destroy()).listen(port, '127.0.0.1');
  return once(probe, 'listening')
    .then(() => once(probe.close(), 'close'))
    .then(() => true, falseIfInUse);
}

/** Holds the UDP port of the same number until this process ends, as a lock that every test process sees. */
async function reserve(port: number): Promise<boolean> {
  const lock = createSocket('udp4').bind(port, '127.0.0.1').unref();
  const isReserved = await once(lock, 'listening').then(() => true, falseIfInUse);
  if (!isReserved) lock.close();
  return isReserved;
}

/**
 * A port, with a free bus port, that stays the caller's even while nothing listens on it. No other test gets
 * it, and the system does not hand it out, as both are below the ephemeral range.
 */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(12_000, 22_000);
    if ((await reserve(port)) && (await isFree(port)) && (await isFree(port + BUS_OFFSET))) return port;
  }
}

const running = new Set<ChildProcess>();
process.on('exit', () => {
  for (const child of running) child.kill('SIGKILL');
});

export interface RedisProcessOptions {
  /** Lines of redis.conf. They come after the defaults, so they override them. */
  config?: string[];
  sentinel?: boolean;
}

/** A redis-server child on a free loopback port, with a folder of its own. */
export class RedisProcess {
  readonly dir = mkdtempSync(join(tmpdir(), 'pipewatch-redis-'));
  port = 0;
  /** Every line logged since the last launch. */
  log: string[] = [];
  #child: ChildProcess | undefined;
  #onLine = new Set<() => void>();

  private constructor(
    readonly binary: string,
    readonly options: RedisProcessOptions,
  ) {}

  static async start(binary: string, options: RedisProcessOptions = {}): Promise<RedisProcess> {
    const server = new RedisProcess(binary, options);
    server.port = await freePort();
    const defaults = [`port ${server.port}`, 'bind 127.0.0.1', ...(options.sentinel ? [] : ['save ""'])];
    writeFileSync(join(server.dir, 'redis.conf'), [...defaults, ...(options.config ?? []), ''].join('\n'));
    try {
      await server.launch();
      return server;
    } catch (error) {
      await server.close();
      throw error;
    }
  }

  get url(): string {
    return `redis://127.0.0.1:${this.port}`;
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  /** Starts the process; after `kill`, on the same port and data. */
  async launch(): Promise<void> {
    const args = [join(this.dir, 'redis.conf'), ...(this.options.sentinel ? ['--sentinel'] : [])];
    const child = spawn(this.binary, args, { cwd: this.dir, stdio: ['ignore', 'pipe', 'inherit'] });
    this.#child = child;
    this.log = [];
    running.add(child);
    createInterface({ input: child.stdout }).on('line', (line) => {
      this.log.push(line);
      for (const check of this.#onLine) check();
    });
    const exited = once(child, 'close').then(() => {
      running.delete(child);
      throw new Error(`${this.binary} exited:\n${this.log.join('\n')}`);
    });
    await Promise.race([this.logged(/Ready to accept connections|Sentinel ID is/i), exited]);
  }

  /** Resolves once a line at or after index `from` of the log matches. */
  logged(pattern: RegExp, from = 0): Promise<void> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (!this.log.slice(from).some((line) => pattern.test(line))) return;
        this.#onLine.delete(check);
        resolve();
      };
      this.#onLine.add(check);
      check();
    });
  }

  /** Stops the process from running while its sockets stay open. */
  freeze(): void {
    this.#child?.kill('SIGSTOP');
  }

  thaw(): void {
    this.#child?.kill('SIGCONT');
  }

  async kill(): Promise<void> {
    const child = this.#child;
    if (!child || !running.has(child)) return;
    child.kill('SIGKILL');
    await once(child, 'close');
  }

  async close(): Promise<void> {
    await this.kill();
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 3 });
  }
}
