const lua = String.raw;

/** Scripts whose replies are compared with Redis's. Each starts from the keys that `SEED` makes. */
export const SEED = [
  'SET text hello',
  'SET n 10',
  'RPUSH list a b c',
  'HSET hash f v',
  'SADD set m',
  'ZADD zset 1.5 m',
];

const returning = (...expressions: string[]): string[] => expressions.map((each) => `return ${each}`);

const READS = [
  "'get', 'text'",
  "'get', 'none'",
  "'mget', 'text', 'none', 'n'",
  "'incr', 'n'",
  "'set', 'a', 1",
  "'lrange', 'list', 0, -1",
  "'hgetall', 'hash'",
  "'smembers', 'set'",
  "'zscore', 'zset', 'm'",
  "'zrange', 'zset', 0, -1, 'withscores'",
  "'blpop', 'none', 0",
  "'xread', 'block', 0, 'streams', 'none', '$'",
  "'incr', 'text'",
];

export const SCRIPTS: Record<string, string[]> = {
  'Lua values become replies': [
    '',
    ...returning('nil', 'true', 'false', '1, 2', '3.99', '-3.99', '-0.5', '2^53', '2^62', 'type', '_G'),
    ...returning(
      "''",
      lua`'\0\255\r\n'`,
      '{}',
      '{1, nil, 3}',
      "{1, {true, false, {'x'}}, a = 1}",
      'cjson.null',
    ),
    ...returning("{ok = 'fine'}", lua`{ok = 'a\r\nb'}`, '{ok = 1}', "{err = 'MINE bad'}", "{err = 'bad'}"),
    ...returning(
      "{err = ''}",
      "{err = '-X y'}",
      lua`{err = 'a\r\nb\r\n'}`,
      "{{err = 'A b'}, {ok = 'c'}}",
      "{err = 'A b', ok = 'c'}",
    ),
    ...returning(
      '{double = 1.5}',
      '{double = 1/0}',
      '{double = 1e300}',
      "{double = '1'}",
      "{big_number = '123'}",
    ),
    ...returning(
      '{map = {a = 1}}',
      '{set = {a = true}}',
      "{verbatim_string = {format = 'md', string = 'x'}}",
    ),
    ...returning("setmetatable({}, {__index = function() error('ran') end})"),
    'redis.setresp(3) return {true, false}',
  ],
  'replies become Lua values': [2, 3].flatMap((protocol) =>
    READS.flatMap((request) => [
      `redis.setresp(${protocol}) return redis.pcall(${request})`,
      `redis.setresp(${protocol}) return cmsgpack.pack(redis.call(${request}))`,
    ]),
  ),
  'numbers reach commands with every digit': [
    '0.1',
    '1/3',
    '2^53 - 1',
    '1e15',
    '1e17',
    '1e21',
    '1700000000000 * 4096 + 1',
    '-0.0',
    '1/0',
    '1e-7',
  ].map((number) => `return redis.call('echo', ${number})`),
  'errors name their cause and line': [
    'return (',
    'return missing',
    'created = 1',
    "\n\nerror('mine')",
    "error('bare', 0)",
    'error()',
    'error(7)',
    'error({})',
    "error({err = 'MINE bad'})",
    "error({err = 'bad'})",
    "error(redis.error_reply('bad'))",
    'local t\nreturn t.x',
    "local function f()\n  return redis.call('incr', 'text')\nend\nreturn f()",
    "redis.call('set', 'a', 1)\nredis.call('lpush', 'a', 1)",
    'local function f() return 1 + f() end return f()',
    "return {pcall(redis.call, 'incr', 'text')}",
    'return {pcall(function() return missing end)}',
    "return {pcall(error, {err = 'x'})}",
    "return {xpcall(function() redis.call('nope') end, type)}",
    ...['call', 'pcall'].flatMap((call) =>
      [
        '',
        "'nope'",
        "'get'",
        "'get', {}",
        "'get', nil",
        "'multi'",
        "'eval', 'return 1', 0",
        "'client', 'nope'",
        "'subscribe', 'c'",
      ].map((request) => `return redis.${call}(${request})`),
    ),
  ],
  'the redis table': returning(
    ...["'A b'", "'word'", "''", "'-A b'", '', '1'].flatMap((text) => [
      `redis.error_reply(${text})`,
      `redis.status_reply(${text})`,
    ]),
    ...["''", lua`'\255'`, '1', ''].map((text) => `redis.sha1hex(${text})`),
    ...['', '4', "'x'"].map((version) => `redis.setresp(${version})`),
    ...['', "redis.LOG_DEBUG, 'a', 1", "'x', 'a'", "9, 'a'"].map((args) => `redis.log(${args})`),
    ...['', 'redis.REPL_ALL', '9'].map((flags) => `redis.set_repl(${flags})`),
    ...['', "'get', 'a'", "'get'", "'nope'"].map((request) => `redis.acl_check_cmd(${request})`),
    '{redis.replicate_commands(), redis.breakpoint(), redis.debug()}',
    'math.floor(redis.REDIS_VERSION_NUM / 256)',
  ),
  'the libraries': returning(
    "cjson.encode({1, 'a/b', {x = 1700000000000}, {}, cjson.null})",
    `cjson.decode('{"a":[1,"\\\\u00e9",null]}').a`,
    "cjson.decode('{')",
    "cjson.decode(('['):rep(1001))",
    "cmsgpack.pack({1, -2^40, 0.1, 'a', {b = true}}, 2^53)",
    "{cmsgpack.unpack(cmsgpack.pack(1700000000000, {'a'}))}",
    "struct.pack('>I2i4d', 1, -2, 0.5)",
    "{struct.unpack('<i8', struct.pack('<i8', 1700000000000))}",
    "struct.pack('>l', -1700000000000)",
    '{bit.band(0xff, 0x0f), bit.lshift(1, 31), bit.tohex(255)}',
    "{tostring(1e15), tostring(0.1), string.format('%d %5.2f', 1700000000000, 1.5), tonumber('0x10')}",
    '{type(os.clock()), _VERSION, coroutine.wrap(function() coroutine.yield(redis.call("ping")) end)()}',
    "loadstring('return redis.call(...)')('get', 'text')",
  ),
  'integers have 64 bits in the libraries': returning(
    ...['%d', '%i|%%|%5d', '%+20d', '%-20d|', '%020d', '% .18d', '%u', '%#x', '%020X', '%#o'].flatMap(
      (format) =>
        ['1700000000000.5', '-1700000000000', '-1', "'4294967296'", '2^62'].map(
          (n) => `('%s ${format}'):format('a', ${n}, 7)`,
        ),
    ),
    "string.format('%d %d', 2^40)",
    "{tonumber('ffffffffff', 16), tonumber('ffffffff', 16), tonumber('zzzzzzzz', 36), tonumber('0x100000000', 16)}",
    lua`{cmsgpack.unpack(cmsgpack.pack('\211', -2^40, ('\211'):rep(300), {a = -2^33}, 211))}`,
    '{cmsgpack.unpack_one(cmsgpack.pack(1, -2^40), 1)}',
    '{cmsgpack.unpack_limit(cmsgpack.pack(1, -2^40, -2^41), 2, 1)}',
    "struct.pack('>I6xi8<bLc0s', 2^40 + 1, -5, 1, 3, 'abc', 'z')",
    "{struct.unpack('dLc0>xi6T', struct.pack('dLc0>xi6T', 1, 3, 'abc', -2^40, 2^50))}",
  ),
  'the sandbox': [
    ...returning(
      'io',
      'require',
      'dofile',
      'loadfile',
      'print',
      'debug',
      'package',
      'setfenv',
      'getfenv',
      'newproxy',
    ),
    ...returning('os.execute', 'os.getenv', 'loadstring(string.dump(function() end))'),
    'redis.call = nil',
    'cjson.encode = nil',
    "rawset(_G, 'a', 1)",
    'setmetatable(_G, nil)',
    'getmetatable(_G).__index = nil',
    "getmetatable('').__index = nil",
    'table.insert(math, 1)',
  ],
  'shebang lines': [
    '#!lua\nreturn missing',
    '#!lua',
    '#!js\nreturn 1',
    '#!lua name=x\nreturn 1',
    '#!lua flags=odd\nreturn 1',
    '#!lua flags=\nreturn 1',
    "#!lua flags=allow-oom,no-cluster\r\nreturn redis.call('incr', 'n')",
    "#!lua flags=no-writes\nreturn redis.call('incr', 'n')",
    "#!lua flags=no-writes\nreturn redis.call('publish', 'c', 'm')",
    "#!lua flags=no-writes\nreturn redis.call('get', 'n')",
  ],
};

