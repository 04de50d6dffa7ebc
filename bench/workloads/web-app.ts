import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Child } from '../harness/child';
import type { HttpLoad } from '../harness/http-load';
import { jsonText, shortText } from './data';
import { cycle, expectEqual, store, times, type Workload } from './workload';

const USERS = 1000;
const CONNECTIONS = 64;

/** What an application gains: a node:http server whose every request makes five calls, in three steps. */
export const webAppWorkload: Workload = {
  id: 'http',
  title: 'HTTP requests of five calls, 64 connections',
  callers: 1,
  warmUpMs: 1000,
  unitsPerCall: USERS,
  async prepare(context) {
    const { driver, key } = context;
    const keysFor = (name: string): string[] => times(USERS, (user) => key(`${name}${user}`));
    const [sessions, profiles, seen] = [keysFor('session'), keysFor('profile'), keysFor('seen')];
    const [flags, visits] = [key('flags'), key('visits')];
    await store(context, [...sessions, flags], [shortText(0)]);
    await store(context, profiles, [jsonText(512, 0)]);
    const incrby = driver.method('incrby');

    const server = createServer(async (request, response) => {
      const user = Number(request.url?.slice(1));
      const session = await driver.get(cycle(sessions, user), false);
      const [count, profile, flag] = await Promise.all([
        incrby(visits, 1),
        driver.get(cycle(profiles, user), false),
        driver.get(flags, false),
      ]);
      await driver.set(cycle(seen, user), `${count}`);
      response.statusCode = session === shortText(0) && flag === session && profile !== null ? 200 : 500;
      response.end(profile);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const { port } = server.address() as AddressInfo;
    const load = new Child('http-load');
    return {
      call: () => load.ask({ port, connections: CONNECTIONS, requests: USERS } satisfies HttpLoad),
      audit: async (calls) => expectEqual(await driver.get(visits, false), `${calls * USERS}`),
    };
  },
};
