import { createServer, type IncomingMessage, type Server } from 'node:http';
import { type Order, PipewatchError, SaleError, UsageError } from '@pipewatch/client';
import type { Mirror } from './mirror';
import type { Shop } from './shop';

type Answer = [status: number, body: unknown];

const PRICE = 59;
const NOT_FOUND: Answer = [404, { error: 'Not found.' }];

const ifItIs = (wanted: Order['status'], order: Order): Answer => [
  order.status === wanted ? 200 : 409,
  order,
];

async function route(
  { sale, worker, inbox }: Shop,
  mirror: Mirror,
  request: IncomingMessage,
): Promise<Answer> {
  const { pathname, searchParams } = new URL(request.url ?? '/', 'http://shop');
  const [, resource, orderId = '', action] = pathname.split('/');
  // A real shop takes the user from its login, and lets only an order's owner touch it.
  const user = searchParams.get('user') ?? '';
  switch (`${request.method} /${resource}${orderId && '/:id'}${action ? `/${action}` : ''}`) {
    case 'GET /':
      return [200, { ...(await sale.stats()), invoicing: await worker.lag() }];
    case 'GET /audit':
      return [200, await sale.audit()];
    case 'GET /report':
      return [200, mirror.report()];
    case 'GET /orders':
      return [200, await sale.ordersOf(user)];
    case 'GET /inbox':
      return [200, await inbox(user)];
    case 'POST /orders': {
      const sizes = searchParams.getAll('size').map((size) => size.toUpperCase());
      const cart = new Map<string, number>();
      for (const size of sizes) cart.set(size, (cart.get(size) ?? 0) + 1);
      const data = (PRICE * sizes.length).toFixed(2);
      const requestId = request.headers['idempotency-key'] as string | undefined;
      const result = await sale.buy({ user, items: Object.fromEntries(cart), requestId, data });
      return [result.status !== 'ok' ? 409 : result.replayed ? 200 : 201, result];
    }
    case 'GET /orders/:id': {
      const order = await sale.order(orderId);
      return order === null ? NOT_FOUND : [200, order];
    }
    case 'POST /orders/:id/pay':
      return ifItIs('confirmed', await sale.confirm(orderId));
    case 'POST /orders/:id/cancel':
      return ifItIs('cancelled', await sale.cancel(orderId));
    default:
      return NOT_FOUND;
  }
}

function answerTo(error: unknown): Answer {
  if (error instanceof UsageError) return [400, { error: error.message }];
  if (error instanceof SaleError && error.code === 'no-such-order') return NOT_FOUND;
  if (error instanceof SaleError && error.code === 'no-such-item') return [400, { error: error.message }];
  if (error instanceof SaleError && error.code === 'request-reused') return [422, { error: error.message }];
  console.error(error);
  if (!(error instanceof PipewatchError)) return [500, { error: 'Something went wrong.' }];
  return [503, { error: 'Try again, with the same Idempotency-Key.' }];
}

export function createShopServer(shop: Shop, mirror: Mirror): Server {
  return createServer(async (request, response) => {
    const [status, body] = await route(shop, mirror, request).catch(answerTo);
    response.writeHead(status, { 'content-type': 'application/json' }).end(`${JSON.stringify(body)}\n`);
  });
}
