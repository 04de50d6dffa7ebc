/** What a failure did to the data on the server. */
export type Applied = 'no' | 'partly' | 'yes' | 'unknown';

/** The base of every error that Pipewatch makes. */
export class PipewatchError extends Error {
  override name = 'PipewatchError';
  /** What the failure did to the data on the server. */
  applied: Applied;

  constructor(message: string, applied: Applied = 'no', cause?: unknown) {
    super(message, cause === undefined ? undefined : { cause });
    this.applied = applied;
  }
}

/** A bad argument or option, or a call made in the wrong place. Nothing was sent. */
export class UsageError extends PipewatchError {
  override name = 'UsageError';
}

/** The server could not be reached, or a connection broke and the call changed nothing. */
export class ConnectionError extends PipewatchError {
  override name = 'ConnectionError';
  /** False when trying again cannot help, as with a wrong password. */
  readonly transient: boolean;

  constructor(message: string, options: { cause?: unknown; transient?: boolean } = {}) {
    super(message, 'no', options.cause);
    this.transient = options.transient ?? true;
  }
}

/** The peer sent something that is not a Redis reply, or a reply past the limits. */
export class ProtocolError extends ConnectionError {
  override name = 'ProtocolError';

  constructor(message: string, cause?: unknown) {
    super(message, { cause, transient: false });
  }
}

/** The client was closed first. */
export class ClosedError extends PipewatchError {
  override name = 'ClosedError';

  constructor() {
    super('The client is closed. Create a new one, or await your commands before calling close().');
  }
}

/** A bounded queue is full: of commands while the server is away, or of unread messages. */
export class QueueFullError extends PipewatchError {
  override name = 'QueueFullError';
}

/** Time ran out before a write was sent, or before a read was answered. */
export class TimeoutError extends PipewatchError {
  override name = 'TimeoutError';
}

/** The caller's signal fired before a write was sent, or before a read was answered. */
export class AbortError extends PipewatchError {
  override name = 'AbortError';

  constructor(reason: unknown) {
    super('The call was aborted.', 'no', reason);
  }
}

/** The server refused a command. The message is the server's own. */
export class ReplyError extends PipewatchError {
  override name = 'ReplyError';
  /** The first word of the message, such as `WRONGTYPE`; `ERR` where it has none. */
  readonly code: string;
  /** The name of the refused command. */
  command: string | undefined;

  constructor(message: string, cause?: unknown) {
    super(message, 'no', cause);
    this.code = /^[A-Z][A-Z0-9_]*(?= |$)/.exec(message)?.[0] ?? 'ERR';
  }
}

/** The server refused a command while queueing it, so the whole transaction was discarded. */
export class ExecAbortError extends ReplyError {
  override name = 'ExecAbortError';
  declare readonly cause: ReplyError;
  /** The position of the refused command in the batch, from 0. */
  readonly index: number;

  constructor(refusal: ReplyError, index: number) {
    super(
      `EXECABORT Nothing was applied: ${refusal.command} at index ${index} was refused: ${refusal.message}`,
      refusal,
    );
    this.command = refusal.command;
    this.index = index;
  }
}

/** Some commands of a pipeline or transaction failed. Redis does not roll the others back. */
export class BatchError extends PipewatchError {
  override name = 'BatchError';
  /** One entry per command: its reply, or the error that it failed with. */
  readonly results: unknown[];

  constructor(message: string, applied: Applied, results: unknown[], cause: unknown) {
    super(message, applied, cause);
    this.results = results;
  }
}

/** A command failed, or its reply was not as expected, and the whole transaction was undone. */
export class RolledBackError extends PipewatchError {
  override name = 'RolledBackError';
  /** The server's error, if the command failed. */
  declare readonly cause: ReplyError | undefined;
  /** The position of that command in the batch, from 0. */
  readonly index: number;
  /** What the command replied, if an expectation was not met. */
  readonly reply: unknown;

  constructor(why: string, index: number, { reply, cause }: { reply?: unknown; cause?: ReplyError }) {
    super(`Nothing was applied: ${why}`, 'no', cause);
    this.index = index;
    this.reply = reply;
  }
}

/** The server may evict any key when it is full, even one that a guarantee rests on. Nothing was applied. */
export class EvictionPolicyError extends UsageError {
  override name = 'EvictionPolicyError';
  /** The server's `maxmemory-policy`. */
  readonly policy: string;

  constructor(policy: string) {
    super(
      `The server has a memory limit and the policy ${policy}, so it may evict the keys that once ids, locks ` +
        "and sales rest on. Set maxmemory-policy to noeviction or a volatile-* one, or pass eviction: 'accept'.",
    );
    this.policy = policy;
  }
}

/** A transaction kept losing to other writers until its retries or its deadline ran out. */
export class ConflictError extends PipewatchError {
  override name = 'ConflictError';
  /** How often the transaction was tried. */
  readonly attempts: number;

  constructor(message: string, attempts: number) {
    super(message);
    this.attempts = attempts;
  }
}

/** A write was sent and no reply came. It was not sent again. */
export class OutcomeUnknownError extends PipewatchError {
  override name = 'OutcomeUnknownError';
  /** For a pipeline, one entry per command: its reply, or an error with its own `applied`. */
  readonly results: unknown[] | undefined;

  constructor(what: string, cause: Error, results?: unknown[]) {
    super(
      `${what} was sent but not answered, so it may have been applied. ${cause.message}`,
      'unknown',
      cause,
    );
    this.results = results;
  }
}

/** The command ran, but its integer reply does not fit a JavaScript number. */
export class UnsafeIntegerError extends PipewatchError {
  override name = 'UnsafeIntegerError';
  /** The exact reply. */
  readonly value: bigint;

  constructor(command: string, value: bigint) {
    super(`${command} replied ${value}, which a number cannot hold. Use with({ bigint: true }).`, 'yes');
    this.value = value;
  }
}

/** The transaction committed on the primary, but was not confirmed at the durability asked for. */
export class DurabilityError extends PipewatchError {
  override name = 'DurabilityError';
  /** What the call would have returned. */
  readonly result: unknown;
  /** How far it fell short. */
  readonly shortfall: string;

  constructor(shortfall: string, result: unknown, cause?: unknown) {
    super(`The transaction committed, but a crash or failover may lose it: ${shortfall}`, 'yes', cause);
    this.result = result;
    this.shortfall = shortfall;
  }
}

/** A bulk load stopped early. Of the first `taken` commands, all but `failures` were applied; none after. */
export class BulkError extends PipewatchError {
  override name = 'BulkError';
  readonly taken: number;
  readonly failures: { index: number; error: PipewatchError }[];

  constructor(taken: number, failures: BulkError['failures'], cause: unknown) {
    const inDoubt = failures.some(({ error }) => error.applied === 'unknown');
    const appliedSome = taken > failures.length || failures.some(({ error }) => error.applied !== 'no');
    const where = `at index ${failures[0]?.index ?? taken}, with ${taken - failures.length} commands applied`;
    super(
      `The bulk load failed ${where}: ${cause instanceof Error ? cause.message : cause}`,
      inDoubt ? 'unknown' : appliedSome ? 'partly' : 'no',
      cause,
    );
    this.taken = taken;
    this.failures = failures;
  }
}
