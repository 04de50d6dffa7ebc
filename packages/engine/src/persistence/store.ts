import { fdatasync, fdatasyncSync, rmSync } from 'node:fs';
import { promisify } from 'node:util';
import type { Command } from '../execution/session';
import { clearInterval, setImmediate, setInterval } from '../keyspace/clock';
import { Journal, type Storage } from '../keyspace/journal';
import { ReplyError } from '../protocol/reply';
import type { ServerState } from '../state/server-state';
import { Folder } from './folder';
import { BlockBuilder } from './format';
import { LogFile } from './log-file';
import { loadLog } from './replay';
import { writeSnapshot } from './snapshot';

const TICK_MS = 100;
const TICKS_PER_SECOND = 1000 / TICK_MS;
/** Writes resume once the disk has room for the group that failed, its size clamped to these bounds. */
const MIN_ROOM_BYTES = 4096;
const MAX_ROOM_BYTES = 4 * 2 ** 20;

/** Told how a group of writes ended: stored, undone for the reason given, or `'unknown'`. */
export type CommitListener = (failure: ReplyError | 'unknown' | undefined) => void;

type CompactionListener = (failure: Error | undefined) => void;

/**
 * Keeps a server's data in an append-only file. The writes of one turn of the event loop form a group,
 * which takes one write and at most one fsync. Connections hold all their output until then.
 */
export class Store implements Storage {
  refusal: ReplyError | undefined;
  /** Why the store gave up, after which it cannot say what the file holds. */
  failure: Error | undefined;
  onFailure: (() => void) | undefined;
  /** The length of the torn tail that was cut off at the start. */
  tornBytes = 0;
  readonly #server: ServerState<Command>;
  readonly #folder: Folder;
  readonly #block = new BlockBuilder();
  #file: LogFile;
  #listeners: CommitListener[] = [];
  #isScheduled = false;
  #isClosing = false;
  #isClosed = false;
  #syncedSize = 0;
  #mustSync = false;
  #roomNeeded = 0;
  #timer: NodeJS.Timeout | undefined;
  #ticks = 0;
  #compaction: Promise<void> | undefined;
  #awaitingCompaction: CompactionListener[] = [];
  #compactions = 0;
  #compactionFailed = false;
  #baseSize = 0;

  private constructor(server: ServerState<Command>, folder: Folder) {
    this.#server = server;
    this.#folder = folder;
    this.#file = new LogFile(folder.logPath);
  }

  /** Locks the folder, loads its data into the server, and from then on records the server's writes. */
  static async open(server: ServerState<Command>, dir: string): Promise<Store> {
    const folder = await Folder.claim(dir);
    let store: Store | undefined;
    try {
      store = new Store(server, folder);
      await store.#load();
      return store;
    } catch (failure) {
      if (store) store.#file.close();
      folder.release();
      throw failure;
    }
  }