const library = (name: string, body: string): string => `#!lua name=${name}\n${body}`;
const registering = (args: string): string => library('lib', `redis.register_function(${args})`);

/** Arguments for FUNCTION LOAD, all of which it refuses. */
export const BAD_LIBRARIES = [
  'return 1',
  '#!lua name=lib',
  '#!lua\n',
  '#!js name=lib\n',
  '#!lua name=a name=b\n',
  '#!lua other=1\n',
  library('a-b', ''),
  ...['', 'return (', "error('mine')", 'return math.pi', "redis.call('ping')", 'created = 1'].map((body) =>
    library('lib', body),
  ),
  ...[
    '',
    "'f'",
    "'f', 1",
    '{}, function() end',
    "'a-b', function() end",
    '{}',
    "{function_name = 'f'}",
    '{odd = 1}',
  ].map(registering),
  ...["flags = {'odd'}", 'flags = 1', 'description = {}'].map((field) =>
    registering(`{function_name = 'f', callback = function() end, ${field}}`),
  ),
  library('lib', "for i = 1, 2 do redis.register_function('f', function() end) end"),
];

export const COUNTER_LIBRARY = library(
  'counter',
  `local calls = 0
  redis.register_function('bump', function(keys, args)
    calls = calls + 1
    return {calls, redis.call('incrby', keys[1], args[1])}
  end)`,
);

export const READER_LIBRARY = registering(
  "{function_name = 'Run', callback = function(_, args) return redis.call(unpack(args)) end, flags = {'no-writes'}, description = 'Reads'}",
);
