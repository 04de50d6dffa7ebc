const modules = { ...require('@pipewatch/engine'), ...require('@pipewatch/client') };

for (const [name, check] of Object.entries(require('./checks.cjs').plain)) test(name, () => check(modules));
