import type { Connection } from '../connection/connection';
import type { Request } from '../connection/request';
import type { Hello } from '../connection/session';
import { Deadline } from '../deadline';
import { ConnectionError } from '../errors';

const INTERVAL = 1000;

/**
 * Notices that the primary behind a fixed address has been demoted. A write finds that out by READONLY, but a
 * replica accepts PUBLISH, so a client that publishes asks for the role once a second.
 */
export class RoleCheck {
  #hasSeenPrimary = false;
  #isStale = false;
  #freshness: Deadline | undefined;

  isDueBefore(request: Request): boolean {
    return this.#isStale && request.publishes;
  }

  connected({ session }: Connection): void {
    this.#hasSeenPrimary ||= session.hello?.isReplica === false;
    this.#heard();
  }

  /** Retires the connection if it leads to a replica now, so that the address is resolved again. */
  answered(connection: Connection, hello: Hello | undefined): void {
    this.#heard();
    if (!hello?.isReplica || !this.#hasSeenPrimary) return;
    connection.retire(new ConnectionError(`${connection.address} has become a replica.`));
  }

  #heard(): void {
    this.#isStale = false;
    this.#freshness?.clear();
    this.#freshness = new Deadline(INTERVAL, () => {
      this.#isStale = this.#hasSeenPrimary;
    });
  }
}
