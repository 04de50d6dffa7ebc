import { type Client, PipewatchError, RolledBackError, type Tx, type WatchOptions } from '@pipewatch/client';
import { seededRandom } from './seeded-random';

const OPENING_BALANCE = 1000;
const MAX_AMOUNT = 300;
/** One transfer in this many ends with a command that fails as it runs. */
const DOOMED = 11;
const PAGE = 50_000;

export interface TransferPlan {
  clients: Client[];
  transfers: number;
  seed: number | string;
  /** Each bank has a hash tag of its own, and money moves only within a bank. Default 8. */
  banks?: number;
  /** Default 16. */
  accountsPerBank?: number;
  /** Default 16. */
  callersPerClient?: number;
  /** Added to the options of each commit, such as `durable`. */
  options?: WatchOptions;
  /** Takes a guard away, to show that the audit notices. */
  without?: 'once' | 'watch';
  /** While true, transfers go on past `transfers`. */
  keepGoing?(): boolean;
  /** Called as each transfer ends, with how many have. */
  onProgress?(finished: number): void;
}

/** What the caller was told: `declined` and `no` both say that nothing was applied. */
export type Told = 'committed' | 'declined' | 'no' | 'unknown';

interface Transfer {
  id: number;
  bank: number;
  from: number;
  to: number;
  amount: number;
}

/** Moves money between accounts, remembers what each caller was told, and audits that against the server. */
export class TransferChaos {
  /** By transfer id. */
  readonly told: Told[] = [];
  /** Transfers whose reply was lost, and that `once` found to have committed. */
  recovered = 0;
  /** Transfers that were undone because a command failed. */
  rolledBack = 0;
  readonly #plan: TransferPlan;
  readonly #banks: number;
  readonly #accounts: number;
  readonly #random: () => number;
  #finished = 0;

  private constructor(plan: TransferPlan) {
    this.#plan = plan;
    this.#banks = plan.banks ?? 8;
    this.#accounts = plan.accountsPerBank ?? 16;
    this.#random = seededRandom(plan.seed);
  }

