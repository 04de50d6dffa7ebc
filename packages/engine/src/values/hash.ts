import { compare, type OrderedMap, orderedMap } from './ordered-map';
import { type Row, Table } from './table';

export interface Field extends Row {
  value: string;
  expiresAt: number | undefined;
}

const byExpiry = (a: Field, b: Field): number =>
  (a.expiresAt as number) - (b.expiresAt as number) || compare(a.key, b.key);

export class Hash extends Table<Field> {
  readonly type = 'hash';
  #expiring: OrderedMap<Field, undefined> | undefined;

  get nextToExpire(): Field | undefined {
    return this.#expiring?.minKey();
  }

  set(key: string, value: string, keepExpiry = false): Field {
    if (value.length > this.longestText) this.longestText = value.length;
    let field = this.get(key);
    if (field) {
      field.value = value;
      if (!keepExpiry) this.setExpiry(field, undefined);
    } else {
      field = { key, slot: 0, value, expiresAt: undefined };
      this.insert(field);
    }
    return field;
  }

  setExpiry(field: Field, expiresAt: number | undefined): void {
    if (field.expiresAt !== undefined) this.#expiring?.delete(field);
    field.expiresAt = expiresAt;
    if (expiresAt === undefined) return;
    this.#expiring ??= orderedMap(byExpiry);
    this.#expiring.set(field, undefined);
  }

  override delete(key: string): Field | undefined {
    const field = super.delete(key);
    if (field) this.setExpiry(field, undefined);
    return field;
  }

  clone(): Hash {
    const copy = new Hash();
    for (const { key, value, expiresAt } of this.rows()) copy.setExpiry(copy.set(key, value), expiresAt);
    return copy.withHistoryOf(this);
  }
}
