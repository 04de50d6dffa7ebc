const tools = {
  ...require('@pipewatch/engine'),
  app: require('./app.cjs'),
  fakeTime: () => jest.useFakeTimers(),
  advance: (ms) => jest.advanceTimersByTime(ms),
};

afterEach(() => jest.useRealTimers());

for (const [name, check] of Object.entries(require('./checks.cjs').withSetUp)) test(name, () => check(tools));
