import { expect } from 'vitest';
import { test } from '../support/fault-fixtures';
import { FaultProxy } from '../support/fault-proxy';
import { admin, until } from '../support/redis-cluster';
import { hasRedisBinary } from '../support/targets';

// A replica accepts PUBLISH, and tells only its own subscribers.
test.runIf(hasRedisBinary)(
  'a client that only publishes follows a failover',
  async ({ launch, own, connect }) => {
    const [demoted, promoted] = await Promise.all([launch(), launch('repl-diskless-sync-delay 0')]);
    const address = own(await FaultProxy.start(demoted));
    const publisher = connect(address.url);
    await publisher.publish('news', 'before');
    const heard = [];
    await connect(promoted.url).subscribe('news', (message) => heard.push(message));

    await admin(demoted, ['REPLICAOF', '127.0.0.1', promoted.port]);
    address.retarget(promoted);
    await until(
      'a message arrives',
      () => publisher.publish('news', 'after').then(() => heard.length),
      10_000,
    );
    expect(heard[0]).toBe('after');
  },
);
