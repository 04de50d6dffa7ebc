import { makeGuard } from './guards.lua';
import { ENDING, OP } from './instructions';
import { UNDO_LOG } from './undo-log.lua';

// Making a function or growing a table costs the server as much as a short command does. So the common
// instructions call no function of the script's own, and tables are made late or with room to spare.
const STATE = `
local try, args, unpack, type, byte = redis.pcall, ARGV, unpack, type, string.byte
-- Missing before Redis 7.0.
local mayRun = redis.acl_check_cmd
local plan, last = args[1], 1
local replies, count, subject = { nil, nil, nil, nil }, 0
-- The first entries of the log, up to the one at applied, belong to commands that have run.
local log, applied = { nil, nil }, 0
local guard, permitted, deferred, messages, record, startedAt
local ending, detail, position
`;

const RUN = `
subject = try(unpack(args, first, last))
if type(subject) == 'table' and subject.err then
  ending, detail = ${ENDING.failed}, subject.err
  break
end
if op == ${OP.runCounter} and (subject >= 2^53 or subject <= -2^53) then
  local key = args[first + 1]
  subject = args[first] == 'HINCRBY' and try('HGET', key, args[first + 2]) or try('GET', key)
end
count, applied = count + 1, #log
replies[count] = subject
`;

/** Sets `sign` below, at or above 0 as `value` is to `bound`, and to nil if the value is no number. */
const COMPARE = `
local a, b = value, bound + 0
if kind ~= 'number' then
  a = type(value) == 'string' and (not value:find('[^%d.eE+-]') or value:find('^-?inf$')) and tonumber(value)
end
local sign = a and (a == b and 0 or a - b) or nil
-- Past 2^53, different integers round to one double, so their digits decide.
if sign == 0 and (a >= 2^53 or a <= -2^53) and value ~= bound and (value .. bound):find('^-?%d+-?%d+$') then
  sign = (#value ~= #bound and #value - #bound or value < bound and -1 or 1) * a
end
`;

const CHECK = `
local value, isMet = subject
if operand > 0 then value = subject[operand] end
local kind = value and type(value)
-- A status is text, and an empty list is nothing.
if kind == 'table' then value = value.ok or (#value > 0 and value) end
if op <= ${OP.notNull} then
  isMet = (not value) == (op == ${OP.isNull})
else
  local bound = args[first]
  last = first
  if op <= ${OP.differs} then
    isMet = ((kind == 'number' and string.format('%.0f', value) or value) == bound) == (op == ${OP.equals})
  else
    ${COMPARE}
    if op == ${OP.otherNumber} then isMet = sign ~= 0
    else isMet = sign and (sign == 0 or (sign > 0) == (op == ${OP.min})) end
  end
end
if not isMet then
  ending = ${ENDING.unmet}
  break
end
`;

/** The key, and the field of a hash, are those of the command that follows. */
const SAVE_VALUE = `
local key, value, entry = args[last + 2]
if op == ${OP.saveString} then
  value = try('GET', key)
  entry = value and { 'SET', key, value, 'KEEPTTL' } or { 'DEL', key }
else
  value = try('HGET', key, args[last + 3])
  entry = value and { 'HINCRBY', key, args[last + 3], args[last] } or { 'HDEL', key, args[last + 3] }
end
if type(value) == 'table' then
  ending, detail = ${ENDING.failed}, value.err
  break
elseif mayRun and not (entry[1] == 'SET' and mayRun('SET', key, '') or entry[1] ~= 'SET' and mayRun(unpack(entry))) then
  ending, detail = ${ENDING.failed}, 'NOPERM This user may not run ' .. entry[1] .. ', which a rollback needs.'
  break
end
log[#log + 1] = entry
`;

/**
 * Defers more commands like the last deferred one. The first argument has a byte for each position in which they
 * differ from it, and their values in those positions follow. A negative start marks the entry.
 */
const REPEAT = `
local size, from = #deferred, count + 1
deferred[size + 1], deferred[size + 2], deferred[size + 3] = from, -first, last
count = count + (last - first) / #args[first]
for i = from, count do replies[i] = false end
`;

const guardAndDefer = (undoLog: string): string => `
if op ~= ${OP.defer} or not (permitted and permitted[args[first]] == args[first + 1]) then
  guard = guard or ${makeGuard(undoLog)}
  local isDone
  isDone, ending, detail = pcall(guard, op, first, last)
  if not isDone then ending, detail = ${ENDING.failed}, ending.err or ending end
  if ending then
    position = op >= ${OP.checkOnce} and -1 or op >= ${OP.requireSafeIntegers} and count - 1 or count
    break
  end
end
if op == ${OP.defer} then
  count, deferred = count + 1, deferred or {}
  replies[count] = false
  local size = #deferred
  deferred[size + 1], deferred[size + 2], deferred[size + 3] = count, first, last
elseif op == ${OP.publish} then
  count, messages = count + 1, messages or {}
  replies[count], messages[#messages + 1] = false, { count, first, last }
end
`;

