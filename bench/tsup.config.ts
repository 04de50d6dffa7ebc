import { defineConfig } from 'tsup';

// Compiled ahead of time and run by plain Node against the built packages, as an application would be.
export default defineConfig({
  entry: {
    main: 'main.ts',
    contestant: 'harness/contestant.ts',
    'delay-proxy': 'harness/delay-proxy.ts',
    'http-load': 'harness/http-load.ts',
    probe: 'checks/probe.ts',
    'bulk-load': 'checks/bulk-load.ts',
    'server-host': 'checks/server-host.ts',
  },
  format: 'esm',
  target: 'node20',
  tsconfig: '../tsconfig.base.json',
  external: [/^[^./]/],
  removeNodeProtocol: false,
  clean: true,
  silent: true,
});
