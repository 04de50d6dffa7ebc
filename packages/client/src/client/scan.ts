import type { CallSettings, Command } from '../commands/command';
import { prepareArguments } from '../commands/prepare';
import type { KeyType } from '../commands/public-types';
import { commands } from '../commands/table';
import type { Key } from '../commands/types';
import { CommandRequest } from '../connection/command-request';
import type { Connection } from '../connection/connection';
import { askHere, ownQuery, type Sender } from '../connection/internal-commands';
import type { Progress, Wire } from '../connection/request';
import { ConnectionError, UsageError } from '../errors';
import type { Argument } from '../resp/types';
import type { Dispatcher } from '../routing/dispatcher';

/** What a scan looks for. */
export interface ScanOptions {
  /** A glob that names must match. */
  match?: Key;
  /** About how many items the server looks at for each page. */
  count?: number;
  /** Only keys that hold this kind of value. For `scanIterator` alone. */
  type?: KeyType;
}

const INFO = ownQuery('INFO');
const MAX_RESTARTS = 5;

const ITEM_OPTIONS = ['match', 'count'];
const KEY_OPTIONS = [...ITEM_OPTIONS, 'type'];

function filtersOf(options: ScanOptions, known: string[]): unknown[] {
  // A scan that ignored a misspelt filter would yield everything, and often feeds a delete.
  const stray =
    typeof options === 'object' && options !== null
      ? Object.keys(options).find((name) => !known.includes(name))
      : String(options);
  if (stray !== undefined) {
    throw new UsageError(
      `This scan takes an object with the options ${known.join(', ')}, and not "${stray}".`,
    );
  }
  return known.flatMap((name) => {
    const value = options[name as keyof ScanOptions];
    return value === undefined ? [] : [name.toUpperCase(), value];
  });
}

/** A page of any of the scans has one list of items, under one of these names. */
interface Page<Item> {
  cursor: string;
  keys?: Item[];
  entries?: Item[];
  members?: Item[];
}

/** Notes which connection answers. */
class PageRequest extends CommandRequest {
  connection!: Connection;

  /** A scan promises nothing of the writes that are made while it runs. */
  override get mayBeOvertaken(): boolean {
    return true;
  }

  protected override encodeCalls(wire: Wire): Progress {
    this.connection = wire.connection;
    return super.encodeCalls(wire);
  }
}

const runIds = new WeakMap<Connection, Promise<unknown>>();

/** Tells server processes apart. Where the server will not say, each connection counts as another process. */
function runIdOf(connection: Connection): Promise<unknown> | Connection {
  // A proxy without HELLO may hang up on INFO.
  if (connection.session.hello === undefined) return connection;
  let runId = runIds.get(connection);
  if (runId === undefined) {
    runId = askHere(connection, INFO, ['server']).then(
      (info) => /^run_id:(\w+)/m.exec(String(info))?.[1] ?? connection,
      () => connection,
    );
    runIds.set(connection, runId);
  }
  return runId;
}

/** Another server process would take a cursor and skip items, so after a restart, a failover or a move it starts over. */
async function* walk<Item>(
  dispatcher: Dispatcher,
  settings: CallSettings,
  command: Command,
  argsFor: (cursor: string) => Argument[],
  via?: Sender,
): AsyncGenerator<Item, void, undefined> {
  let cursor = '0';
  let cursorFrom: Connection | undefined;
  for (let restarts = 0; restarts <= MAX_RESTARTS; ) {
    let request!: PageRequest;
    const page = await new Promise<Page<Item>>((resolve) => {
      request = new PageRequest(command, argsFor(cursor), settings, resolve);
      dispatcher.submit(request, via);
    });
    const { connection } = request;
    if (
      cursorFrom &&
      cursorFrom !== connection &&
      (await runIdOf(cursorFrom)) !== (await runIdOf(connection))
    ) {
      [cursor, cursorFrom] = ['0', undefined];
      restarts++;
      continue;
    }
    [cursor, cursorFrom] = [page.cursor, connection];
    // Asked now, as the connection will be gone when the answer is needed.
    if (cursor !== '0') void runIdOf(connection);
    for (const item of page.keys ?? page.entries ?? page.members ?? []) yield item;
    if (cursor === '0') return;
  }
  throw new ConnectionError(
    `${command.name} had to start over ${MAX_RESTARTS} times, as its server kept changing. ` +
      'If the server only dropped connections, allow +info, by which the client can tell.',
  );
}

/** Every key of every primary. */
export function scanKeys<Item>(
  dispatcher: Dispatcher,
  settings: CallSettings,
  options: ScanOptions = {},
): AsyncGenerator<Item, void, undefined> {
  const args = prepareArguments(commands.scan, ['0', ...filtersOf(options, KEY_OPTIONS)], settings.keyPrefix);
  return (async function* () {
    for (const primary of await dispatcher.router.primaries())
      yield* walk<Item>(dispatcher, settings, commands.scan, (cursor) => args.with(0, cursor), primary);
  })();
}

/** Every item of one key. */
export function scanItems<Item>(
  dispatcher: Dispatcher,
  settings: CallSettings,
  name: 'hscan' | 'sscan' | 'zscan',
  key: Key,
  options: ScanOptions = {},
): AsyncGenerator<Item, void, undefined> {
  const args = prepareArguments(
    commands[name],
    [key, '0', ...filtersOf(options, ITEM_OPTIONS)],
    settings.keyPrefix,
  );
  return walk(dispatcher, settings, commands[name], (cursor) => args.with(1, cursor));
}
