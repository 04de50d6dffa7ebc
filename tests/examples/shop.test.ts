import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runExample } from '../support/sale-example';
import { tally, times } from '../support/sale-tools';

test('the shop sells its stock over HTTP, invoices each order once, mirrors it into SQL and stops cleanly', async () => {
  const shop = runExample('shop', [], { PORT: '0' });
  const [, url] = await shop.printed(/The shop is at (\S+)\n/);
  const ask = async (method, path, headers = {}) => {
    const response = await fetch(url + path, { method, headers });
    return { status: response.status, body: await response.json() };
  };

  const key = { 'Idempotency-Key': 'k1' };
  const first = await ask('POST', '/orders?user=u1&size=S&size=M', key);
  const { orderId } = first.body;
  expect(first).toMatchObject({ status: 201, body: { status: 'ok', quantity: 2 } });
  expect(await ask('POST', '/orders?user=u1&size=S&size=M', key)).toMatchObject({
    status: 200,
    body: { orderId },
  });
  expect((await ask('POST', '/orders?user=u2&size=l', key)).status).toBe(422);
  expect(await ask('POST', '/orders?user=u1&size=S')).toEqual({
    status: 409,
    body: { status: 'limit-reached' },
  });
  expect((await ask('POST', '/orders?user=u2&size=XXL')).status).toBe(400);
  expect((await ask('POST', '/orders')).status).toBe(400);
  expect((await ask('POST', '/orders/nope/pay')).status).toBe(404);

  expect((await ask('POST', `/orders/${orderId}/pay`)).status).toBe(200);
  expect((await ask('POST', `/orders/${orderId}/cancel`)).status).toBe(409);
  expect((await ask('GET', `/orders/${orderId}`)).body.status).toBe('confirmed');
  const second = await ask('POST', '/orders?user=u2&size=l');
  expect((await ask('POST', `/orders/${second.body.orderId}/cancel`)).status).toBe(200);
  expect((await ask('POST', `/orders/${second.body.orderId}/pay`)).status).toBe(409);

  const crowd = await Promise.all(
    times(120, (at) => ask('POST', `/orders?user=crowd${at}&size=${'SML'[at % 3]}`)),
  );
  expect(tally(crowd)).toEqual({ 201: 89, 409: 31 });
  expect((await ask('GET', '/audit')).body).toMatchObject({ ok: true, available: 9, held: 89, confirmed: 2 });
  const invoicing = async () => (await ask('GET', '/')).body.invoicing;
  await expect.poll(invoicing, { timeout: 20_000 }).toEqual({ waiting: 0, pending: 0 });
  expect((await ask('GET', '/inbox?user=u1')).body).toEqual([expect.stringContaining(orderId)]);
  expect((await ask('GET', '/orders?user=u1')).body).toMatchObject([{ orderId, data: '118.00' }]);
  const report = async () => (await ask('GET', '/report')).body.map((row) => Object.values(row).join(' '));
  await expect
    .poll(report, { timeout: 20_000 })
    .toEqual(['L cancelled 1', 'L held 30', 'M confirmed 1', 'M held 40', 'S confirmed 1', 'S held 19']);

  shop.child.kill('SIGTERM');
  expect(await shop.ended).toMatchObject({ code: 0, stderr: '' });
});

test("the shop's Redis logic is under 30 lines", () => {
  const source = readFileSync(new URL('../../examples/shop/shop.ts', import.meta.url), 'utf8');
  expect(source.trimEnd().split('\n').length).toBeLessThan(30);
});
