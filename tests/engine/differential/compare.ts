import type { Frame } from '../../support/raw-connection';
import type { Request } from './generator';

/** How far apart two servers' readings of one time may be: far less than the generator's spacing of times. */
const CLOCK_TOLERANCE_MS = 20_000;

const MASKED: Frame = { type: '?', value: null };

const itemsOf = (frame: Frame): Frame[] => (Array.isArray(frame.value) ? frame.value : []);

const withItems = (frame: Frame, change: (items: Frame[]) => Frame[]): Frame =>
  Array.isArray(frame.value) ? { type: frame.type, value: change(frame.value) } : frame;

const mapItems = (frame: Frame, change: (item: Frame, index: number) => Frame): Frame =>
  withItems(frame, (items) => items.map(change));

/** Sorts items in groups of `size`, for replies whose order Redis leaves open. */
export const unordered = (frame: Frame, size = 1): Frame =>
  withItems(frame, (items) =>
    Array.from({ length: items.length / size }, (_, i) => items.slice(i * size, (i + 1) * size))
      .sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1))
      .flat(),
  );

const shapeOf = (frame: Frame): Frame =>
  typeof frame.value === 'string' && frame.type !== '-'
    ? { type: frame.type, value: '' }
    : mapItems(frame, shapeOf);

/** Marks a number as read from a clock. Negative ones are codes, and stay exact. */
const time = (frame: Frame, unit = 'ms'): Frame =>
  frame.type === ':' && Number(frame.value) >= 0
    ? { type: unit, value: frame.value }
    : mapItems(frame, (item) => time(item, unit));

const timeAt = (frame: Frame, fromEnd: number): Frame =>
  mapItems(frame, (item, i) => (i === itemsOf(frame).length - fromEnd ? time(item) : item));

/** Changes the values of named fields, at any depth. */
function withFields(frame: Frame, changes: Record<string, (value: Frame) => Frame>): Frame {
  return mapItems(frame, (item, i) => {
    const name = i % 2 === 1 ? itemsOf(frame)[i - 1]?.value : undefined;
    const change = typeof name === 'string' && Object.hasOwn(changes, name) ? changes[name] : undefined;
    return change ? change(item) : withFields(item, changes);
  });
}

const STREAM_INFO = {
  'radix-tree-nodes': () => MASKED,
  'seen-time': time,
  'active-time': time,
  idle: time,
  inactive: time,
  pending: (list: Frame) => mapItems(list, (pending) => timeAt(pending, 2)),
};

/** With CLAIM, entries come in order of idle time and carry it. */
function claimedEntries(frame: Frame): Frame {
  const items = itemsOf(frame);
  const isEntryList = items.length > 0 && items.every((item) => itemsOf(item).length === 4);
  return isEntryList
    ? unordered(mapItems(frame, (entry) => timeAt(entry, 2)))
    : mapItems(frame, claimedEntries);
}

/** Leaves out of a reply only what Redis itself does not fix: chance, hash order, clocks and identity. */
export function normalize(request: Request, frame: Frame): Frame {
  if (frame.type === '+') return frame;
  const name = (request[0] as string).toLowerCase();
  if (/^(keys|smembers|sinter|sunion|sdiff|spop|hkeys|hvals)$/.test(name)) return unordered(frame);
  if (/^(randomkey|srandmember|hrandfield|zrandmember|time)$/.test(name)) return shapeOf(frame);
  if (/^h?(ttl|expiretime)$/.test(name)) return time(frame, 's');
  if (/^h?p(ttl|expiretime)$/.test(name)) return time(frame);
  if (/^[hsz]?scan$/.test(name)) {
    const size = /^[hz]/.test(name) && !request.includes('NOVALUES') ? 2 : 1;
    // Redis spells ZSCAN's scores with 17 digits or with the fewest, by the set's internal encoding.
    const byValue = (item: Frame, i: number): Frame =>
      name === 'zscan' && i % 2 === 1 && !/inf/.test(`${item.value}`)
        ? { type: item.type, value: `${Number(item.value)}` }
        : item;
    return mapItems(frame, (items) => unordered(mapItems(items, byValue), size));
  }
  if (/^geo(search|radius)/.test(name) && !request.some((word) => /^(asc|desc|count)$/i.test(word)))
    return unordered(frame);
  if (name === 'hgetall') return unordered(frame, 2);
  if (name === 'pubsub' && /channels/i.test(request[1] ?? '')) return unordered(frame);
  if (name === 'hello') return withFields(frame, { id: shapeOf, version: shapeOf, modules: () => MASKED });
  if (name === 'xinfo') return withFields(frame, STREAM_INFO);
  if (name === 'xpending' && request.length > 3) return mapItems(frame, (pending) => timeAt(pending, 2));
  if (name === 'xreadgroup' && request.includes('CLAIM')) return claimedEntries(frame);
  return frame;
}

export function areEqual(a: Frame, b: Frame): boolean {
  if (a.type !== b.type) return false;
  if (Array.isArray(a.value) && Array.isArray(b.value)) {
    return (
      a.value.length === b.value.length && a.value.every((item, i) => areEqual(item, itemsOf(b)[i] as Frame))
    );
  }
  if (a.value === b.value) return true;
  const distance = Math.abs(Number(a.value) - Number(b.value));
  if (a.type === 'ms' || a.type === 's') return distance * (a.type === 's' ? 1000 : 1) <= CLOCK_TOLERANCE_MS;
  // One double can have two spellings of the same length, and Redis's Grisu2 and V8 may each pick another.
  return distance === 0 && [a, b].every(({ value }) => /^-?(?=.*\.)[\d.]{17,}(e.*)?$/.test(String(value)));
}

export function show({ type, value }: Frame): string {
  return Array.isArray(value) ? `${type}[${value.map(show).join(' ')}]` : `${type}${JSON.stringify(value)}`;
}
