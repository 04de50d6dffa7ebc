import type { Call, CallSettings } from '../commands/command';
import type { Argument, Decoding } from '../resp/types';
import { ownCall, ownQuery } from './internal-commands';
import { type Progress, Request, type RequestKind } from './request';

const EXISTS = ownQuery('EXISTS');

/**
 * Sends nothing, and succeeds once the requests before it are answered. It travels as a read of `keys` would, so
 * it stays behind those requests through reconnects and cluster redirects.
 */
export class Barrier extends Request {
  readonly kind: RequestKind = 'barrier';
  readonly calls: readonly Call[];
  readonly size = 0;
  readonly blocksFor = 0;
  readonly decoding: Decoding = 'text';
  readonly mayHaveWritten = false;

  constructor(
    keys: readonly Argument[],
    settings: CallSettings,
    resolve: (result: never) => void,
    reject?: (error: Error) => void,
  ) {
    super(settings, resolve, reject);
    this.calls = [ownCall(EXISTS, keys)];
  }

  protected encodeCalls(): Progress {
    return 'done';
  }

  takeReply(): boolean {
    return true;
  }

  complete(): void {
    this.succeed(undefined);
  }

  fail(cause: Error): void {
    this.reject(cause);
  }
}
