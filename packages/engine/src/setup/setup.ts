import { installEngine } from './test-engine';

// The engine ends with the process. Closing it earlier would have the application's clients reconnect and complain.
await installEngine(globalThis);
