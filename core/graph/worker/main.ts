import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { relayToThread } from './handle';
import type { Role } from './start';

function serveParsing(port: MessagePort): void {
  // Answers go back in the order asked.
  const parser = import('../parse/parse');
  let previous = Promise.resolve();
  port.on('message', ({ path, bytes }: { path: string; bytes: Uint8Array }) => {
    previous = previous.then(async () => {
      const { parseFile } = await parser;
      port.postMessage(await parseFile(path, Buffer.from(bytes.buffer)));
    });
  });
}

// Node calls `node:sqlite` experimental, which is nothing that a user can act on.
process.removeAllListeners('warning');

if (!parentPort) relayToThread();
else if ((workerData as Role) === 'parser') serveParsing(parentPort);
else import('./serve').then(({ serveQueries }) => serveQueries(parentPort as MessagePort));