  async #load(): Promise<void> {
    const server = this.#server;
    const loading = loadLog(server, this.#file);
    let progress = loading.next();
    for (; !progress.done; progress = loading.next()) await progress.value;
    this.tornBytes = progress.value;
    // A killed engine's last writes may be in the kernel's cache alone, and are about to be shown to clients.
    this.#sync();
    this.#folder.sync();
    this.#baseSize = this.#file.size;
    server.lastSave.changes = server.keyspace.counters.changes;
    server.storage = this;
    server.configure({ appendonly: 'yes', dir: Buffer.from(this.#folder.path).toString('latin1') });
    server.keyspace.journal = new Journal((effects) => {
      this.#block.step(effects);
      this.#schedule();
    });
    this.#timer = setInterval(() => this.#guarded(() => this.#tick()), TICK_MS).unref();
  }

  /** Calls back when everything done so far is in the file, and never from within this call. */
  afterCommit(listener: CommitListener): void {
    this.#listeners.push(listener);
    this.#schedule();
  }

  /** Makes the current group end with an fsync, whatever `appendfsync` says. */
  requireSync(): void {
    this.#mustSync = true;
    this.#schedule();
  }

  /** Has the file replaced by a snapshot that is no older than this call. */
  compact(listener: CompactionListener = () => {}): void {
    this.#awaitingCompaction.push(listener);
    this.#schedule();
  }

  get isCompacting(): boolean {
    return this.#compaction !== undefined || this.#awaitingCompaction.length > 0;
  }

  info(): Record<string, string | number> {
    const compactionStatus = this.#compactionFailed ? 'err' : 'ok';
    return {
      rdb_bgsave_in_progress: Number(this.isCompacting),
      rdb_last_bgsave_status: compactionStatus,
      aof_enabled: 1,
      aof_rewrite_in_progress: Number(this.isCompacting),
      aof_last_bgrewrite_status: compactionStatus,
      aof_rewrites: this.#compactions,
      aof_last_write_status: this.refusal ? 'err' : 'ok',
      aof_current_size: this.#file.size,
      aof_base_size: this.#baseSize,
    };
  }

  /** Stores what is left and unlocks the folder. The server must have been closed. */
  async close(): Promise<void> {
    this.#mustSync = true;
    this.#commit();
    this.#isClosing = true;
    clearInterval(this.#timer);
    await this.#compaction;
    this.#isClosed = true;
    this.#server.keyspace.stop();
    this.#file.close();
    this.#folder.release();
  }

  #schedule(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    setImmediate(() => {
      this.#isScheduled = false;
      this.#commit();
      if (this.#compaction || this.#isClosing || this.failure) return;
      if (this.#awaitingCompaction.length > 0 || this.#hasOutgrownBase())
        this.#compaction = this.#compactNow();
    });
  }

  /** Stops the store for good if the action throws. After a failed fsync, say, a retry proves nothing. */
  #guarded(action: () => void): void {
    if (this.#isClosed || this.failure) return;
    try {
      action();
    } catch (cause) {
      const reason = (cause as Error).message;
      this.failure = new Error(`The engine stopped, as it cannot rely on ${this.#file.path}: ${reason}`, {
        cause,
      });
      this.onFailure?.();
    }
  }

  #commit(): void {
    let undoneBy: ReplyError | undefined;
    this.#guarded(() => {
      // While writes are refused, the block holds only expiries. They can wait: after a replay the same keys
      // would expire again.
      if (this.#block.size > 0 && !this.refusal) undoneBy = this.#write();
      const wantsSync = this.#mustSync || this.#server.config.appendfsync === 'always';
      if (wantsSync && this.#syncedSize !== this.#file.size) this.#sync();
      this.#mustSync = false;
    });
    const listeners = this.#listeners;
    this.#listeners = [];
    for (const listener of listeners) listener(this.failure ? 'unknown' : undoneBy);
    if (undoneBy) this.#server.keyspace.serveBlockedClients();
  }

  /** If the file does not take the group, the data goes back to what the file holds. */
  #write(): ReplyError | undefined {
    const { size } = this.#block;
    try {
      this.#file.append(this.#block.take());
      return undefined;
    } catch (failure) {
      this.#file.truncate();
      this.#sync();
      if (!loadLog(this.#server, this.#file).next().done)
        throw new Error('it was changed by another program');
      this.#roomNeeded = Math.min(Math.max(size, MIN_ROOM_BYTES), MAX_ROOM_BYTES);
      this.refusal = new ReplyError(`MISCONF Errors writing to the AOF file: ${(failure as Error).message}`);
      return this.refusal;
    }
  }

  #sync(): void {
    fdatasyncSync(this.#file.fd);
    this.#syncedSize = this.#file.size;
  }

  #tick(): void {
    if (this.refusal && this.#hasRoom()) {
      this.refusal = undefined;
      this.#schedule();
    }
    if (++this.#ticks % TICKS_PER_SECOND === 0 && this.#server.config.appendfsync === 'everysec')
      this.requireSync();
  }

  /** Tests for disk space by appending empty notes, which do no harm if a crash leaves them in the file. */
  #hasRoom(): boolean {
    const { size } = this.#file;
    try {
      this.#file.append([Buffer.alloc(this.#roomNeeded, '#\r\n')]);
      return true;
    } catch {
      return false;
    } finally {
      this.#file.truncate(size);
    }
  }

  #hasOutgrownBase(): boolean {
    const { 'auto-aof-rewrite-percentage': growth, 'auto-aof-rewrite-min-size': minimum } =
      this.#server.config;
    return growth > 0 && this.#file.size > Math.max(minimum, this.#baseSize * (1 + growth / 100));
  }

  /** Must start right after a commit, when the file and the data agree. */
  async #compactNow(): Promise<void> {
    const listeners = this.#awaitingCompaction;
    this.#awaitingCompaction = [];
    const failure = await this.#replaceWithSnapshot().catch((thrown: Error) => thrown);
    this.#compaction = undefined;
    this.#compactionFailed = failure !== undefined;
    // After a failure too, so that the next automatic try waits for more growth.
    this.#baseSize = this.#file.size;
    for (const listener of listeners) listener(failure);
    this.#schedule();
  }

  async #replaceWithSnapshot(): Promise<undefined> {
    const { keyspace } = this.#server;
    const { draftPath, logPath } = this.#folder;
    const covered = this.#file.size;
    const takenAt = keyspace.clock.now();
    const { changes } = keyspace.counters;
    const draft = new LogFile(draftPath);
    try {
      draft.truncate(0);
      writeSnapshot(this.#server, draft);
      await promisify(fdatasync)(draft.fd);
      // Writes went on during that wait. From here to the rename, none can.
      if (this.failure) throw this.failure;
      for (const chunk of this.#file.chunks(covered, this.#file.size)) draft.append([chunk]);
      fdatasyncSync(draft.fd);
      draft.rename(logPath);
    } catch (failure) {
      draft.close();
      rmSync(draftPath, { force: true });
      throw failure;
    }
    const replaced = this.#file;
    this.#file = draft;
    this.#syncedSize = draft.size;
    this.#guarded(() => this.#folder.sync());
    replaced.close();
    this.#server.lastSave = { at: takenAt, changes };
    this.#compactions++;
    return undefined;
  }
}
