function setOwn(target: Record<string, unknown>, name: string, value: unknown): void {
  try {
    // Assignment to this one name would set the prototype.
    if (name !== '__proto__') {
      target[name] = value;
      return;
    }
  } catch {
    // Where Object.prototype is frozen, its names cannot be assigned to.
  }
  Object.defineProperty(target, name, { value, enumerable: true, writable: true, configurable: true });
}

/** A flat list of names and values, as an object. */
export function objectOf<Value>(items: readonly unknown[]): Record<string, Value> {
  const fields: Record<string, Value> = {};
  for (let i = 0; i < items.length; i += 2) {
    const name = items[i];
    setOwn(fields, typeof name === 'string' ? name : String(name), items[i + 1]);
  }
  return fields;
}
