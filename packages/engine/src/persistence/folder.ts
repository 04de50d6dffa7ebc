import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, rmSync } from 'node:fs';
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

/** An engine's folder, which is its alone until released. */
export class Folder {
  readonly logPath: string;
  /** Where a snapshot is written before it takes the log's place. */
  readonly draftPath: string;
  readonly #lock: number;

  private constructor(
    readonly path: string,
    lock: number,
  ) {
    this.logPath = join(path, 'appendonly.aof');
    this.draftPath = `${this.logPath}.tmp`;
    this.#lock = lock;
  }

  static async claim(dir: string): Promise<Folder> {
    // A native module, so only engines with a folder load it. It is pinned because 1.6.0 crashes Node 20.
    // @ts-expect-error The package has no types.
    const { tryLock }: { tryLock(fd: number): boolean } = (await import('fs-native-extensions')).default;
    const path = resolve(dir);
    const created = mkdirSync(path, { recursive: true });
    for (let at = path; created && at.length >= created.length; at = dirname(at)) syncFolder(dirname(at));
    // The kernel ends the lock with the process. The file stays: deleting it would let two engines lock two files.
    const lock = openSync(join(path, 'engine.lock'), 'a');
    const folder = new Folder(path, lock);
    try {
      if (!tryLock(lock))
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
    closeSync(this.#lock);
  }
}
