import { ENDING, OP } from './instructions';

const HELPERS = `
local call = redis.call
permitted = {}

local function now()
  local time = call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

local function forbid(name)
  error('NOPERM This user may not run ' .. name .. ' here, which the transaction or its rollback needs.', 0)
end

-- Fails now, while all can still be undone, if an ACL would refuse a command that has to run later.
local function permit(name, command)
  -- An ACL's selectors may allow a command on some keys only.
  if permitted[name] ~= command[2] then
    if mayRun and not mayRun(unpack(command)) then forbid(name) end
    permitted[name] = command[2]
  end
  return command
end
`;

const GUARD = `
return function(op, first, last)
  if op == ${OP.checkOnce} then
    local set, id, send, ttl, oldKey = unpack(args, first, last)
    local time, expiries = now(), call('ZMSCORE', set, id, send)
    if (tonumber(expiries[1]) or 0) > time or (oldKey and try('GET', oldKey) == '1') then
      return ${ENDING.alreadyCommitted}
    end
    if expiries[2] then return ${ENDING.fenced} end
    if ttl ~= '0' then
      record, startedAt = permit('ZADD', { 'ZADD', set, time + ttl, id }), time
    end

  elseif op == ${OP.save} then
    local isSaved, problem = pcall(save, args[first], args[first + 1], first + 2, last)
    if not isSaved and not (problem.err or problem):find('WRONGTYPE') then error(problem, 0) end

  elseif op == ${OP.defer} or op == ${OP.publish} then
    permit(args[first], { unpack(args, first, last) })

  elseif op == ${OP.requireType} then
    local kind = call('TYPE', args[first]).ok
    if kind ~= args[last] and kind ~= 'none' then
      error('WRONGTYPE Operation against a key holding the wrong kind of value', 0)
    end

  elseif op == ${OP.fence} then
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
    for _, item in pairs(replies[count]) do
      if type(item) == 'number' and math.abs(item) >= 2^53 then
        error('ERR The reply has an integer past 2^53, which a script cannot hand on exactly', 0)
      end
    end

  elseif op == ${OP.countAhead} then
    -- The reply that the command just deferred is going to give. What it names twice counts once.
    local from, to, found = deferred[#deferred - 1], deferred[#deferred], {}
    local stream = args[first] == 'entries' and args[from + 1]
    subject = 0
    for i = from + (stream and 2 or 1), to do
      local name = args[i]
      if stream then
        local id = name:find('-', 1, true) and name or name .. '-0'
        name = (call('XRANGE', stream, id, id)[1] or {})[1]
      elseif call('EXISTS', name) == 0 then
        name = nil
      end
      if name and not found[name] then found[name], subject = true, subject + 1 end
    end
    replies[count] = subject

  elseif op == ${OP.requireNoEviction} then
    local info = try('INFO', 'memory')
    local policy = type(info) == 'string' and info:find('%smaxmemory:[1-9]') and info:match('policy:(allkeys%S+)')
    if policy then return ${ENDING.evicting}, policy end
  end
end
`;

/**
 * Lua that makes `guard(op, first, last)`, for the instructions that go before a command or the whole
 * transaction. A guard raises an error to fail, or gives an ending and its detail.
 */
export const makeGuard = (undoLog: string): string => `(function() ${HELPERS}${undoLog}${GUARD} end)()`;
