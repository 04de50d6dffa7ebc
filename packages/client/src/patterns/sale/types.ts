import type { Durability } from '../../transactions/options';

export interface FlashSaleOptions {
  /** Waits for replicas or the disk before a change is reported as made. */
  durable?: Durability | undefined;
  /** Milliseconds to keep retrying when other processes commit first. Default 5,000. */
  deadline?: number | undefined;
}

/** Fixed when the sale is first opened. Times go by the server's clock. */
export interface SaleSettings {
  /** The units on sale at the start. */
  stock: number;
  /** The most units that one user may have, held or confirmed. Default: no limit. */
  perUser?: number | undefined;
  /** A Date, or Unix milliseconds. Default: at once. */
  startsAt?: Date | number | undefined;
  /** A Date, or Unix milliseconds. Default: never. */
  endsAt?: Date | number | undefined;
  /** Milliseconds that an order is held for `confirm`. Default: orders are confirmed as they are made. */
  holdFor?: number | undefined;
}

export interface BuyRequest {
  user: string | number;
  /** All of these units or none. Default 1. */
  quantity?: number | undefined;
  /** Makes the call safe to repeat: the same id gives the first purchase back. */
  requestId?: string | undefined;
}

export interface Purchase {
  status: 'ok';
  orderId: string;
  quantity: number;
  /** True if an earlier call with this `requestId` made the order. */
  replayed: boolean;
  /** When the hold lapses, in Unix milliseconds; null in a sale without holds. */
  expiresAt: number | null;
}

export interface Refusal {
  status: 'sold-out' | 'limit-reached' | 'not-started' | 'ended';
}

export type BuyResult = Purchase | Refusal;

export type OrderStatus = 'held' | 'confirmed' | 'cancelled' | 'expired';

export interface Order {
  orderId: string;
  status: OrderStatus;
  user: string;
  quantity: number;
  /** In Unix milliseconds. */
  createdAt: number;
  /** When the hold lapses, or would have; null in a sale without holds. */
  expiresAt: number | null;
}

export interface CancelOptions {
  /** Also cancels an order that `confirm` has confirmed. */
  refund?: boolean | undefined;
}

/** In units, apart from `orders`: stock = available + held + confirmed. */
export interface SaleCounts {
  /** The opening stock and every restock. */
  stock: number;
  available: number;
  held: number;
  confirmed: number;
  /** How many orders were ever made, whatever became of them. */
  orders: number;
}

export interface SaleStats extends SaleCounts {
  phase: 'not-started' | 'running' | 'ended';
}

/** The sale as it was when the audit began. `held` and `confirmed` are recounted from the orders. */
export interface SaleAudit extends SaleCounts {
  ok: boolean;
  /** What does not add up: the first 100 findings. */
  problems: string[];
}

export interface RemoveOptions {
  /** Removes the sale even if it is still selling, has holds or unhandled orders, or is damaged. */
  force?: boolean | undefined;
}
