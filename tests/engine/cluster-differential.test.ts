import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { binary } from '../cluster/support';
import { ClusterDouble } from '../support/doubles';
import { RedisCluster } from '../support/redis-cluster';
import { hasRedisBinary } from '../support/targets';
import { open, requireReferenceVersion } from './support';

// `{b}` is slot 3300, on node 0, whose replica is node 3. `{c}` is on node 1, and `{f}` on node 0 as well.
const AT_REST = `
  0 GET {c} | 0 SET {b}1 v | 0 MGET {b}1 {f} | 0 MGET {c} {b} | 1 MGET {b}1 {b}2 | 1 WATCH {b}1
  0 MULTI | 0 SET {b}1 w | 0 GET {c} | 0 EXEC
  0 MULTI | 0 SET {b}1 w | 0 SET {f} w | 0 EXEC | 0 GET {b}1
  0 WAIT 1 0 | 3 GET {b}1 | 3 READONLY | 3 GET {b}1 | 3 SET {b}1 x | 3 GET {c} | 3 FLUSHALL | 3 WAIT 0 0
  3 EVAL return(redis.call('GET',KEYS[1])) 1 {b}1 | 3 EVAL redis.call('DEL',KEYS[1]) 1 {b}1
  3 EVAL #!lua~return 1 {b}1 | 3 EVAL #!lua~return 0 | 3 READWRITE | 3 GET {b}1
  0 SELECT 0 | 0 SELECT 1 | 0 MOVE {b}1 1 | 0 SWAPDB 0 1 | 0 COPY {b}1 {b}2 DB 1
  0 SORT {b}l BY w* | 0 SORT {b}l BY {b}* GET # | 0 SORT {b}l BY nosort GET {c}* | 0 SORT {b}l STORE {c}
  0 EVAL return 2 {b} {f} | 0 EVAL redis.call('GET','{c}') 0 | 0 EVAL redis.call('GET','{f}') 1 {b}
  0 EVAL redis.call('MGET','{b}','{f}') 0 | 0 EVAL #!lua~redis.call('GET','{f}') 1 {b}
  0 EVAL #!lua_flags=allow-cross-slot-keys~redis.call('GET','{f}') 1 {b} | 0 EVAL #!lua_flags=no-cluster~return 0
  1 SPUBLISH {b} m | 0 SPUBLISH {b} m | 3 SPUBLISH {b} m | 1 SSUBSCRIBE {b} | 0 SSUBSCRIBE {b} {f} | 1 SUNSUBSCRIBE {b}
  0 CLUSTER KEYSLOT {b}x | 0 CLUSTER COUNTKEYSINSLOT 3300 | 0 CLUSTER GETKEYSINSLOT 3300 5 | 0 CLUSTER COUNTKEYSINSLOT 16384
  0 CLUSTER FAILOVER | 3 CLUSTER SETSLOT 1 STABLE | 0 CLUSTER SETSLOT 1 NODE nobody | 0 CLUSTER ADDSLOTS 1 | 0 CLUSTER SLOTS`;

const WHILE_MOVING = `
  0 GET {b}moved | 0 GET {b}left | 0 MGET {b}moved {b}left | 0 MGET {b}moved {b}none | 0 SET {b}new v
  1 GET {b}moved | 1 ASKING | 1 GET {b}moved | 1 GET {b}moved | 1 ASKING | 1 PING | 1 GET {b}moved
  1 ASKING | 1 MGET {b}moved {b}left | 1 ASKING | 1 MGET {b}left {b}left
  1 ASKING | 1 MULTI | 1 GET {b}moved | 1 GET {b}moved | 1 EXEC | 1 GET {b}moved
  1 ASKING | 1 MULTI | 1 GET {b}moved | 1 GET {b}left | 1 EXEC
  0 MULTI | 0 GET {b}left | 0 GET {b}moved | 0 EXEC | 0 MULTI | 0 DEL {b}left | 0 DISCARD
  0 EVAL redis.call('GET','{b}moved') 1 {b}left | 0 EVAL redis.call('MGET','{b}moved','{b}left') 0
  1 ASKING | 1 EVAL return(redis.call('GET',KEYS[1])) 1 {b}moved
  0 SPUBLISH {b} m | 1 ASKING | 1 SPUBLISH {b} m`;

describe.runIf(hasRedisBinary)('the cluster double answers as a real cluster does', () => {
  const clusters = [new RedisCluster({ binary }), new ClusterDouble({ binary })];
  beforeAll(() => Promise.all(clusters.map((cluster) => cluster.form())));
  afterAll(() => Promise.all(clusters.map((cluster) => cluster.close())));

  /** Runs `node request` steps. Ports and ids in the replies become node numbers. */
  async function transcript(cluster, script) {
    const connections = await Promise.all(cluster.nodes.map((node) => open(node)));
    const lines = [];
    for (const step of script.trim().split(/ \| |\n +/)) {
      const [node, ...request] = step.split(' ').map((word) => word.replace('_', ' ').replace('~', '\n'));
      let reply = JSON.stringify(await connections[node].call(...request));
      for (const [i, each] of cluster.nodes.entries())
        reply = reply
          .replaceAll(cluster.idOf(each), `id${i}`)
          .replace(new RegExp(`(?<=0.1(:|",))${each.port}`, 'g'), `node${i}`);
      lines.push(`${step} => ${reply}`);
    }
    return lines;
  }

  test('at rest', async (context) => {
    await requireReferenceVersion(context, clusters[0].nodes[0]);
    const [real, double] = await Promise.all(clusters.map((cluster) => transcript(cluster, AT_REST)));
    expect(double).toEqual(real);
  });

  test('while a slot moves, and to those who wait on it', async (context) => {
    await requireReferenceVersion(context, clusters[0].nodes[0]);
    const [real, double] = await Promise.all(
      clusters.map(async (cluster) => {
        const [queueing, subscriber] = [await open(cluster.nodes[0]), await open(cluster.nodes[0])];
        await queueing.call('MSET', '{b}moved', 1, '{b}left', 2);
        await queueing.call('MULTI');
        await queueing.call('GET', '{b}left');
        await subscriber.call('SSUBSCRIBE', '{b}');
        const migration = await cluster.beginMigration(3300);
        await migration.move('{b}moved');
        const lines = await transcript(cluster, WHILE_MOVING);
        await migration.finish();
        return [...lines, (await queueing.call('EXEC')).error.split(' ', 2), await subscriber.read()];
      }),
    );
    expect(double).toEqual(real);
  });
});
