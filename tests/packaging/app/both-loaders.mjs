import * as imported from '@pipewatch/client';
import { required } from './required.cjs';

const names = new Set([...Object.keys(imported), ...Object.keys(required)]);
console.log(
  JSON.stringify({
    differing: [...names].filter((name) => Reflect.get(imported, name) !== required[name]),
    isReplyError: new required.ReplyError('BUSYGROUP') instanceof imported.ReplyError,
  }),
);