  /** Opens the accounts. Start the faults after this. */
  static async open(plan: TransferPlan): Promise<TransferChaos> {
    const chaos = new TransferChaos(plan);
    // A loaded machine may be slow to confirm, and nothing is being broken yet.
    const durable = plan.options?.durable && { ...plan.options.durable, timeout: 20_000 };
    for (let bank = 0; bank < chaos.#banks; bank++) {
      const batch = (plan.clients[0] as Client)
        .multi()
        .del(chaos.#key(bank, 'log'))
        .set(chaos.#key(bank, 'text'), 'text');
      for (const key of chaos.#accountKeys(bank)) batch.set(key, OPENING_BALANCE);
      await batch.exec({ durable });
    }
    return chaos;
  }

  get tally(): Record<Told, number> {
    const tally = { committed: 0, declined: 0, no: 0, unknown: 0 };
    for (const told of this.told) tally[told]++;
    return tally;
  }

  async run(): Promise<void> {
    const { clients, callersPerClient = 16 } = this.#plan;
    await Promise.all(
      clients.flatMap((client) => Array.from({ length: callersPerClient }, () => this.#call(client))),
    );
  }

  /** Every broken promise, in words. Call it once the faults have stopped. */
  async audit(reader: Client): Promise<string[]> {
    const problems: string[] = [];
    const applied = new Uint32Array(this.told.length);
    for (let bank = 0; bank < this.#banks; bank++) {
      const replayed = new Array<number>(this.#accounts).fill(OPENING_BALANCE);
      for await (const [id, from, to, amount] of this.#log(reader, bank)) {
        applied[id] = (applied[id] as number) + 1;
        replayed[to] = (replayed[to] as number) + amount;
        replayed[from] = (replayed[from] as number) - amount;
        if ((replayed[from] as number) < 0) problems.push(`transfer ${id} overdrew its account`);
      }
      const balances = (await reader.mget(this.#accountKeys(bank))).map(Number);
      const change = balances.reduce((sum, balance) => sum + balance - OPENING_BALANCE, 0);
      if (change !== 0) problems.push(`the total of bank ${bank} changed by ${change}`);
      if (balances.join() !== replayed.join())
        problems.push(`the balances of bank ${bank} differ from its log`);
    }
    for (const [id, told] of this.told.entries()) {
      const count = applied[id] as number;
      const isRight = told === 'unknown' ? count <= 1 : count === (told === 'committed' ? 1 : 0);
      if (id % DOOMED === 0 && count > 0 && !this.#plan.without)
        problems.push(`transfer ${id} failed and was applied`);
      if (!isRight) problems.push(`transfer ${id} was reported as ${told} and applied ${count} times`);
    }
    return problems;
  }

  async #call(client: Client): Promise<void> {
    const { transfers, keepGoing, onProgress } = this.#plan;
    const below = (limit: number): number => Math.floor(this.#random() * limit);
    while (this.told.length < transfers || keepGoing?.()) {
      const id = this.told.push('unknown') - 1;
      const from = below(this.#accounts);
      const to = (from + 1 + below(this.#accounts - 1)) % this.#accounts;
      const transfer = { id, bank: below(this.#banks), from, to, amount: 1 + below(MAX_AMOUNT) };
      // Both forms of `once` are tried. Only an id makes it safe for the caller to repeat a call.
      const once = id % 2 === 0 ? `${this.#plan.seed}:${id}` : true;
      let told = await this.#transfer(client, transfer, once);
      if (
        told === 'unknown' &&
        once !== true &&
        (await this.#transfer(client, transfer, once)) === 'committed'
      ) {
        told = 'committed';
      }
      this.told[id] = told;
      this.#finished++;
      onProgress?.(this.#finished);
    }
  }

  async #transfer(client: Client, transfer: Transfer, once: string | true): Promise<Told> {
    const { without } = this.#plan;
    const options = { ...this.#plan.options, once: without === 'once' ? undefined : once };
    try {
      // The two ways share the accounts, so each also has to notice the other's commits and rollbacks.
      const byAtomic = transfer.id % 3 === 0 && without === undefined;
      const result = await (byAtomic
        ? this.#byAtomic(client, transfer, options)
        : this.#byWatch(client, transfer, options));
      if (result === 'already-committed') this.recovered++;
      return result === 'insufficient' ? 'declined' : 'committed';
    } catch (error) {
      if (!(error instanceof PipewatchError) || error.name === 'UsageError') throw error;
      if (error instanceof RolledBackError) this.rolledBack++;
      // A commit that fell short of `durable` may yet be lost, so it counts as unknown too.
      return error.applied === 'no' ? 'no' : 'unknown';
    }
  }

  async #byAtomic(client: Client, { id, bank, from, to, amount }: Transfer, { once, durable }: WatchOptions) {
    const batch = client
      .atomic()
      .incrby(this.#key(bank, to), amount)
      .decrby(this.#key(bank, from), amount)
      .expect({ min: 0 })
      .rpush(this.#key(bank, 'log'), `${id} ${from} ${to} ${amount}`);
    if (id % DOOMED === 0) batch.llen(this.#key(bank, 'log')).incr(this.#key(bank, 'text'));
    const result = await batch.tryExec({ once, durable });
    return result.ok ? result.replies : 'insufficient';
  }

  #byWatch(client: Client, { id, bank, from, to, amount }: Transfer, options: WatchOptions) {
    const { without } = this.#plan;
    const [source, target] = [this.#key(bank, from), this.#key(bank, to)];
    const move = async (tx: Tx) => {
      const reader = without === 'watch' ? client : tx;
      const [has, other] = (await reader.mget([source, target])).map(Number) as [number, number];
      if (has < amount) return 'insufficient' as const;
      const batch = tx
        .multi()
        .set(source, has - amount)
        .set(target, other + amount)
        .rpush(this.#key(bank, 'log'), `${id} ${from} ${to} ${amount}`);
      return id % DOOMED === 0 && without === undefined ? batch.incr(this.#key(bank, 'text')) : batch;
    };
    return client.watch(
      without === 'watch' ? [this.#key(bank, `unused:${id}`)] : [source, target],
      move,
      options,
    );
  }

  async *#log(reader: Client, bank: number): AsyncGenerator<[number, number, number, number]> {
    for (let start = 0; ; start += PAGE) {
      const page = await reader.lrange(this.#key(bank, 'log'), start, start + PAGE - 1);
      for (const entry of page) yield entry.split(' ').map(Number) as [number, number, number, number];
      if (page.length < PAGE) return;
    }
  }

  #key(bank: number, name: number | string): string {
    return `{bank:${this.#plan.seed}:${bank}}:${name}`;
  }

  #accountKeys(bank: number): string[] {
    return Array.from({ length: this.#accounts }, (_, account) => this.#key(bank, account));
  }
}
