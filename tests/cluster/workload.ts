import { randomUUID } from 'node:crypto';
import { type Client, type Durability, flashSale, PipewatchError } from '@pipewatch/client';
import { onTestFinished } from 'vitest';
import { times } from '../support/clients';
import { until } from '../support/redis-cluster';
import { TransferChaos } from '../support/transfer-chaos';

const STOCK = 1_000_000;
const BANKS = 3;
const BUYERS_PER_CLIENT = 4;

/** A flash sale and bank transfers that run until stopped, and remember what each caller was told. */
export class Workload {
  /** One key in each slot that it uses; the sale's comes first. */
  readonly keys: string[];
  /** What each buyer was told: an order id, or the `applied` of an error. */
  readonly #told = new Map<string, string>();
  readonly #name = randomUUID();
  readonly #reader: Client;
  #transfers!: TransferChaos;
  #running!: Promise<unknown>;
  #bought = 0;
  #isStopping = false;

  private constructor(reader: Client) {
    this.#reader = reader;
    this.keys = [
      flashSale(reader, this.#name).ordersKey,
      ...times(BANKS, (bank) => `{bank:${this.#name}:${bank}}`),
    ];
  }

  static async start(clients: [Client, ...Client[]], options: { durable?: Durability }): Promise<Workload> {
    const workload = new Workload(clients[0]);
    // After a failed test, the callers would spin for ever on closed clients.
    onTestFinished(() => {
      workload.#isStopping = true;
    });
    // A loaded machine may be slow to confirm, and nothing is being broken yet.
    const durable = options.durable && { ...options.durable, timeout: 20_000 };
    await flashSale(clients[0], workload.#name, { durable }).open({ stock: STOCK, perUser: 1 });
    workload.#transfers = await TransferChaos.open({
      clients,
      options,
      seed: workload.#name,
      transfers: 0,
      banks: BANKS,
      callersPerClient: 4,
      keepGoing: () => !workload.#isStopping,
    });
    const buyers = clients.flatMap((client) =>
      times(BUYERS_PER_CLIENT, () => workload.#buy(client, options)),
    );
    workload.#running = Promise.all([workload.#transfers.run(), ...buyers]);
    return workload;
  }

  /** Resolves after this many more purchases, and as many more transfers. */
  async progress(count: number): Promise<void> {
    const [bought, committed] = [this.#bought + count, this.#transfers.tally.committed + count];
    const isReached = () => this.#bought >= bought && this.#transfers.tally.committed >= committed;
    await Promise.race([this.#running, until('the workload makes progress', isReached)]);
  }

  /** Gives every broken promise, and how many callers were left not knowing. */
  async stop(): Promise<{ problems: string[]; unknown: number }> {
    this.#isStopping = true;
    await this.#running;
    const sale = flashSale(this.#reader, this.#name);
    const problems = [...(await this.#transfers.audit(this.#reader)), ...(await sale.audit()).problems];
    const orders = new Map<unknown, unknown>();
    for (const { fields } of await this.#reader.xrange(sale.ordersKey, '-', '+')) {
      if (orders.has(fields.user)) problems.push(`${fields.user} has two orders`);
      orders.set(fields.user, fields.orderId);
    }
    let { unknown } = this.#transfers.tally;
    for (const [user, told] of this.#told) {
      const stored = orders.get(user) ?? 'no';
      if (told === 'unknown' || told === 'yes') unknown++;
      else if (told !== stored) problems.push(`${user} was told ${told}, but the sale has ${stored}`);
    }
    return { problems, unknown };
  }

  async #buy(client: Client, options: { durable?: Durability }): Promise<void> {
    const sale = flashSale(client, this.#name, options);
    while (!this.#isStopping) {
      const user = `user-${this.#told.size}`;
      this.#told.set(user, 'unknown');
      try {
        const result = await sale.buy({ user });
        this.#told.set(user, result.status === 'ok' ? result.orderId : result.status);
        this.#bought++;
      } catch (error) {
        if (!(error instanceof PipewatchError) || error.name === 'UsageError') throw error;
        this.#told.set(user, error.applied);
      }
      // Keeps the sale small enough for a slot to move in moments.
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
  }
}
