/**
 * Lua for `save(what, key, first, last)`, which carries out one `Save` of commands/undo.ts: it reads what a
 * command is about to change and logs how to put that back. The log is replayed from its end. A command leaves
 * a key of another type alone, so the caller takes WRONGTYPE from here as "nothing to save".
 */
export const UNDO_LOG = `
local function save(what, key, first, last)
  local index, a, b, c = count + 1, args[first], args[first + 1], args[first + 2]
  local function undo(...) log[#log + 1] = permit((...), { ... }) end

  -- Redis 6.2 has no PEXPIRETIME, and its clock moves while a script runs.
  local function expiresAt()
    if mayRun then return call('PEXPIRETIME', key) end
    while true do
      local before, left = now(), call('PTTL', key)
      if left < 0 then return left end
      if now() == before then return before + left end
    end
  end

  local function saveExpiry(mayGainOne)
    local at = expiresAt()
    -- Lua rounds the latest times up to 2^63, which the server would refuse.
    if at >= 0 then undo('PEXPIREAT', key, string.format('%.0f', math.min(at, 2^63 - 1024)))
    elseif at == -1 and mayGainOne then undo('PERSIST', key) end
  end

  local function saveKey()
    local kind = call('TYPE', key).ok
    if kind == 'none' then return undo('DEL', key) end
    saveExpiry()
    if kind == 'stream' then
      -- Redis 8.8 cannot restore a node that trimming left without entries. This drops such a node, and no entry.
      local oldest = call('XRANGE', key, '-', '+', 'COUNT', 1)[1]
      call('XTRIM', key, 'MINID', oldest and oldest[1] or '18446744073709551615-18446744073709551615')
    end
    if kind == 'string' then return undo('SET', key, call('GET', key)) end
    -- Many ACLs forbid RESTORE as part of @dangerous. Redis 6.2 is asked by a call that cannot succeed.
    if not mayRun and try('RESTORE', key, 0, '').err:find("can't run") then forbid('RESTORE') end
    undo('RESTORE', key, 0, call('DUMP', key), 'REPLACE')
  end

  local function saveScore(member, score)
    if score then undo('ZADD', key, score, member) else undo('ZREM', key, member) end
  end

  -- Logs the push of each element at one end, outermost first, so that the replay ends with it.
  local function savePushes(left, depth)
    if depth <= 0 then return end
    local elements = left and call('LRANGE', key, 0, depth - 1) or call('LRANGE', key, -depth, -1)
    for i = 1, #elements do undo(left and 'LPUSH' or 'RPUSH', key, elements[left and i or #elements + 1 - i]) end
  end

  -- The replay cuts the list down to the part that the command cannot reach, and pushes the rest back.
  local function saveEnd(left, depth, length)
    local rest = length - depth
    if rest <= 0 then saveExpiry() end
    savePushes(left, math.min(depth, length))
    if rest <= 0 then undo('DEL', key) else undo('LTRIM', key, left and -rest or 0, left and -1 or rest - 1) end
  end

  if what == 'fields' then
    local values, expiries = call('HMGET', key, unpack(args, first, last))
    for i = 1, #values do
      local field = args[first + i - 1]
      if values[i] then
        expiries = expiries or try('HPEXPIRETIME', key, 'FIELDS', #values, unpack(args, first, last))
        if expiries.err and not expiries.err:find('nknown') then error(expiries.err, 0) end
        if (expiries[i] or -1) >= 0 then undo('HPEXPIREAT', key, expiries[i], 'FIELDS', 1, field) end
        undo('HSET', key, field, values[i])
      else
        undo('HDEL', key, field)
      end
    end
  elseif what == 'members' then
    for i, isMember in ipairs(call('SMISMEMBER', key, unpack(args, first, last))) do
      undo(isMember == 1 and 'SADD' or 'SREM', key, args[first + i - 1])
    end
  elseif what == 'scores' then
    local scores = call('ZMSCORE', key, unpack(args, first, last))
    for i = 1, #scores do saveScore(args[first + i - 1], scores[i]) end
  elseif what == 'key' then
    saveKey()
  elseif what == 'absence' then
    if call('EXISTS', key) == 0 then undo('DEL', key) end
  elseif what == 'expiry' then
    saveExpiry()
  elseif what == 'expiryUntil' then
    local left = (tonumber(a) or 0) * (b:byte() == ('E'):byte() and 1000 or 1) - (#b == 4 and now() or 0)
    -- The margin allows for the clock moving before the command runs.
    if left < 100 then saveKey() else saveExpiry(true) end
  elseif what == 'bytes' then
    local length = call('STRLEN', key)
    if call('EXISTS', key) == 0 then return undo('DEL', key) end
    local from = tonumber(a) or length
    if from < length and b ~= '0' then undo('SETRANGE', key, from, call('GETRANGE', key, from, from + b - 1)) end
    if from + b > length then
      permit('SET', { 'SET', key, '' })
      log[#log + 1] = function()
        call('SET', key, length > 0 and call('GETRANGE', key, 0, length - 1) or '', 'KEEPTTL')
      end
    end
  elseif what == 'popped' then
    permit('SADD', { 'SADD', key, '' })
    log[#log + 1] = function()
      local popped = replies[index]
      for _, member in ipairs(type(popped) == 'table' and popped or { popped or nil }) do call('SADD', key, member) end
    end
  elseif what == 'range' then
    for _, member in ipairs(call(a, key, b, c)) do saveScore(member, call('ZSCORE', key, member)) end
  elseif what == 'end' then
    saveEnd(a == 'LEFT', math.max(tonumber(b) or 0, 0), call('LLEN', key))
  elseif what == 'matches' then
    local left, length = a == 'LEFT', call('LLEN', key)
    local positions = call('LPOS', key, c, 'RANK', left and 1 or -1, 'COUNT', b)
    local deepest = positions[#positions]
    if deepest then saveEnd(left, left and deepest + 1 or length - deepest, length) end
  elseif what == 'element' then
    local element = call('LINDEX', key, a)
    if element then undo('LSET', key, a, element) end
  elseif what == 'outside' then
    local length, start, stop = call('LLEN', key), tonumber(a) or 0, tonumber(b) or -1
    if start < 0 then start = math.max(length + start, 0) end
    if stop < 0 then stop = length + stop end
    if start > stop or start >= length then return saveEnd(true, length, length) end
    savePushes(true, start)
    savePushes(false, length - 1 - stop)
  elseif what == 'lastId' then
    -- Only a copy leaves no trace in max-deleted-entry-id, which XSETID cannot set back to 0-0.
    if call('XLEN', key) <= 100 then return saveKey() end
    local info, facts = call('XINFO', 'STREAM', key), {}
    for i = 1, #info, 2 do facts[info[i]] = info[i + 1] end
    local deleted, added = facts['max-deleted-entry-id'], facts['entries-added']
    undo('XSETID', key, facts['last-generated-id'])
    permit('XDEL', { 'XDEL', key, '0-1' })
    log[#log + 1] = function()
      local id = replies[index]
      call('XDEL', key, id)
      if added then call('XSETID', key, id, 'ENTRIESADDED', added, 'MAXDELETEDID', deleted == '0-0' and '0-1' or deleted) end
    end
  elseif what == 'pending' then
    for i = first + 1, last do
      local id = args[i]:find('-', 1, true) and args[i] or args[i] .. '-0'
      local pending = try('XPENDING', key, a, id, id, 1)
      if pending.err and not pending.err:find('NOGROUP') then error(pending.err, 0) end
      local entry = pending[1]
      if entry then
        -- XCLAIM cannot bring back the pending entry of a deleted message.
        if #call('XRANGE', key, id, id) == 0 then return saveKey() end
        undo('XCLAIM', key, a, entry[2], 0, id, 'IDLE', entry[3], 'RETRYCOUNT', entry[4], 'FORCE', 'JUSTID')
      end
    end
  elseif what == 'inverse' then
    local command = permit(key, { key, unpack(args, first, last) })
    log[#log + 1] = function()
      if replies[index] and replies[index] ~= 0 then call(unpack(command)) end
    end
  end
end
`;
