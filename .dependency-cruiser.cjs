// Each package's folders, lowest first. A folder may import only from those before it.
const LAYERS = {
  client: [
    'resp',
    'commands',
    'connection',
    'endpoint',
    'routing',
    'transactions',
    'cache',
    'client',
    'patterns',
  ],
  engine: [
    'protocol',
    'values',
    'keyspace',
    'state',
    'execution',
    'commands',
    'scripting',
    'persistence',
    'server',
    'topology',
    'explore',
    'setup',
  ],
};

// The client's further entry points, each with another client's API.
const DROP_INS = ['ioredis', 'node-redis'];

// Patterns reach the layers below only through a client object, and name only the types that users can.
const clientIndex = require('node:fs').readFileSync(`${__dirname}/packages/client/src/index.ts`, 'utf8');
const publishedModules = [...clientIndex.matchAll(/ from '\.\/(.+)'/g)].map(
  ([, path]) => `^packages/client/src/${path}\\.ts$`,
);

const folders = (name, names) => `^packages/${name}/src/(${names.join('|')})/`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

const upward = Object.entries(LAYERS).flatMap(([name, layers]) => [
  ...layers
    .slice(0, -1)
    .map((layer, at) =>
      forbid(
        `${name}-${layer}-imports-upward`,
        { path: folders(name, [layer]) },
        { path: folders(name, layers.slice(at + 1)) },
      ),
    ),
  forbid(
    `${name}-basics-import-a-layer`,
    { path: `^packages/${name}/src/[^/]+$`, pathNot: '/(index|internals|cli)\\.ts$' },
    { path: folders(name, layers) },
  ),
  forbid(
    `${name}-imports-its-own-index`,
    { path: folders(name, layers) },
    { path: `^packages/${name}/src/index` },
  ),
]);

module.exports = {
  forbidden: [
    ...upward,
    forbid(
      'packages-import-each-other',
      { path: '^packages/([^/]+)/' },
      { path: '^packages/', pathNot: '^packages/$1/' },
    ),
    forbid(
      'patterns-use-client-internals',
      { path: folders('client', ['patterns']) },
      { path: folders('client', LAYERS.client.slice(0, -1)), dependencyTypesNot: ['type-only'] },
    ),
    forbid(
      'drop-ins-reach-into-the-core',
      { path: folders('client', DROP_INS) },
      {
        path: '^packages/client/src/',
        pathNot: ['^packages/client/src/(index|internals)\\.ts$', '^packages/client/src/$1/'],
      },
    ),
    forbid(
      'core-imports-a-drop-in',
      { path: '^packages/client/src/', pathNot: folders('client', DROP_INS) },
      { path: folders('client', DROP_INS) },
    ),
    forbid(
      'patterns-use-unpublished-types',
      { path: folders('client', ['patterns']) },
      { path: folders('client', LAYERS.client.slice(0, -1)), pathNot: publishedModules },
    ),
    forbid('import-cycle', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
    forbid(
      'engine-type-cycle',
      { path: folders('engine', ['state', 'execution', 'topology']) },
      { circular: true },
    ),
    forbid('unresolved-import', {}, { couldNotResolve: true }),
  ],
  options: {
    doNotFollow: 'node_modules',
    exclude: '\\.test\\.ts$',
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default'],
    },
  },
};
