import type { IncomingHttpHeaders } from 'node:http';
import type { Provider } from '../../core/schemas/providers';

export interface StreamedReply {
  text?: string;
  reasoning?: string;
  calls?: [name: string, args: object | string][];
  /** How the calls are numbered. Real servers do each of these. */
  indexes?: 'counted' | 'missing' | 'zero';
  thoughtSignature?: string;
  tokens?: [input: number, output: number];
  /** For benchmarks: the pace of a real model. */
  msPerPiece?: number;
  /** A finish reason; or the stream is `cut`, just `ends`, reports being `overloaded`, or stays `open`. */
  end?: 'stop' | 'length' | 'cut' | 'ends' | 'overloaded' | 'open';
}

/** One provider's API, as its server speaks it. */
export interface Wire {
  /** Left out where it is the default. */
  provider?: Provider;
  /** What a user would put after the host. */
  basePath: string;
  keyIn(headers: IncomingHttpHeaders): string | undefined;
  models: object;
  contentType: string;
  pieces(reply: StreamedReply): string[];
  ending(reply: StreamedReply): string;
  overloaded: string;
}

export const eventStream = 'text/event-stream';

export function bearer({ authorization }: IncomingHttpHeaders): string | undefined {
  return authorization?.replace('Bearer ', '');
}

export function event(data: object): string {
  return `data: ${JSON.stringify(data)}\n\n`;
}

export function namedEvent(type: string, data: object = {}): string {
  return `event: ${type}\n${event({ type, ...data })}`;
}

export function words(text = ''): string[] {
  return text.match(/.{1,24}/gsu) ?? [];
}

export function callsOf({ calls = [] }: StreamedReply) {
  return calls.map(([name, args]) => {
    const json = typeof args === 'string' ? args : JSON.stringify(args);
    return { id: `call_${crypto.randomUUID()}`, name, args, json };
  });
}
