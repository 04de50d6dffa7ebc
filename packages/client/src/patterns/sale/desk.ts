import type { Client } from '../../client/client';
import { UsageError } from '../../errors';
import type { Commit } from '../../transactions/batch-types';
import type { GroupMember } from '../../transactions/group/member';
import type { Tx } from '../../transactions/watch/tx';
import { Book } from './book';
import { type Buy, type Change, type Job, MAX_UNITS } from './input';
import {
  countsOf,
  describeOrder,
  expiryOf,
  hasLapsed,
  isOrderOf,
  ORDER_PREFIX,
  orderIdOf,
  phaseOf,
  type RequestRecord,
  type SaleKeys,
  STATE_FIELDS,
} from './layout';
import { explainWrongType } from './reads';
import { SaleError } from './sale-error';
import type { FlashSaleOptions, Purchase } from './types';

/**
 * Taking holds back costs round trips, so a commit that can do without them leaves them this many milliseconds.
 * Then it joins in: a process that needs them could otherwise lose every race to quicker rivals.
 */
const RELEASE_GRACE = 200;

type Member = GroupMember<Job, unknown>;

export interface Released {
  count: number;
  hasMore: boolean;
}

/** Decides everything that changes a sale: in order of arrival, many requests to a transaction. */
export class Desk {
  readonly submit: (job: Job) => Promise<unknown>;
  readonly #keys: SaleKeys;
  readonly #isDurable: boolean;

  constructor(redis: Client, keys: SaleKeys, options: FlashSaleOptions) {
    this.#keys = keys;
    this.#isDurable = options.durable !== undefined;
    this.submit = redis.groupCommit<Job, unknown>({
      keys: [keys.ledger],
      options: { ...options, once: true },
      decide: (tx, members) => this.#decide(tx, members),
    });
  }

  async #decide(tx: Tx, members: readonly Member[]): Promise<Commit | undefined> {
    const book = await this.#read(tx, members);
    for (const member of members) {
      if (this.#answer(book, member)) continue;
      const count = await book.releaseLapsed();
      if (member.request.kind === 'release') this.#answerRelease(book, member, count);
      else if (!this.#answer(book, member)) this.#postpone(member);
    }
    if (book.hasChanges && book.nextLapse + RELEASE_GRACE <= book.now) await book.releaseLapsed();
    return book.finish();
  }

  async #read(tx: Tx, members: readonly Member[]): Promise<Book> {
    const fields = STATE_FIELDS.slice();
    const changes: Change[] = [];
    let mayOrder = false;
    for (const { request } of members) {
      if (request.kind === 'buy') {
        mayOrder = true;
        fields.push(request.userField);
        if (request.requestField !== undefined) fields.push(request.requestField);
      } else if ('orderId' in request) {
        changes.push(request);
        fields.push(ORDER_PREFIX + request.number);
      }
    }
    let book: Book;
    try {
      book = await Book.read(tx, this.#keys, fields, mayOrder);
    } catch (error) {
      throw explainWrongType(this.#keys, error);
    }
    // Only the order says whose count to lower, so an order that may end costs a second read.
    const mayEnd = changes.filter(({ kind }) => kind !== 'confirm' || book.nextLapse <= book.now);
    if (mayEnd.length > 0) await book.loadUsersOf(mayEnd.map(({ number }) => number));
    return book;
  }

  /** False if the answer depends on lapsed holds that are not back yet. */
  #answer(book: Book, member: Member): boolean {
    const job = member.request;
    try {
      if (job.kind === 'buy') return this.#buy(book, member, job);
      if (job.kind === 'release') return false;
      if (job.kind === 'restock') this.#restock(book, member, job.units);
      else this.#change(book, member, job);
    } catch (error) {
      member.fail(error);
    }
    return true;
  }

  #buy(book: Book, member: Member, buy: Buy): boolean {
    const { state, now } = book;
    const { quantity, requestField } = buy;
    const earlier = requestField === undefined ? undefined : book.request(requestField);
    if (earlier !== undefined) {
      this.#vouchFor(book, member, this.#replay(book, buy, earlier));
      return true;
    }
    const phase = phaseOf(state, now);
    if (phase !== 'running') {
      member.decline({ status: phase });
      return true;
    }
    const units = book.unitsOf(buy.userField);
    const isOverLimit = state.perUser !== 0 && units + quantity > state.perUser;
    if (isOverLimit || quantity > state.available) {
      if (book.nextLapse <= now) return false;
      member.decline({ status: isOverLimit ? 'limit-reached' : 'sold-out' });
      return true;
    }
    const orderId = book.place(buy, units);
    const expiresAt = expiryOf(state, now);
    member.accept({ status: 'ok', orderId, quantity, replayed: false, expiresAt } satisfies Purchase);
    return true;
  }

  #replay({ state }: Book, buy: Buy, { number, user, quantity, createdAt }: RequestRecord): Purchase {
    if (user !== buy.user || quantity !== buy.quantity) {
      throw new SaleError(
        'request-reused',
        `${this.#keys.title} already has a purchase with this requestId and another ` +
          `${user === buy.user ? 'quantity' : 'user'}. Give each purchase an id of its own.`,
      );
    }
    const expiresAt = expiryOf(state, createdAt);
    return { status: 'ok', orderId: orderIdOf(state, number), quantity, replayed: true, expiresAt };
  }

  #change(book: Book, member: Member, { kind, orderId, number }: Change): void {
    const { state } = book;
    if (!isOrderOf(state, orderId, number)) {
      throw new SaleError('no-such-order', `${this.#keys.title} has no order ${JSON.stringify(orderId)}.`);
    }
    const order = book.order(number);
    if (hasLapsed(state, order, book.now)) book.end(order, 'expired');
    else if (order.status === 'held') {
      if (kind === 'confirm') book.confirm(order);
      else if (kind !== 'expire') book.end(order, 'cancelled');
    } else if (order.status === 'confirmed') {
      if (kind === 'refund' || (kind === 'cancel' && state.holdFor === 0)) book.end(order, 'cancelled');
    }
    this.#vouchFor(book, member, describeOrder(state, order));
  }

  #restock(book: Book, member: Member, units: number): void {
    if (countsOf(book.state).stock + units > MAX_UNITS) {
      throw new UsageError(`A sale's stock cannot go above ${MAX_UNITS} units.`);
    }
    book.restock(units);
    member.accept(countsOf(book.state));
  }

  #answerRelease(book: Book, member: Member, count: number): void {
    const released: Released = { count, hasMore: book.nextLapse <= book.now };
    if (count > 0) member.accept(released);
    else member.decline(released);
  }

  /**
   * Reports a record, which an earlier commit may have written without reaching a replica or the disk.
   * A durable sale commits even so: waiting for that commit waits for all before it.
   */
  #vouchFor(book: Book, member: Member, result: unknown): void {
    if (this.#isDurable) book.touch();
    if (book.hasChanges) member.accept(result);
    else member.decline(result);
  }

  /** More holds have lapsed than one transaction takes back, so a refusal now might be wrong. */
  #postpone(member: Member): void {
    const later: Pick<PromiseLike<unknown>, 'then'> = {
      // biome-ignore lint/suspicious/noThenProperty: unlike a promise, it starts only if this answer is delivered.
      then: (resolve, reject) => this.submit(member.request).then(resolve, reject),
    };
    member.decline(later);
  }
}
