import { ENDING, OP } from './instructions';
import { UNDO_LOG } from './undo-log.lua';

const STATE = `
local call, try, args, unpack, type = redis.call, redis.pcall, ARGV, unpack, type
-- Missing before Redis 7.0.
local mayRun = redis.acl_check_cmd
local replies, count, log, permitted = {}, 0, {}, {}

local function now()
  local time = call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

-- Fails now, while all can still be undone, if an ACL would refuse a command that has to run later.
local function permit(name, command)
  if mayRun and not permitted[name] then
    if not mayRun(unpack(command)) then
      error('NOPERM This user may not run ' .. name .. ' here, which the transaction or its rollback needs.', 0)
    end
    -- The server has checked the script's keys, but not its channels.
    permitted[name] = name ~= 'PUBLISH'
  end
  return command
end
`;

/** `order(value, bound)` is below, at or above 0; nil if the value is no number. */
const COMPARISON = `
local function order(value, bound)
  local a, b = tonumber(value), tonumber(bound)
  if not a or (type(value) == 'string' and value:find('[^%d.eE+-]') and not value:find('^-?inf$')) then return end
  if a ~= b then return a - b end
  -- Past 2^53, different integers round to one double, so their digits decide.
  if (a < 2^53 and a > -2^53) or value == bound or not (value .. bound):find('^-?%d+-?%d+$') then return 0 end
  return (#value ~= #bound and #value - #bound or value < bound and -1 or 1) * a
end
`;

/**
 * Carries out the instructions in ARGV[1], whose arguments follow in order. Gives nothing if the deferred
 * commands may run, and otherwise an ending and its detail.
 */
const INSTRUCTION_LOOP = `
local deferred, settled, running, once, startedAt = {}, 0, 0
local function follow()
  local plan, byte, last, subject = args[1], string.byte, 1
  for at = 1, #plan, 3 do
    local op, high, low = byte(plan, at, at + 2)
    local operand, first = high * 128 + low, last + 1
    if op < ${OP.length} then
      last = last + operand
      running = count
    end

    if op <= ${OP.runCounter} then
      subject = call(unpack(args, first, last))
      count, settled = count + 1, #log
      if op == ${OP.runCounter} and (subject >= 2^53 or subject <= -2^53) then
        local key = args[first + 1]
        subject = args[first] == 'HINCRBY' and call('HGET', key, args[first + 2]) or call('GET', key)
      end
      replies[count] = subject

    elseif op >= ${OP.isNull} then
      local value, isMet = subject
      if operand > 0 then value = subject[operand] end
      -- A status is text, and an empty list is nothing.
      if type(value) == 'table' then value = value.ok or (#value > 0 and value) end
      if op <= ${OP.notNull} then
        isMet = (not value) == (op == ${OP.isNull})
      else
        last = first
        if op <= ${OP.differs} then
          if type(value) == 'number' then value = string.format('%.0f', value) end
          isMet = (value == args[first]) == (op == ${OP.equals})
        else
          local sign = order(value, args[first])
          if op == ${OP.otherNumber} then isMet = sign ~= 0
          else isMet = sign and (sign == 0 or (sign > 0) == (op == ${OP.min})) end
        end
      end
      if not isMet then return ${ENDING.unmet} end

    elseif op == ${OP.save} then
      local isSaved, problem = pcall(save, args[first], args[first + 1], first + 2, last)
      if not isSaved and not (problem.err or problem):find('WRONGTYPE') then error(problem, 0) end

    elseif op == ${OP.defer} then
      if not permitted[args[first]] then permit(args[first], { unpack(args, first, last) }) end
      count = count + 1
      replies[count] = false
      local size = #deferred
      deferred[size + 1], deferred[size + 2], deferred[size + 3] = count, first, last

    elseif op == ${OP.length} then
      subject = subject or {}
      if type(subject) ~= 'table' or #subject ~= operand then return ${ENDING.unmet} end

    elseif op == ${OP.milliseconds} then
      subject = subject[1] * 1000 + math.floor(subject[2] / 1000)

    elseif op == ${OP.requireType} then
      local kind = call('TYPE', args[first]).ok
      if kind ~= args[last] and kind ~= 'none' then
        error('WRONGTYPE Operation against a key holding the wrong kind of value', 0)
      end

    elseif op == ${OP.checkOnce} then
      local set, id, attempt, oldKey = args[first], args[first + 1], args[first + 2], args[first + 4]
      running = -1
      local time, expiries = now(), call('ZMSCORE', set, id, attempt)
      if (tonumber(expiries[1]) or 0) > time or (operand > 4 and try('GET', oldKey) == '1') then
        return ${ENDING.alreadyCommitted}
      end
      if expiries[2] then return ${ENDING.fenced} end
      if args[first + 3] ~= '0' then
        once, startedAt = permit('ZADD', { 'ZADD', set, time + args[first + 3], id }), time
      end

    elseif op == ${OP.fence} then
      running = -1
      -- A write that frees memory goes first, so that a full server lets the next one through.
      call('ZREM', args[first], args[first + 2])
      local expiry = now() + args[first + 1]
      for i = first + 2, last do call('ZADD', args[first], expiry, args[i]) end

    elseif op == ${OP.requireFreeIds} then
      local info = call('EXISTS', args[first]) == 1 and call('XINFO', 'STREAM', args[first]) or {}
      for i = 1, #info, 2 do
        if info[i] == 'last-generated-id' and info[i + 1]:find('^18446744073709551615%-184467440737095%d%d%d%d%d$') then
          error('ERR The stream has exhausted the last possible ID, unable to add more items', 0)
        end
      end

    elseif op == ${OP.requireSafeIntegers} then
      running = count - 1
      for _, item in pairs(subject) do
        if type(item) == 'number' and math.abs(item) >= 2^53 then
          error('ERR The reply has an integer past 2^53, which a script cannot hand on exactly', 0)
        end
      end

    elseif op == ${OP.requireNoEviction} then
      local info = try('INFO', 'memory')
      local policy = type(info) == 'string' and info:find('%smaxmemory:[1-9]') and info:match('policy:(allkeys%S+)')
      if policy then return ${ENDING.evicting}, policy end
    end
  end
end
`;