/** Carries out the instructions in ARGV[1], whose arguments follow in order. */
const instructions = (undoLog: string): string => `
for at = 1, #plan, 3 do
  local op, high, low = byte(plan, at, at + 2)
  local operand, first = high * 128 + low, last + 1
  if op < ${OP.length} then last = last + operand end
  if op <= ${OP.runCounter} then ${RUN}
  elseif op >= ${OP.isNull} then ${CHECK}
  elseif op == ${OP.saveString} or op == ${OP.saveIncrement} then ${SAVE_VALUE}
  elseif op == ${OP.repeat} then ${REPEAT}
  elseif op < ${OP.length} then ${guardAndDefer(undoLog)}
  elseif op == ${OP.milliseconds} then
    subject = subject[1] * 1000 + math.floor(subject[2] / 1000)
  elseif op == ${OP.allNull} then
    for i = 1, #subject do
      if subject[i] then ending = ${ENDING.unmet} end
    end
    if ending then break end
  else
    subject = subject or {}
    if type(subject) ~= 'table' or #subject ~= operand then
      ending = ${ENDING.unmet}
      break
    end
  end
end
`;

const COMMIT = `
if deferred and not ending then
  for i = 1, #deferred, 3 do
    local at, first, last, reply = deferred[i], deferred[i + 1], deferred[i + 2]
    if first > 0 then
      reply = try(unpack(args, first, last))
      replies[at] = reply
    else
      local command, places = { unpack(args, deferred[i - 2], deferred[i - 1]) }, { byte(args[-first], 1, -1) }
      local width, size = #places, #command
      for from = -first, last - 1, width do
        for j = 1, width do command[places[j]] = args[from + j] end
        reply = try(unpack(command, 1, size))
        if type(reply) == 'table' and reply.err then break end
        replies[at], at = reply, at + 1
      end
    end
    if type(reply) == 'table' and reply.err then
      ending, detail, position = i == 1 and ${ENDING.failed} or ${ENDING.partly}, reply.err, at - 1
      replies[at] = false
      break
    end
  end
end
if record then
  -- Only a full server refuses the record, and only if nothing was written before.
  local reply = not ending and try(unpack(record))
  if type(reply) == 'table' then ending, detail, position = ${ENDING.failed}, reply.err, -1 end
  -- Also after a failure, as lapsed ids may be what fills the server.
  local lapsed = try('ZCOUNT', record[2], '0', startedAt)
  if type(lapsed) == 'number' and lapsed > 0 then try('ZREMRANGEBYRANK', record[2], 0, math.min(lapsed, 1000) - 1) end
end
-- Nothing takes a message back, so messages go when all else has succeeded.
for i = 1, messages and not ending and #messages or 0 do
  local at, first, last = unpack(messages[i])
  local reply = try(unpack(args, first, last))
  if type(reply) == 'table' then
    ending, detail, position = ${ENDING.partly}, reply.err, at - 1
    if record then try('ZREM', record[2], record[4]) end
    break
  end
  replies[at] = reply
end
if not ending then
  replies[count + 1] = ${ENDING.committed}
  return replies
end
`;

const ROLL_BACK = `
for i = ending == ${ENDING.partly} and 0 or applied, 1, -1 do
  local entry, isUndone, problem = log[i]
  if type(entry) == 'table' then isUndone, problem = pcall(redis.call, unpack(entry))
  else isUndone, problem = pcall(entry) end
  if not isUndone then ending, detail = ${ENDING.partly}, problem.err or problem end
end
-- As an error of the script itself, so that the client looks for the new primary.
if ending == ${ENDING.failed} and detail:find('READONLY') then
  return redis.error_reply("READONLY You can't write against a read only replica.")
end
position = position or (ending == ${ENDING.unmet} and count - 1 or count)
replies[count + 1], replies[count + 2], replies[count + 3] = position, detail or false, ending
return replies
`;

/**
 * The commit step: it checks, applies, records and undoes. Its reply is the commands' replies and then an ending;
 * any ending but a commit has a command's position and a detail before it. The script has no shebang, so that a
 * full server refuses it only before its first write, and never in the middle of a rollback.
 */
const assemble = (undoLog: string): string =>
  [STATE, instructions(undoLog), COMMIT, ROLL_BACK].join('').replace(/^ *(--.*)?\n|^ +/gm, '');

export const COMMIT_SCRIPT = assemble(UNDO_LOG);
/** Half the size, for the many steps that have no `save` instruction. A script often travels in full. */
export const SHORT_COMMIT_SCRIPT = assemble('');
