import type { Call } from '../commands/command';
import { keyId, keysOf, mayWriteAnyKey } from '../commands/key-positions';
import type { Sender } from '../connection/internal-commands';
import type { Request } from '../connection/request';
import type { Argument } from '../resp/types';

const READS_EVERY_KEY = new Set(['keys', 'scan', 'dbsize', 'randomkey']);

/** SCRIPT KILL and its like are left out, as a held call may be waiting for what they would end. */
const concernsAnyKey = (call: Call): boolean =>
  mayWriteAnyKey(call) ? call.command.subcommand !== 'KILL' : READS_EVERY_KEY.has(call.command.id);

/** Keeps calls in order behind one that needs an answer from a server before it can be sent. */
export class CallOrder {
  /** For each key, settles when the last held call on that key has been sent. */
  readonly #tails = new Map<string, Promise<void>>();
  /** The same for all keys, while `holdAll` is in force. */
  #allKeys: Promise<void> | undefined;
  /** The operations that wait behind a `defer`, in order. Undefined while no `defer` is in force. */
  #deferred: (() => void)[] | undefined;

  /**
   * For each key of a commit that may have to be sent again, that commit's number, until a later call names the key.
   * Not the commit itself: V8 keeps what a busy Map once held alive until its next full collection.
   */
  readonly #latestCommits = new Map<string, number>();
  #commits = 0;

  get isEmpty(): boolean {
    return this.#tails.size === 0 && this.#allKeys === undefined && this.#deferred === undefined;
  }

  /** Resolves when every held call on `keys` has been sent. Undefined if there is none. */
  after(keys: readonly Argument[]): Promise<unknown> | undefined {
    if (this.isEmpty) return undefined;
    if (this.#deferred) return new Promise<void>((resolve) => this.hold(keys, undefined, resolve));
    const ahead = keys.flatMap((key) => this.#tails.get(keyId(key)) ?? []);
    if (this.#allKeys !== undefined) ahead.push(this.#allKeys);
    return ahead.length === 0 ? undefined : Promise.all(ahead);
  }

  /** Calls `send` once `ready` has settled and the earlier calls on `keys` are sent. Later calls on them wait. */
  hold(keys: readonly Argument[], ready: Promise<unknown> | undefined, send: () => void): void {
    if (this.#deferred?.push(() => this.hold(keys, ready, send))) return;
    const ahead = this.after(keys);
    if (ahead === undefined && ready === undefined) {
      send();
      return;
    }
    const ids = keys.map(keyId);
    const sent = Promise.allSettled([ahead, ready]).then(() => {
      for (const id of ids) if (this.#tails.get(id) === sent) this.#tails.delete(id);
      if (this.#allKeys === sent) this.#allKeys = undefined;
      send();
    });
    if (this.#allKeys !== undefined) this.#allKeys = sent;
    else for (const id of ids) this.#tails.set(id, sent);
  }

  /** Holds every later call until `ready` has settled, as one connection keeps order across keys too. */
  holdAll(ready: Promise<unknown>): void {
    if (this.#deferred?.push(() => this.holdAll(ready))) return;
    this.#allKeys ??= Promise.resolve();
    this.hold([], ready, () => {});
  }

  /** Notes a commit as the latest call on `keys`, and gives its number. Pair it with `forgetCommit`. */
  noteCommit(keys: readonly Argument[]): number {
    const commit = ++this.#commits;
    for (const key of keys) this.#latestCommits.set(keyId(key), commit);
    return commit;
  }

  /** False once a later call has named one of `keys`, so that sending `commit` again would reverse the two. */
  isLatest(keys: readonly Argument[], commit: number): boolean {
    return keys.every((key) => this.#latestCommits.get(keyId(key)) === commit);
  }

  forgetCommit(keys: readonly Argument[], commit: number): void {
    for (const key of keys)
      if (this.#latestCommits.get(keyId(key)) === commit) this.#latestCommits.delete(keyId(key));
  }

  /** Reads count too: a read that has not seen an earlier commit must not be followed by it. */
  noteCalls({ calls }: Request): void {
    if (this.#latestCommits.size === 0) return;
    for (const call of calls) {
      if (mayWriteAnyKey(call)) this.#latestCommits.clear();
      for (const key of keysOf(call) ?? []) this.#latestCommits.delete(keyId(key));
    }
  }

  /** For a call whose keys are not known yet. Later calls stay behind whatever `start` sends or holds. */
  defer(ready: Promise<unknown>, start: () => void): void {
    if (this.#deferred?.push(() => this.defer(ready, start))) return;
    const waiting = [start];
    this.#deferred = waiting;
    const resume = (): void => {
      this.#deferred = undefined;
      for (const next of waiting) if (!(this.#deferred as typeof waiting | undefined)?.push(next)) next();
    };
    ready.then(resume, resume);
  }

  send(request: Request, via: Sender): void {
    const send = (): void => {
      if (!request.settled) via.send(request);
    };
    if (request.calls.some(concernsAnyKey)) this.#holdBehindAll(send, request.mayBeOvertaken);
    else
      this.hold(
        request.calls.flatMap((call) => keysOf(call) ?? []),
        undefined,
        send,
      );
  }

  /** Calls `send` once every held call is sent. Unless it `mayBeOvertaken`, every later call waits. */
  #holdBehindAll(send: () => void, mayBeOvertaken: boolean): void {
    if (this.#deferred?.push(() => this.#holdBehindAll(send, mayBeOvertaken))) return;
    if (this.isEmpty) {
      send();
      return;
    }
    const ahead = Promise.allSettled([this.#allKeys, ...this.#tails.values()]);
    if (mayBeOvertaken) void ahead.then(send);
    else this.defer(ahead, send);
  }
}