/** The reply is the commands' replies and then an ending. Other endings than a commit add a position and a detail. */
const CONCLUSION = `
local isDone, ending, detail = pcall(follow)
if isDone and not ending then
  for i = 1, #deferred, 3 do
    local reply = try(unpack(args, deferred[i + 1], deferred[i + 2]))
    if type(reply) == 'table' and reply.err then
      ending, detail, running = i == 1 and ${ENDING.failed} or ${ENDING.partly}, reply.err, deferred[i] - 1
      break
    end
    replies[deferred[i]] = reply
  end
  if once and not ending then
    local reply = try(unpack(once))
    -- Only a full server refuses this, and only if nothing was written before.
    if type(reply) == 'table' then ending, detail, running = ${ENDING.failed}, reply.err, -1 end
  end
elseif not isDone then
  ending, detail = ${ENDING.failed}, ending.err or ending
end

-- Also after a failure, as lapsed ids may be what fills the server.
if once then
  local lapsed = try('ZCOUNT', once[2], 0, startedAt)
  if type(lapsed) == 'number' and lapsed > 0 then try('ZREMRANGEBYRANK', once[2], 0, math.min(lapsed, 1000) - 1) end
end
if not ending then
  replies[count + 1] = ${ENDING.committed}
  return replies
end

if ending ~= ${ENDING.partly} then
  -- What was logged for a command that failed or never ran is left out.
  for i = settled, 1, -1 do
    local entry, isUndone, problem = log[i]
    if type(entry) == 'table' then isUndone, problem = pcall(call, unpack(entry))
    else isUndone, problem = pcall(entry) end
    if not isUndone then ending, detail = ${ENDING.partly}, problem.err or problem end
  end
end
-- As an error of the script itself, so that the client looks for the new primary.
if ending == ${ENDING.failed} and detail:find('READONLY') then
  return redis.error_reply("READONLY You can't write against a read only replica.")
end
replies[count + 1], replies[count + 2], replies[count + 3] = running, detail or false, ending
return replies
`;

/**
 * The commit step: it checks, applies, undoes and records. It has no shebang, so that a full server refuses
 * it only before its first write, and never in the middle of a rollback.
 */
export const COMMIT_SCRIPT = [STATE, UNDO_LOG, COMPARISON, INSTRUCTION_LOOP, CONCLUSION]
  .join('')
  .replace(/^ *(--.*)?\n|^ +/gm, '');
