import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readBody } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';

export interface WireMessage {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string | null;
  reasoning_content?: string;
  tool_calls?: { id: string; extra_content?: unknown }[];
  tool_call_id?: string;
}

export interface ReceivedRequest {
  path: string;
  key: string | undefined;
  body: string;
  messages: WireMessage[];
  toolChoice: string | undefined;
  /** Every tool result in the request, oldest first. */
  results: ReturnType<typeof JSON.parse>[];
  /** Settles when the connection has closed, from either side. */
  closed: Promise<unknown>;
}

interface StreamedReply {
  text?: string;
  reasoning?: string;
  calls?: [name: string, args: object | string][];
  /** How the calls are numbered. Real servers do each of these. */
  indexes?: 'counted' | 'missing' | 'zero';
  thoughtSignature?: string;
  /** For benchmarks: the pace of a real model. */
  msPerPiece?: number;
  /** A finish reason; or the stream is `cut`, reports being `overloaded`, or stays `open`. */
  end?: 'stop' | 'length' | 'cut' | 'overloaded' | 'open';
}

interface FailedReply {
  status: number;
  message?: string;
  code?: string;
  headers?: Record<string, string>;
}

type Reply = StreamedReply | FailedReply;
type Step = Reply | ((request: ReceivedRequest) => Reply);

function deltasOf({
  text = '',
  reasoning,
  calls = [],
  indexes = 'counted',
  thoughtSignature,
}: StreamedReply) {
  const signature = thoughtSignature && {
    extra_content: { google: { thought_signature: thoughtSignature } },
  };
  return [
    { role: 'assistant', reasoning_content: reasoning },
    ...(text.match(/.{1,24}/gsu) ?? []).map((content) => ({ content })),
    ...calls.flatMap(([name, args], position) => {
      const index = { counted: position, missing: undefined, zero: 0 }[indexes];
      const json = typeof args === 'string' ? args : JSON.stringify(args);
      const id = `call_${crypto.randomUUID()}`;
      return [
        { index, id, type: 'function', function: { name, arguments: json.slice(0, 1) }, ...signature },
        { index, ...(indexes === 'missing' && { id }), function: { arguments: json.slice(1) } },
      ].map((call) => ({ tool_calls: [call] }));
    }),
  ];
}

async function stream(response: ServerResponse, reply: StreamedReply): Promise<void> {
  const event = (data: object) => `data: ${JSON.stringify(data)}\n\n`;
  const { end = reply.calls ? 'tool_calls' : 'stop' } = reply;
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const delta of deltasOf(reply)) {
    response.write(event({ choices: [{ index: 0, delta }] }));
    if (reply.msPerPiece) await pause(reply.msPerPiece);
  }
  if (end === 'open') return;
  if (end === 'cut') response.write('\n', () => response.socket?.end());
  else if (end === 'overloaded') response.end(event({ error: { message: 'Overloaded' } }));
  else response.end(`${event({ choices: [{ index: 0, delta: {}, finish_reason: end }] })}data: [DONE]\n\n`);
}

function fail(response: ServerResponse, { status, message = 'Refused', code, headers }: FailedReply): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ error: { message, code } }));
}

/** A loopback server that speaks OpenAI's chat completions, and replies from a script. */
export class ScriptedModel {
  readonly requests: ReceivedRequest[] = [];
  url = '';
  /** When set, any other key is refused. */
  key: string | undefined;
  #script: Step[] = [];
  #server = createServer((request, response) => {
    this.#answer(request, response).catch((error) => fail(response, { status: 500, message: String(error) }));
  });

  /** The variables that point GitManager here, which also give consent. */
  get env() {
    return { GITMANAGER_BASE_URL: this.url, GITMANAGER_MODEL: 'scripted' };
  }

  /** After `stop`, it comes back at the same address. */
  async start(): Promise<this> {
    await once(this.#server.listen(Number(URL.parse(this.url)?.port ?? 0), '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
    return this;
  }

  async stop(): Promise<void> {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
  }

  /** Adds replies, one for each request to come. */
  will(...steps: Step[]): this {
    this.#script.push(...steps);
    return this;
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await readBody(request);
    const { messages = [], tool_choice }: { messages?: WireMessage[]; tool_choice?: string } = JSON.parse(
      body || '{}',
    );
    const received: ReceivedRequest = {
      path: request.url ?? '',
      key: request.headers.authorization?.replace('Bearer ', ''),
      body,
      messages,
      toolChoice: tool_choice,
      results: messages.filter(({ role }) => role === 'tool').map(({ content }) => JSON.parse(content ?? '')),
      closed: once(response, 'close'),
    };
    this.requests.push(received);
    if (this.key && received.key !== this.key) {
      return fail(response, { status: 401, message: `Incorrect API key provided: ${received.key}` });
    }
    if (request.method === 'GET') return void response.end(JSON.stringify({ data: [{ id: 'scripted' }] }));
    const step = this.#script.shift() ?? { status: 500, message: 'The script has run out.' };
    const reply = typeof step === 'function' ? step(received) : step;
    return 'status' in reply ? fail(response, reply) : stream(response, reply);
  }
}
