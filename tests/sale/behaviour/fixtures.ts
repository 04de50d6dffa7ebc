import { type Client, flashSale, type SaleSettings } from '@pipewatch/client';
import { closing, keysOf, newName } from '../../support/sale-tools';

export type Connect = () => Client | Promise<Client>;

export function fixtures(connect: Connect) {
  const client = async () => closing(await connect());
  /** A new sale, opened if there are settings. */
  return async (settings?: SaleSettings) => {
    const redis = await client();
    const sale = flashSale(redis, newName());
    const keys = keysOf(sale);
    if (settings !== undefined) await sale.open(settings);
    return {
      redis,
      sale,
      keys,
      /** The same sale, from another client. */
      rival: async () => flashSale(await client(), sale.name),
      /** All that the sale has stored. */
      stored: () =>
        redis
          .multi()
          .hgetall(keys.ledger)
          .zrangeWithScores(keys.holds, 0, -1)
          .xrange(keys.orders, '-', '+')
          .exec(),
    };
  };
}

export type Setup = ReturnType<typeof fixtures>;
