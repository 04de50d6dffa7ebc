import type { Client, Multi } from '../index';
import { type COMMANDS, installCommands } from './commands';
import { refuseTheRest } from './unsupported';

type Methods = {
  [Name in keyof typeof COMMANDS]: (...args: Parameters<(typeof COMMANDS)[Name]>) => Transaction;
};

export interface Transaction extends Methods {}

/** What `multi()` gives. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: installCommands supplies the interface's methods.
export class Transaction {
  /** @internal */
  readonly batch: Multi<unknown[]>;

  /** @internal */
  constructor(client: Client) {
    this.batch = client.multi() as unknown as Multi<unknown[]>;
  }

  exec(): Promise<unknown[]> {
    return this.batch.exec();
  }
}

installCommands(Transaction.prototype, (transaction, words) => {
  transaction.batch.call(...words);
  return transaction;
});
refuseTheRest(Transaction.prototype);
