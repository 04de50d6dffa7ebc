import type { Reply } from '../protocol/reply';
import type { ValueType } from '../values/value';

/** What a handler returns, by way of `session.block`, when it has nothing to answer yet. */
export class Block {
  constructor(
    readonly options: {
      /** The command runs again when one of these changes and holds a value of `type`. */
      keys: readonly string[];
      type?: ValueType;
      /** Milliseconds; 0 waits for ever. */
      timeout: number;
      timeoutReply: Reply;
      /** The request to run again, if not the original one. */
      retryArgs?: readonly string[];
      /** Runs again on any change to a key, so that the command can report a deleted key or group. */
      retryOnAnyChange?: boolean;
      /** Also runs again at this time. */
      retryAt?: number;
      /** Also runs again when a replica has caught up. */
      retryOnReplication?: boolean;
    },
  ) {}
}

/** A command that a client is waiting in. */
export interface BlockedCommand {
  readonly options: Block['options'];
  runAgain(): void;
  /** Ends the wait with this reply. */
  finish(reply: Reply): void;
  /** Ends the wait without a reply. */
  cancel(): void;
}
