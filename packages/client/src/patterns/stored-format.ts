import { UsageError } from '../errors';

/** Refuses a hash that something else wrote, or a later release: writing to it would destroy its data. */
export function assertFormat(key: string, hash: Record<string, string | Buffer>, format: string): void {
  if (String(hash.format) === format || Object.keys(hash).length === 0) return;
  const found = hash.format === undefined ? 'no format field' : `the format "${hash.format}"`;
  throw new UsageError(`The hash at "${key}" has ${found}, and this release reads "${format}".`);
}
