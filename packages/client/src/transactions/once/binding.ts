import { query, takes, write } from '../../commands/command';
import { keysCountedAt } from '../../commands/key-finders';
import { asIs } from '../../commands/readers';
import { ask, type Sender, tell } from '../../connection/internal-commands';
import { SLOT_COUNT } from '../../key-slot';
import { explainRefusal } from '../step/outcome';

/** A binding is made before the commit, and must outlive the id. */
const MARGIN = 2 * 60 * 1000;
/** Keeps a score below 2^52, past which its fraction would be rounded. */
const LONGEST = 2 ** 51;

/**
 * A score is the time when the binding lapses, rounded up so that its remainder is the slot.
 *
 * A full server still has to bind, as it takes transactions that free memory. So that refused ones do not fill it
 * further, a new binding is tentative there: its score ends in .5 until a second call relies on it.
 */
const BIND = `
local now, slot = redis.call('TIME')[1] * 1000, tonumber(ARGV[2])
local old = math.floor(tonumber(redis.call('ZSCORE', KEYS[1], ARGV[1])) or 0)
if old > now and old % ${SLOT_COUNT} ~= slot then return { old % ${SLOT_COUNT}, 0 } end
local lapsed = math.min(redis.call('ZCOUNT', KEYS[1], 0, now), 1000)
if lapsed > 0 then redis.call('ZREMRANGEBYRANK', KEYS[1], 0, lapsed - 1) end
local score = math.max(old, math.ceil((now + ARGV[3]) / ${SLOT_COUNT}) * ${SLOT_COUNT} + slot)
if type(redis.pcall('ZADD', KEYS[1], score, ARGV[1])) == 'number' then return { slot, 0 } end
-- After any write, even of nothing, a full server lets a script go on.
redis.call('ZREMRANGEBYRANK', KEYS[1], 1, 0)
local tentative = old > now and 0 or 1
redis.call('ZADD', KEYS[1], score + tentative / 2, ARGV[1])
return { slot, tentative }`.replace(/^--.*\n/gm, '');

const UNBIND = `
if (tonumber(redis.call('ZSCORE', KEYS[1], ARGV[1])) or 0) % 1 > 0 then redis.call('ZREM', KEYS[1], ARGV[1]) end`;

/**
 * Declared a query: it is safe to send twice, and whatever becomes of it, none of the caller's commands has run.
 * It always goes in full, so it cannot miss the server's script cache.
 */
const EVAL_BIND = query('EVAL', takes(), asIs(), { keys: keysCountedAt(1) });
/** Never sent twice, as the second could remove another call's binding. */
const EVAL_UNBIND = write('EVAL', takes(), asIs(), { keys: keysCountedAt(1) });

/** Binds an id to a slot unless it is bound already, and gives the slot that it is bound to. */
export async function bind(
  sender: Sender,
  set: string,
  id: string,
  slot: number,
  ttl: number,
): Promise<{ slot: number; isTentative: boolean }> {
  const args = [BIND, '1', set, id, `${slot}`, `${Math.min(ttl + MARGIN, LONGEST)}`];
  try {
    const [bound, tentative] = (await ask(sender, EVAL_BIND, args)) as [number, number];
    return { slot: bound, isTentative: tentative === 1 };
  } catch (error) {
    throw explainRefusal(error, [set]);
  }
}

/** Removes a tentative binding, unless another call has relied on it since. */
export function unbind(sender: Sender, set: string, id: string): void {
  tell(sender, EVAL_UNBIND, [UNBIND, '1', set, id]);
}
