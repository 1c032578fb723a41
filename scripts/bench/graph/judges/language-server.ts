import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';

export type LanguageServer = ReturnType<typeof startLanguageServer>;

/** As much of a Language Server Protocol client as the judges need. */
export function startLanguageServer(program: string, args: string[] = []) {
  const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'ignore'] });
  /** Named by a request's id, or by a notification's method. */
  const messages = new EventEmitter();
  let unread = Buffer.alloc(0);
  let lastId = 0;

  function send(message: object) {
    const body = JSON.stringify({ jsonrpc: '2.0', ...message });
    child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  function readMessage() {
    const start = unread.indexOf('\r\n\r\n') + 4;
    const end = start + Number(/Content-Length: (\d+)/.exec(unread.toString('ascii', 0, start))?.[1]);
    if (!(end <= unread.length)) return undefined;
    const message = JSON.parse(unread.toString('utf8', start, end));
    unread = unread.subarray(end);
    return message;
  }

  child.stdout.on('data', (chunk: Buffer) => {
    unread = Buffer.concat([unread, chunk]);
    for (let message = readMessage(); message; message = readMessage()) {
      if (message.method && 'id' in message) send({ id: message.id, result: null });
      else messages.emit(message.method ?? String(message.id), message);
    }
  });
  child.on('exit', () => child.killed || messages.emit('error', new Error(`${program} stopped.`)));

  return {
    messages,
    notify: (method: string, params: object) => send({ method, params }),
    async request<Result>(method: string, params: object): Promise<Result> {
      send({ id: ++lastId, method, params });
      const [{ result, error }] = await once(messages, String(lastId));
      if (error) throw new Error(`${method}: ${error.message}`);
      return result;
    },
    stop: () => child.kill(),
  };
}
