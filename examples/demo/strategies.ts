import {
  type Client,
  ConflictError,
  createClient,
  defineScript,
  flashSale,
  type Tx,
} from '@pipewatch/client';

/** Textbook WATCH needs a connection to itself for each purchase in progress. */
export const TEXTBOOK_CONNECTIONS = 16;

/** One process's means of selling. */
export interface Till {
  /** Gives true if the user got the one unit that each may have; undefined if it gave up since time was up. */
  buy(user: string, isTimeUp: () => boolean): Promise<boolean | undefined>;
  close(): Promise<unknown>;
}

/** One way to run a sale. `name` keeps its keys apart from all others on the server. */
export interface Strategy {
  title: string;
  open(redis: Client, name: string, stock: number): Promise<unknown>;
  connect(url: string, name: string, onRetry: () => void): Promise<Till>;
  /** The stream of orders, the units that the server says are left, and what the sale's own audit found. */
  inspect(redis: Client, name: string): Promise<{ ordersKey: string; left: number; problems: string[] }>;
  remove(redis: Client, name: string): Promise<unknown>;
}

// The sales that are written by hand share their keys.
const countsKey = (name: string): string => `{${name}}:counts`;
const ordersKey = (name: string): string => `{${name}}:orders`;

async function mayBuy(reader: Client | Tx, name: string, user: string): Promise<boolean> {
  const [stock, bought] = await reader.hmget(countsKey(name), 'stock', user);
  return Number(stock) > 0 && Number(bought) < 1;
}

const byHand: Pick<Strategy, 'open' | 'inspect' | 'remove'> = {
  open: (redis, name, stock) => redis.hset(countsKey(name), { stock }),
  async inspect(redis, name) {
    return {
      ordersKey: ordersKey(name),
      left: Number(await redis.hget(countsKey(name), 'stock')),
      problems: [],
    };
  },
  remove: (redis, name) => redis.unlink(countsKey(name), ordersKey(name)),
};

const naive: Strategy = {
  ...byHand,
  title: 'Naive read-then-write',
  async connect(url, name) {
    const redis = await createClient(url).connect();
    return {
      async buy(user) {
        if (!(await mayBuy(redis, name, user))) return false;
        await redis
          .multi()
          .hincrby(countsKey(name), 'stock', -1)
          .hincrby(countsKey(name), user, 1)
          .xadd(ordersKey(name), '*', { user, quantity: 1 })
          .exec();
        return true;
      },
      close: () => redis.close(),
    };
  },
};

const textbook: Strategy = {
  ...byHand,
  title: 'Textbook WATCH retry',
  async connect(url, name, onRetry) {
    // A client with one caller at a time has nobody to take turns with, and `retries: 0` turns its backoff off.
    const clients = Array.from({ length: TEXTBOOK_CONNECTIONS }, () => createClient(url));
    await Promise.all(clients.map((client) => client.watch(countsKey(name), () => undefined)));
    const idle = [...clients];
    const waiting: ((client: Client) => void)[] = [];
    const purchase = async (tx: Tx, user: string) =>
      (await mayBuy(tx, name, user)) &&
      tx
        .multi()
        .hincrby(countsKey(name), 'stock', -1)
        .hincrby(countsKey(name), user, 1)
        .xadd(ordersKey(name), '*', { user, quantity: 1 });
    return {
      async buy(user, isTimeUp) {
        const client = idle.pop() ?? (await new Promise<Client>((resolve) => waiting.push(resolve)));
        try {
          while (!isTimeUp()) {
            try {
              return (
                (await client.watch(countsKey(name), (tx) => purchase(tx, user), { retries: 0 })) !== false
              );
            } catch (error) {
              if (!(error instanceof ConflictError)) throw error;
              onRetry();
            }
          }
          return undefined;
        } finally {
          const next = waiting.shift();
          if (next === undefined) idle.push(client);
          else next(client);
        }
      },
      close: () => Promise.all(clients.map((client) => client.close())),
    };
  },
};

const buyScript = defineScript<[counts: string, orders: string], [user: string], number>(`
local stock, bought = unpack(redis.call('HMGET', KEYS[1], 'stock', ARGV[1]))
if tonumber(stock) < 1 or bought then return 0 end
redis.call('HSET', KEYS[1], 'stock', stock - 1, ARGV[1], 1)
redis.call('XADD', KEYS[2], '*', 'user', ARGV[1], 'quantity', 1)
return 1`);

const lua: Strategy = {
  ...byHand,
  title: 'Hand-written Lua',
  async connect(url, name) {
    const redis = await createClient(url).connect();
    return {
      buy: async (user) => (await redis.run(buyScript, [countsKey(name), ordersKey(name)], [user])) === 1,
      close: () => redis.close(),
    };
  },
};

const pipewatch: Strategy = {
  title: 'Pipewatch',
  open: (redis, name, stock) => flashSale(redis, name).open({ stock, perUser: 1 }),
  async connect(url, name) {
    const redis = await createClient(url).connect();
    const sale = flashSale(redis, name);
    return {
      buy: async (user) => (await sale.buy({ user })).status === 'ok',
      close: () => redis.close(),
    };
  },
  async inspect(redis, name) {
    const sale = flashSale(redis, name);
    const { available, problems } = await sale.audit();
    return { ordersKey: sale.ordersKey, left: available, problems };
  },
  async remove(redis, name) {
    const sale = flashSale(redis, name);
    await sale.remove({ force: true });
    // The name is never used again, so the note of the removal can go too.
    await redis.del(sale.ordersKey.replace(/orders$/, 'ledger'));
  },
};

export const strategies = { naive, textbook, lua, pipewatch };
export type StrategyName = keyof typeof strategies;
