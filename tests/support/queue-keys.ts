import { queueKeys } from '../../packages/client/src/transactions/group/process-queue';

/** The keys through which rival processes take turns at `key`. */
export const queueOf = (key: string) => queueKeys('', [key]);
