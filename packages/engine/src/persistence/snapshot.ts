import type { Command } from '../execution/session';
import type { Entry } from '../keyspace/contents';
import { formatDouble } from '../protocol/reply';
import { libraryRequests } from '../scripting';
import type { ServerState } from '../state/server-state';
import type { Hash } from '../values/hash';
import { isString } from '../values/value';
import { BlockBuilder } from './format';
import type { LogFile } from './log-file';
import type { LogRecord } from './reader';
import { streamRecords } from './stream-snapshot';

const ITEMS_PER_COMMAND = 128;
const BLOCK_BYTES = 256 * 1024;

function* batched<T>(head: string[], items: Iterable<T>, toArgs: (item: T) => string[]): Generator<string[]> {
  let args = [...head];
  let count = 0;
  for (const item of items) {
    args.push(...toArgs(item));
    if (++count % ITEMS_PER_COMMAND > 0) continue;
    yield args;
    args = [...head];
  }
  if (args.length > head.length) yield args;
}

function* hashRecords(key: string, hash: Hash): Generator<string[]> {
  yield* batched(['HSET', key], hash.rows(), (field) => [field.key, field.value]);
  if (!hash.nextToExpire) return;
  for (const { key: field, expiresAt } of hash.rows()) {
    if (expiresAt !== undefined) yield ['HPEXPIREAT', key, String(expiresAt), 'FIELDS', '1', field];
  }
}

function valueRecords({ key, value }: Entry): Iterable<LogRecord> {
  if (isString(value)) return [['SET', key, value.toString()]];
  switch (value.type) {
    case 'list':
      return batched(['RPUSH', key], value.slice(), (item) => [item]);
    case 'set':
      return batched(['SADD', key], value.rows(), (member) => [member.key]);
    case 'zset':
      return batched(['ZADD', key], value.rows(), (member) => [formatDouble(member.score), member.key]);
    case 'hash':
      return hashRecords(key, value);
    case 'stream':
      return streamRecords(key, value);
  }
}

/**
 * Writes commands that rebuild the functions and every database. Synchronous, so that no write intervenes.
 */
export function writeSnapshot(server: ServerState<Command>, file: LogFile): void {
  const block = new BlockBuilder();
  for (const request of libraryRequests(server)) block.command(0, request);
  for (const { index, entries } of server.keyspace.databases) {
    for (const entry of entries.rows()) {
      for (const record of valueRecords(entry)) {
        if (typeof record === 'string') block.note(record);
        else block.command(index, record);
        if (block.size >= BLOCK_BYTES) file.append(block.take());
      }
      if (entry.expiresAt !== undefined)
        block.command(index, ['PEXPIREAT', entry.key, String(entry.expiresAt)]);
    }
  }
  if (block.size > 0) file.append(block.take());
}
