packages:
  - packages/*
  - tests
  - tests/baseline
  - bench
  - examples

verifyDepsBeforeRun: install

# Their install scripts only build optional native speed-ups.
ignoredBuiltDependencies:
  - cpu-features
  - esbuild
  - msgpackr-extract
  - protobufjs
  - ssh2
