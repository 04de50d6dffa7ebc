import type { Client } from '@pipewatch/client';
import type { Rush } from './crowd';
import { count } from './output';
import type { Strategy } from './strategies';

const PAGE_SIZE = 1000;

export interface Verdict {
  /** The units in the stream of orders. */
  sold: number;
  problems: string[];
}

/** Holds every strategy to the same standard, by what is on the server. */
export async function audit(
  redis: Client,
  strategy: Strategy,
  name: string,
  stock: number,
  { answered, promised }: Pick<Rush, 'answered' | 'promised'>,
): Promise<Verdict> {
  const { ordersKey, left, problems } = await strategy.inspect(redis, name);
  const users = new Set<string | undefined>();
  let sold = 0;
  for (let from = '-'; ; ) {
    const orders = await redis.xrange(ordersKey, from, '+', 'COUNT', PAGE_SIZE);
    for (const { id, fields } of orders) {
      users.add(fields.user);
      sold += Number(fields.quantity);
      from = `(${id}`;
    }
    if (orders.length < PAGE_SIZE) break;
  }
  const demand = Math.min(stock, answered);
  if (sold > stock) problems.push(`oversold by ${count(sold - stock)}`);
  if (sold < demand) problems.push(`${count(demand - sold)} left unsold`);
  if (sold > users.size) problems.push(`${count(sold - users.size)} over the limit of one each`);
  if (sold + left !== stock) problems.push(`the stock says ${count(left)} left`);
  if (sold !== promised) problems.push(`${count(promised)} shoppers were told yes`);
  return { sold, problems };
}
