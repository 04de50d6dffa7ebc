import { mkdtempSync } from 'node:fs';
import { createConnection } from 'node:net';
import { startEngine } from '@pipewatch/engine';

async function main() {
  const dir = mkdtempSync('data-');
  const engine = await startEngine({ dir });
  const second = await startEngine({ dir }).catch((error) => error);
  console.log(second.message);
  const socket = createConnection(engine.port, '127.0.0.1');
  socket.end('EVAL "return cjson.encode({7})" 0\r\nSET k v\r\nDIGEST k\r\n');
  for await (const reply of socket) process.stdout.write(reply);
  await engine.close();
}

void main();
