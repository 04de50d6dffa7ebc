import type { Connection } from '../connection/connection';
import { killOnServer } from './client-list';

/** A proxy may hang up on CLIENT, and must not keep the client from working. */
const MAX_FAILURES = 3;

/** Keeps the writes of lost connections from running after later ones, where the server allows CLIENT KILL. */
export class Fence {
  #lost: Connection[] = [];
  #failures = 0;

  get isNeeded(): boolean {
    return this.#lost.length > 0;
  }

  add(lost: Connection): void {
    if (lost.session.hello?.id !== undefined && this.#failures < MAX_FAILURES) this.#lost.push(lost);
  }

  /** Later writes wait until this resolves. If `via` breaks meanwhile, the fence is needed again. */
  async raise(via: Connection): Promise<void> {
    const lost = this.#lost.splice(0);
    try {
      await killOnServer(via, lost);
      this.#failures = 0;
    } catch {
      this.#failures++;
      for (const connection of lost) this.add(connection);
      if (!this.isNeeded) this.#failures = 0;
    }
  }
}
