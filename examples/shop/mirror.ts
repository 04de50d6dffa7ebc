// Keeps a copy of the orders in SQLite, from the sale's two streams.
import { type Client, type ConsumedEntry, consume, type FlashSale } from '@pipewatch/client';
import sqlite from 'node-sqlite3-wasm';

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS orders (
    id TEXT PRIMARY KEY, user TEXT NOT NULL, items TEXT NOT NULL, price TEXT, status TEXT NOT NULL, version INTEGER NOT NULL
  )`;

// An entry may come twice, and an event may come before its purchase. Only a later version replaces a row.
const UPSERT = `
  INSERT INTO orders VALUES (?, ?, ?, ?, ?, ?)
  ON CONFLICT (id) DO UPDATE SET status = excluded.status, version = excluded.version
  WHERE excluded.version > orders.version`;

const REPORT = `
  SELECT item.key AS size, status, sum(item.value) AS units
  FROM orders, json_each(orders.items) AS item
  GROUP BY size, status ORDER BY size, status`;

export function startMirror(redis: Client, sale: FlashSale, file = ':memory:') {
  const db = new sqlite.Database(file);
  db.exec(SCHEMA);

  function handler({ fields }: ConsumedEntry): void {
    const { orderId, user, items, data, expiresAt, version = '0' } = fields;
    const status = fields.status ?? (expiresAt === undefined ? 'confirmed' : 'held');
    db.run(
      UPSERT,
      [orderId, user, items, data, status, version].map((value) => value ?? null),
    );
  }
  const consumers = [sale.ordersKey, sale.eventsKey].map((stream) =>
    consume(redis, { stream, group: 'sql', trim: true, handler }),
  );
  // Without the timer, a hold that lapses while nobody calls would stay "held" in SQL.
  const timer = sale.startExpiryTimer();

  return {
    report: () => db.all(REPORT),
    async [Symbol.asyncDispose](): Promise<void> {
      await Promise.all([timer, ...consumers].map((each) => each.stop()));
      db.close();
    },
  };
}

export type Mirror = ReturnType<typeof startMirror>;
