import type { Client } from '@pipewatch/client';

export interface Transfer {
  /** Chosen by the caller, who may then send the transfer again without paying twice. */
  id: string;
  from: string;
  to: string;
  cents: number;
}

export type TransferResult = 'done' | 'already-done' | 'insufficient-funds' | 'no-such-account';

// The hash tag puts every key in one cluster slot, as a transaction needs.
export const accountKey = (name: string): string => `{bank}:account:${name}`;
export const LEDGER_KEY = '{bank}:ledger';

/** Moves money and records it in the ledger: all of it, once, and never into overdraft. */
export async function transfer(redis: Client, { id, from, to, cents }: Transfer): Promise<TransferResult> {
  if (!Number.isSafeInteger(cents) || cents <= 0)
    throw new RangeError('cents must be a whole number above 0.');
  const [source, target] = [accountKey(from), accountKey(to)];

  const result = await redis.watch(
    [source, target],
    async (tx) => {
      const [funds, targetFunds] = await Promise.all([tx.get(source), tx.get(target)]);
      // Redis has no rollback: if INCRBY failed on a bad balance, DECRBY would stand.
      if (!isBalance(funds) || !isBalance(targetFunds)) return 'no-such-account' as const;
      if (Number(funds) < cents) return 'insufficient-funds' as const;
      return tx
        .multi()
        .decrby(source, cents)
        .incrby(target, cents)
        .xadd(LEDGER_KEY, '*', { id, from, to, cents });
    },
    { once: `transfer:${id}` },
  );
  if (result === 'already-committed') return 'already-done';
  return typeof result === 'string' ? result : 'done';
}

function isBalance(stored: string | null): boolean {
  return stored !== null && /^(0|[1-9]\d{0,14})$/.test(stored);
}
