import { PipewatchError } from '../../errors';

export type SaleErrorCode =
  | 'not-open'
  | 'removed'
  | 'settings-differ'
  | 'request-reused'
  | 'no-such-order'
  | 'no-such-item'
  | 'not-enough-stock'
  | 'not-finished'
  | 'unknown-version'
  | 'damaged';

/** A flash sale cannot do what was asked. Nothing was written for the call. */
export class SaleError extends PipewatchError {
  override name = 'SaleError';
  readonly code: SaleErrorCode;

  constructor(code: SaleErrorCode, message: string, cause?: unknown) {
    super(message, 'no', cause);
    this.code = code;
  }
}
