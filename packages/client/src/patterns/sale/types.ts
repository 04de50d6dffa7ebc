import type { Durability, Eviction } from '../../transactions/options';

export interface FlashSaleOptions {
  /** Waits for replicas or the disk before a change is reported as made. */
  durable?: Durability | undefined;
  /** Milliseconds to keep retrying while other processes change the same records. Default 5,000. */
  deadline?: number | undefined;
  /** `'accept'` lets the sale run on a server whose `allkeys-*` policy may evict it. Default `'refuse'`. */
  eviction?: Eviction | undefined;
}

/** Units by item name. */
export type ItemUnits = Record<string, number>;

/** What a sale opens with. Times go by the server's clock. */
export interface SaleSettings {
  /** The units on sale at the start: a number, or a number for each item. */
  stock: number | Readonly<ItemUnits>;
  /** The most units that one user may have, held or confirmed, over all items. Default: no limit. */
  perUser?: number | undefined;
  /** A Date, or Unix milliseconds. Default: at once. */
  startsAt?: Date | number | undefined;
  /** A Date, or Unix milliseconds. Default: never. */
  endsAt?: Date | number | undefined;
  /** Milliseconds that an order is held for `confirm`. Default: orders are confirmed as they are made. */
  holdFor?: number | undefined;
}

export interface OpenOptions {
  /** Starts a sale afresh under the name of a removed one. Never pass it at boot. */
  reopen?: boolean | undefined;
}

/** New values for a running sale. `null` lifts a setting. */
export type SaleChanges = {
  [Name in Exclude<keyof SaleSettings, 'stock'>]?: SaleSettings[Name] | null;
};

export interface BuyRequest {
  user: string | number;
  /** In a sale without items: all of these units or none. Default 1. */
  quantity?: number | undefined;
  /** In a sale with items: the whole cart or nothing. */
  items?: Readonly<ItemUnits> | undefined;
  /** Makes the call safe to repeat: the same id gives the first purchase back. */
  requestId?: string | undefined;
  /** Stored with the order, such as a price or a cart id. Up to 4,096 characters. */
  data?: string | undefined;
}

export type OrderStatus = 'held' | 'confirmed' | 'cancelled' | 'expired';

interface OrderFacts {
  orderId: string;
  /** Units, over all items. */
  quantity: number;
  /** Only in a sale with items. */
  items?: ItemUnits;
  /** Only if `buy` was given some. */
  data?: string;
  /** When the hold lapses, or would have, in Unix milliseconds; null for an order made without a hold. */
  expiresAt: number | null;
}

export interface Purchase extends OrderFacts {
  status: 'ok';
  /** True if an earlier call with this `requestId` made the order. */
  replayed: boolean;
  /** What the order is now. A replayed order may have expired or been cancelled. */
  orderStatus: OrderStatus;
}

export interface SoldOut {
  status: 'sold-out';
  /** In a sale with items: the first one, by name, that is short. */
  item?: string;
  /** How many units of that item are left. */
  available: number;
  /** True if unpaid orders hold units of that item, which may yet come back. */
  moreHeld: boolean;
}

export type Refusal = SoldOut | { status: 'limit-reached' | 'not-started' | 'paused' | 'ended' };

export type BuyResult = Purchase | Refusal;

export interface Order extends OrderFacts {
  status: OrderStatus;
  user: string;
  /** In Unix milliseconds. */
  createdAt: number;
}

/** An order after `confirm`, `cancel` or `extend`. */
export interface OrderUpdate extends Order {
  /** True if this call did what it asked for. False if that had been done, or could no longer be. */
  changed: boolean;
}

export interface CancelOptions {
  /** Also cancels an order that `confirm` has confirmed. */
  refund?: boolean | undefined;
}

/** In units: stock = available + held + confirmed. */
export interface ItemCounts {
  /** The opening stock and every restock. */
  stock: number;
  available: number;
  held: number;
  confirmed: number;
}

/** The totals over all items. */
export interface SaleCounts extends ItemCounts {
  /** How many orders were ever made, whatever became of them. */
  orders: number;
  /** Only in a sale with items. */
  items?: Record<string, ItemCounts>;
}

/** Times are in Unix milliseconds. A setting that is not in force is null. */
export interface SaleStats extends SaleCounts {
  phase: 'not-started' | 'running' | 'paused' | 'ended';
  /** The server's clock, for a countdown. */
  now: number;
  startsAt: number | null;
  endsAt: number | null;
  perUser: number | null;
  holdFor: number | null;
}

/** The sale at one instant of the audit. `held` and `confirmed` are recounted from the orders. */
export interface SaleAudit extends SaleCounts {
  ok: boolean;
  /** What does not add up: the first 100 findings. */
  problems: string[];
}

export interface RemoveOptions {
  /** Removes the sale even if it is still selling, has holds or unhandled entries, or is damaged. */
  force?: boolean | undefined;
}

export interface ExpiryTimerOptions {
  /** Told of each failure, after which the timer goes on. Default: a process warning. */
  onError?: ((error: unknown) => unknown) | undefined;
}

export interface ExpiryTimer extends AsyncDisposable {
  /** Resolves when the check under way, if any, has finished. */
  stop(): Promise<void>;
}
