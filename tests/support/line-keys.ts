import { StandaloneRouter } from '../../packages/client/src/routing/standalone';
import { lineKeys } from '../../packages/client/src/transactions/line';

/** The keys through which rivals for `key` take turns on a single server. */
export const placeOf = (key: string) => lineKeys(StandaloneRouter.prototype, '', [key]);
