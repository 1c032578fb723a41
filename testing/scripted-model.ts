import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createSecureServer, type ServerOptions } from 'node:https';
import type { AddressInfo } from 'node:net';
import { text as readBody } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';
import { chatCompletions } from './wires/chat-completions';
import type { StreamedReply, Wire } from './wires/wire';

export interface WireMessage {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string | null;
  reasoning_content?: string;
  tool_calls?: { id: string; extra_content?: unknown }[];
  tool_call_id?: string;
}

export interface ReceivedRequest {
  path: string;
  headers: IncomingHttpHeaders;
  key: string | undefined;
  body: string;
  messages: WireMessage[];
  toolChoice: string | undefined;
  /** Every tool result in the request, oldest first. */
  results: string[];
  /** Settles when the connection has closed, from either side. */
  closed: Promise<unknown>;
}

/** Returns the code of a refusal, as a model is told it. */
export function refusalCodeIn(result: string): string | undefined {
  return /^Refused \((\w+)\)/.exec(result)?.[1];
}

interface FailedReply {
  status: number;
  message?: string;
  code?: string;
  headers?: Record<string, string>;
  /** In place of OpenAI's shape of an error. */
  body?: object;
}

type Reply = StreamedReply | FailedReply;
type Step = Reply | ((request: ReceivedRequest) => Reply);

async function stream(response: ServerResponse, reply: StreamedReply, wire: Wire): Promise<void> {
  response.writeHead(200, { 'content-type': wire.contentType });
  for (const piece of wire.pieces(reply)) {
    response.write(piece);
    if (reply.msPerPiece) await pause(reply.msPerPiece);
  }
  if (reply.end === 'cut') response.write('\n', () => response.socket?.end());
  else if (reply.end === 'ends') response.end();
  else if (reply.end === 'overloaded') response.end(wire.overloaded);
  else if (reply.end !== 'open') response.end(wire.ending(reply));
}

function fail(response: ServerResponse, reply: FailedReply): void {
  const { status, message = 'Refused', code, headers, body = { error: { message, code } } } = reply;
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify(body));
}

/** The product remembers keys and refusals by address, so no test may get an address that an earlier one had. */
const usedPorts = new Set<number>();

/** A loopback server that speaks a provider's API, by default OpenAI's chat completions, and replies from a script. */
export class ScriptedModel {
  readonly requests: ReceivedRequest[] = [];
  url = '';
  /** When set, any other key is refused. */
  key: string | undefined;
  #script: Step[] = [];
  #server;
  port = 0;

  constructor(
    private readonly wire = chatCompletions,
    private readonly tls?: ServerOptions,
  ) {
    const serve = (request: IncomingMessage, response: ServerResponse) =>
      this.#answer(request, response).catch((error) =>
        fail(response, { status: 500, message: String(error) }),
      );
    this.#server = tls ? createSecureServer(tls, serve) : createServer(serve);
  }

  /** The variables that point GitManager here, which also give consent. */
  get env() {
    const { provider } = this.wire;
    return {
      GITMANAGER_BASE_URL: this.url,
      GITMANAGER_MODEL: 'scripted',
      ...(provider && { GITMANAGER_PROVIDER: provider }),
    };
  }

  /** After `stop`, it comes back at the same address. */
  async start(): Promise<this> {
    await once(this.#server.listen(this.port, '127.0.0.1'), 'listening');
    const { port } = this.#server.address() as AddressInfo;
    if (this.port === 0 && usedPorts.has(port)) return this.stop().then(() => this.start());
    usedPorts.add(port);
    this.port = port;
    this.url = `${this.tls ? 'https' : 'http'}://127.0.0.1:${this.port}${this.wire.basePath}`;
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
      headers: request.headers,
      key: this.wire.keyIn(request.headers),
      body,
      messages,
      toolChoice: tool_choice,
      results: messages.filter(({ role }) => role === 'tool').map(({ content }) => content ?? ''),
      closed: once(response, 'close'),
    };
    this.requests.push(received);
    if (this.key && received.key !== this.key) {
      return fail(response, { status: 401, message: `Incorrect API key provided: ${received.key}` });
    }
    if (request.method === 'GET') return void response.end(JSON.stringify(this.wire.models));
    const step = this.#script.shift() ?? { status: 500, message: 'The script has run out.' };
    const reply = typeof step === 'function' ? step(received) : step;
    return 'status' in reply ? fail(response, reply) : stream(response, reply, this.wire);
  }
}
