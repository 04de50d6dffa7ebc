import { Readable } from 'node:stream';

export interface ScanStreamOptions {
  match?: string | undefined;
  type?: string | undefined;
  count?: number | undefined;
  /** For a hash: gives the fields without their values. */
  noValues?: boolean | undefined;
  highWaterMark?: number | undefined;
}

type Page = [cursor: string | Buffer, items: unknown[]];

/** Gives each page of a scan as an array. */
export class ScanStream extends Readable {
  readonly #fetch: (cursor: string, ...filters: unknown[]) => Promise<unknown>;
  readonly #filters: unknown[];
  /** Undefined after the last page. */
  #cursor: string | undefined = '0';

  /** @internal */
  constructor(fetch: (...args: unknown[]) => Promise<unknown>, options: ScanStreamOptions = {}) {
    const { match, type, count, noValues, ...streamOptions } = options;
    super({ ...streamOptions, objectMode: true });
    this.#fetch = fetch;
    this.#filters = [
      match === undefined ? [] : ['MATCH', match],
      type ? ['TYPE', type] : [],
      count ? ['COUNT', count] : [],
      noValues ? ['NOVALUES'] : [],
    ].flat();
  }

  /** Ends the stream without asking for further pages. */
  close(): void {
    this.#cursor = undefined;
  }

  override _read(): void {
    if (this.#cursor === undefined) {
      this.push(null);
      return;
    }
    (this.#fetch(this.#cursor, ...this.#filters) as Promise<Page>).then(
      ([cursor, items]) => {
        if (this.#cursor !== undefined) this.#cursor = String(cursor) === '0' ? undefined : String(cursor);
        this.push(items);
      },
      (error: Error) => this.destroy(error),
    );
  }
}
