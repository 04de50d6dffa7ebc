import { WIDE_INTEGERS } from './wide-integers';

/** The global function that runs a job. It is out of the script's sight while it does. */
export const ENTRY = '__run_job';

const MAX_REPLY_DEPTH = 1000;
const MAX_COMPILED_BYTES = 16 * 1024 * 1024;
const versionNumber = (version: string): number =>
  version.split('.').reduce((number, part) => number * 256 + Number(part), 0);

/** The Lua half of scripting: the environment that scripts see, and the jobs that the host can ask for. */
export const runtimeFor = (version: string): string => `
local G, pcall, xpcall, error, type, next, rawget, tostring = _G, pcall, xpcall, error, type, next, rawget, tostring
local loadstring, collectgarbage, select, unpack, cjson = loadstring, collectgarbage, select, unpack, cjson
local gmatch, match, randomseed = string.gmatch, string.match, math.randomseed

redis.pcall(tostring(redis.pcall), tostring(error), tostring(redis.log))
local bind = redis.log
local function host(name)
  -- gmatch is just a way to get a new C closure.
  local closure = gmatch('', '')
  bind(closure, name)
  return closure
end
local lock, job, source, emit, fail = host'lock', host'job', host'source', host'emit', host'fail'
local function amend(target, fields)
  lock(target, false)
  for name, value in next, fields do target[name] = value end
  lock(target, true)
  return target
end

${WIDE_INTEGERS}

local common = {
  log = host'log', LOG_DEBUG = 0, LOG_VERBOSE = 1, LOG_NOTICE = 2, LOG_WARNING = 3,
  REDIS_VERSION = '${version}', REDIS_VERSION_NUM = ${versionNumber(version)},
}
amend(redis, common)
amend(redis, { REPL_NONE = 0, REPL_AOF = 1, REPL_SLAVE = 2, REPL_REPLICA = 2, REPL_ALL = 3 })
for name in gmatch('call pcall sha1hex error_reply status_reply setresp set_repl replicate_commands acl_check_cmd breakpoint debug', '%S+') do
  amend(redis, { [name] = host(name) })
end

amend(getmetatable(G), { __index = function(_, name)
  error("Script attempted to access nonexistent global variable '" .. tostring(name) .. "'", 2)
end })

local function with_error_as_text(ok, ...)
  local problem = ...
  if not ok and type(problem) == 'table' and type(problem.err) == 'string' then return ok, problem.err end
  return ok, ...
end
amend(G, { pcall = function(...) return with_error_as_text(pcall(...)) end })

local function report(problem)
  local line
  for level = 3, 12 do
    line = match(select(2, pcall(error, '', level)), '^user_%a+:(%d+)')
    if line then break end
  end
  if type(problem) ~= 'table' then return fail('ERR ' .. tostring(problem), line) end
  local text = rawget(problem, 'err')
  fail((type(text) == 'string' or type(text) == 'number') and tostring(text) or 'ERR unknown error', line)
end

local function field(value, name, wanted)
  local found = rawget(value, name)
  return type(found) == wanted and found
end

-- Hands a result to the host, piece by piece, without running any of the script's metamethods.
local function send(value, depth)
  if depth > ${MAX_REPLY_DEPTH} then return emit('error', 'ERR reached lua stack limit') end
  if type(value) ~= 'table' then return emit('plain', value) end
  if field(value, 'err', 'string') then return emit('error', value.err) end
  if field(value, 'ok', 'string') then return emit('status', value.ok) end
  if field(value, 'double', 'number') then return emit('double', value.double) end
  if field(value, 'big_number', 'string') then return emit('big number', value.big_number) end
  local verbatim = field(value, 'verbatim_string', 'table')
  if verbatim and field(verbatim, 'format', 'string') and field(verbatim, 'string', 'string') then
    return emit('verbatim', verbatim.string, verbatim.format)
  end
  local count = 0
  if field(value, 'map', 'table') then
    for key, item in next, value.map do send(key, depth + 1) send(item, depth + 1) count = count + 2 end
    return emit('map', count)
  end
  if field(value, 'set', 'table') then
    for key in next, value.set do send(key, depth + 1) count = count + 1 end
    return emit('set', count)
  end
  while rawget(value, count + 1) ~= nil do count = count + 1 send(value[count], depth + 1) end
  emit('array', count)
end

-- What a script can change outside its own variables is put back before the next one.
local settings = {}
for name, setting in next, cjson do
  if match(name, '^..code_') then settings[setting] = { setting() } end
end
local collector_changed = false
amend(G, { collectgarbage = function(...) collector_changed = true return collectgarbage(...) end })
local function restore_settings()
  for setting, values in next, settings do setting(unpack(values)) end
  if not collector_changed then return end
  collector_changed = false
  collectgarbage('setpause', 200) collectgarbage('setstepmul', 200) collectgarbage('restart')
end

local function compile(kind, name)
  local text = source()
  local chunk, problem = loadstring(text, name)
  if not chunk then fail('ERR Error compiling ' .. kind .. ': ' .. problem) end
  return chunk, #text
end

local function finish(ok, result) if ok then send(result, 1) end end

local jobs, scripts, compiled_bytes, libraries = {}, {}, 0, {}

function jobs.compile(sha)
  if scripts[sha] then return true end
  local chunk, bytes = compile('script (new function)', '@user_script')
  if not chunk then return false end
  if compiled_bytes > ${MAX_COMPILED_BYTES} then scripts, compiled_bytes = {}, 0 end
  scripts[sha], compiled_bytes = chunk, compiled_bytes + bytes + 1024
  return true
end

function jobs.eval(sha, keys, args)
  if not jobs.compile(sha) then return end
  amend(G, { KEYS = keys, ARGV = args })
  finish(xpcall(scripts[sha], report))
end

local register, registered = host'register', nil
local function refuse(text) error({ err = 'ERR ' .. text }) end
local NAMED = { function_name = true, callback = true, flags = true, description = true }
local library_api = amend({}, common)
amend(library_api, { register_function = function(...)
  if not registered then refuse('redis.register_function can only be called on FUNCTION LOAD command') end
  local name, callback = ...
  local count, named = select('#', ...), {}
  if count == 1 then
    named = name
    if type(named) ~= 'table' then
      refuse('calling redis.register_function with a single argument is only applicable to Lua table (representing named arguments).')
    end
    for key in next, named do
      if not NAMED[key] then refuse('unknown argument given to redis.register_function') end
    end
    name, callback = named.function_name, named.callback
    if name == nil then refuse('redis.register_function must get a function name argument') end
    if callback == nil then refuse('redis.register_function must get a callback argument') end
  elseif count ~= 2 then
    refuse('wrong number of arguments to redis.register_function')
  end
  local function check(value, wanted, positional, argument, expected)
    if type(value) == wanted then return end
    refuse((count == 2 and positional .. ' argument' or argument .. ' argument given')
      .. ' to redis.register_function must be a ' .. (expected or wanted))
  end
  check(type(name) == 'number' and '' or name, 'string', 'first', 'function_name')
  check(callback, 'function', 'second', 'callback')
  check(named.description or '', 'string', '', 'description')
  if type(named.flags or {}) ~= 'table' then
    refuse('flags argument to redis.register_function must be a table representing function flags')
  end
  register(tostring(name), named.description, unpack(named.flags or {}))
  registered[tostring(name)] = callback
end })
lock(library_api, false)
setmetatable(library_api, getmetatable(G))
lock(library_api, true)

-- While a library loads, its only global is a reduced 'redis'.
function jobs.load(id)
  local chunk = compile('function', '@user_function')
  if not chunk then return false end
  local hidden = {}
  lock(G, false)
  for name, value in next, G do hidden[name], G[name] = value, nil end
  amend(G, { redis = library_api })
  registered = {}
  local ok = xpcall(chunk, report)
  libraries[id], registered = ok and registered or nil, nil
  amend(G, hidden)
  return ok
end

function jobs.forget(id) libraries[id] = nil end

function jobs.call(id, keys, args, name)
  if not libraries[id] and not jobs.load(id) then return end
  local callback = libraries[id][name]
  finish(xpcall(function() return (callback(keys, args)) end, report))
end

local measured = host'measured'
-- The incremental collector alone lets the heap, and so used_memory_lua, swing to three times what is in use.
local live = 0
local function limit_garbage()
  if collectgarbage('count') <= 1.5 * live then return end
  collectgarbage()
  live = collectgarbage('count')
end
local function run_job()
  lock(G, false)
  G.${ENTRY}, G.KEYS, G.ARGV = nil, nil, nil
  lock(G, true)
  local kind, seed, id, keys, args, name = unpack(job())
  randomseed(seed)
  jobs[kind](id, keys, args, name)
  restore_settings()
  limit_garbage()
  measured(collectgarbage('count') * 1024)
  amend(G, { ${ENTRY} = run_job })
end
amend(G, { ${ENTRY} = run_job })
`;
