import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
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
    // Another process can take the port between the probe and the launch.
    for (let attempt = 1; ; attempt++) {
      server.port = await freePort();
      const defaults = [`port ${server.port}`, 'bind 127.0.0.1', ...(options.sentinel ? [] : ['save ""'])];
      writeFileSync(join(server.dir, 'redis.conf'), [...defaults, ...(options.config ?? []), ''].join('\n'));
      try {
        await server.launch();
        return server;
      } catch (error) {
        if (attempt < 5) continue;
        await server.close();
        throw error;
      }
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
