import { once } from 'node:events';
import { closeSync, existsSync, fstatSync, fsyncSync, mkdirSync, openSync, rmSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import { dirname, join, resolve } from 'node:path';

function syncFolder(path: string): void {
  // Windows cannot open a folder, and journals its names by itself.
  if (process.platform === 'win32') return;
  const fd = openSync(path, 'r');
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

/** Where a system keeps socket names that are no files, and so end with the process that holds them. */
const SOCKET_NAMESPACES: Partial<Record<NodeJS.Platform, string>> = { linux: '\0', win32: '\\\\.\\pipe\\' };

/** Undefined where the optional native module is missing, or has no build. It is pinned because 1.6.0 crashes Node 20. */
async function loadFileLock(): Promise<((fd: number) => boolean) | undefined> {
  try {
    // @ts-expect-error The package has no types.
    return (await import('fs-native-extensions')).default.tryLock;
  } catch {
    return undefined;
  }
}

/** An engine's folder, which is its alone until released. */
export class Folder {
  readonly logPath: string;
  /** Where a snapshot is written before it takes the log's place. */
  readonly draftPath: string;
  readonly #lock: number;
  #socket: Server | undefined;

  private constructor(
    readonly path: string,
    lock: number,
  ) {
    this.logPath = join(path, 'appendonly.aof');
    this.draftPath = `${this.logPath}.tmp`;
    this.#lock = lock;
  }

  static async claim(dir: string): Promise<Folder> {
    const path = resolve(dir);
    const created = mkdirSync(path, { recursive: true });
    for (let at = path; created && at.length >= created.length; at = dirname(at)) syncFolder(dirname(at));
    // The kernel ends the lock with the process. The file stays: deleting it would let two engines lock two files.
    const lock = openSync(join(path, 'engine.lock'), 'a');
    const folder = new Folder(path, lock);
    try {
      if (!(await folder.#tryLock()))
        throw new Error(`Another engine is using ${path}. Stop it, or choose another folder.`);
      const foreign = ['appendonlydir', 'dump.rdb'].find((name) => existsSync(join(path, name)));
      if (foreign && !existsSync(folder.logPath)) {
        throw new Error(
          `${path} holds Redis's ${foreign}, whose data the engine would not load. Choose another folder.`,
        );
      }
      rmSync(folder.draftPath, { force: true });
      return folder;
    } catch (failure) {
      folder.release();
      throw failure;
    }
  }

  /** Makes the creation or renaming of a file durable. */
  sync(): void {
    syncFolder(this.path);
  }

  release(): void {
    this.#socket?.close();
    closeSync(this.#lock);
  }

  /**
   * A socket named after the lock file needs no native code, and every engine holds it, with the module or without.
   * The file lock also reaches other containers, and systems that have no such sockets.
   */
  async #tryLock(): Promise<boolean> {
    const lockFile = await loadFileLock();
    if (lockFile && !lockFile(this.#lock)) return false;
    const namespace = SOCKET_NAMESPACES[process.platform];
    if (namespace === undefined) {
      if (lockFile) return true;
      throw new Error(
        `On ${process.platform}, dir needs the package fs-native-extensions. Install it, and keep it out of any bundle.`,
      );
    }
    const { dev, ino } = fstatSync(this.#lock, { bigint: true });
    // Node versions pad a short name differently on Linux. This is the full length.
    const path = `${namespace}pipewatch-engine-${dev}-${ino}`.padEnd(108, '-');
    this.#socket = createServer((socket) => socket.destroy()).unref();
    try {
      await once(this.#socket.listen({ path, exclusive: true }), 'listening');
      return true;
    } catch (failure) {
      if ((failure as NodeJS.ErrnoException).code === 'EADDRINUSE') return false;
      throw failure;
    }
  }
}
