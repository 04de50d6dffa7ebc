import type { Call, CallSettings } from '../../commands/command';
import type { Sender } from '../../connection/internal-commands';
import type { Argument } from '../../resp/types';
import type { WatchOptions } from '../options';
import type { TxHandle } from './tx';

export const DEFAULT_DEADLINE = 5000;

/** The callback's answer, or the commit's. */
export type Ended =
  | { kind: 'committed'; result: unknown }
  | { kind: 'returned'; result: unknown }
  /** `isOwn` is false where the callback only let the error of a read through. */
  | { kind: 'threw'; error: unknown; isOwn: boolean };

/** How one attempt ended, unless with an error that no further attempt could mend. */
export type AttemptOutcome =
  | Ended
  /** A watched key changed. */
  | { kind: 'conflict' }
  /** The callback took longer than the deadline. */
  | { kind: 'too-slow'; error: Error }
  /** Nothing was committed, for a reason that is gone by the next attempt. */
  | { kind: 'again' }
  /** The connection was lost or the server sent the work elsewhere, and nothing was committed. */
  | { kind: 'outage'; error: Error }
  /** The commit was sent and its reply lost. */
  | { kind: 'lost'; error: Error };

/** Takes turns with other processes, around the attempts of a job. */
export interface SharedTurns {
  /** Holds up all that follows on `connection` until it is this process's turn. */
  waitOn(connection: Sender): void;
  /** The commands that end the turn, to be added to the commit. */
  passCalls(): Call[];
  /** A commit that carried `passCalls` has run. */
  passed(): void;
  /** The server may have refused the commit because of `passCalls`. */
  refused(): void;
  /** Ends a turn that has committed nothing. */
  leave(): void;
  /** After a conflict. */
  join(): Promise<void>;
}

export interface WatchJob {
  /** The declared keys. They choose the server, are watched, and decide which calls take turns. */
  readonly keys: readonly Argument[];
  readonly work: (tx: TxHandle) => unknown;
  readonly options: WatchOptions;
  readonly settings: CallSettings;
  /** The callback is the client's own, and puts the deadline on the users' code that it calls. */
  readonly limitsItself?: boolean | undefined;
  /** Hears of an attempt that committed nothing. True if the next will be shorter, and so earns a new deadline. */
  readonly onRetry?: (outcome: AttemptOutcome) => boolean;
  /** Hears that the commit stands, before the wait for `durable` begins. */
  readonly onDurabilityWait?: () => void;
  readonly turns?: SharedTurns;
}
