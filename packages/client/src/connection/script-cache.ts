/** As many as Redis itself keeps of the scripts that came by EVAL. */
const CAPACITY = 500;

/** The scripts that one connection has sent in full, which the server should now know by their hash. */
export class ScriptCache {
  readonly #hashes = new Map<string, string>();

  /** The hash to send in place of `source`; undefined the first time, when the source itself must go. */
  shorten(source: string): string | undefined {
    const known = this.#hashes.get(source);
    if (known === undefined) {
      if (this.#hashes.size >= CAPACITY) this.#hashes.clear();
      // Loaded on first use, as most programs would pay for it at start-up for nothing.
      const { createHash } = process.getBuiltinModule('node:crypto');
      this.#hashes.set(source, createHash('sha1').update(source).digest('hex'));
    }
    return known;
  }
}
