import { list } from '@ioredis/commands';
import { UsageError } from '../index';

const MODULES = /^(json|ft|ts|bf|cf|cms|topK|tDigest)$/;
const CLIENT_METHODS =
  /^(with[A-Z]|commandOptions|asap|legacy|createPool|addCommand|execTyped|execAsPipeline|(un)?ref$)/;
/** Keyv tells a Sentinel client by this property. */
const PROBE = 'getSentinelNode';

const isOfNodeRedis = (name: string): boolean =>
  name !== PROBE &&
  (CLIENT_METHODS.test(name) || list.some((command) => name.toLowerCase().startsWith(command)));

/** Makes the rest of node-redis's methods throw. Other names stay undefined, as libraries probe for them. */
export function refuseTheRest(prototype: object): void {
  const fallback = new Proxy(Object.create(Object.getPrototypeOf(prototype)), {
    get(inherited, name, receiver) {
      if (typeof name === 'symbol' || name in inherited) return Reflect.get(inherited, name, receiver);
      const refuse = (): never => {
        throw new UsageError(
          `@pipewatch/client/node-redis has no "${name}": it covers only what connect-redis, @keyv/redis and the ` +
            'socket.io adapters use. Use client.native, or sendCommand([...]).',
        );
      };
      if (MODULES.test(name)) refuse();
      return isOfNodeRedis(name) ? refuse : undefined;
    },
  });
  Object.setPrototypeOf(prototype, fallback);
}
