import { KnownScripts } from '../connection/known-scripts';
import type { Dispatcher } from '../routing/dispatcher';
import { Committer } from './committer';
import { Tasks } from './task';
import { KeyQueue } from './watch/key-queue';

/** What the transactions of one client share. */
export class TransactionContext {
  readonly tasks: Tasks;
  readonly committer: Committer;
  readonly keyQueue = new KeyQueue();
  /** False once the server has refused HPEXPIRETIME, as those do whose hash fields never expire. */
  hasFieldExpiry = true;
  /** The commit scripts that have run under WATCH. A wrong entry costs an attempt. */
  readonly knownScripts = new KnownScripts();
  /** How many group commits have run without waiting for other processes. */
  unqueuedCommits = 0;
  /**
   * How many more pooled connections may wait for another process's turn to end. If all of them waited, none
   * would be left to commit and end this process's turns.
   */
  spareConnections: number;

  constructor(
    readonly dispatcher: Dispatcher,
    isCluster: boolean,
    maxConnections: number,
  ) {
    this.tasks = new Tasks(dispatcher);
    this.committer = new Committer(this.tasks, isCluster);
    this.spareConnections = Math.floor(maxConnections / 2);
  }
}
