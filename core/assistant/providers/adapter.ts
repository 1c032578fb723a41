import type { LanguageModel, streamText } from 'ai';
import type { Endpoint } from '../../schemas/model';

export type Body = Record<string, unknown>;

/** The SDKs insist on a key. The real one is added by the main process, which drops their headers. */
export interface Connection {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
}

/** How one provider's package is used, and what it gets wrong about real servers. */
export interface Dialect {
  model(connection: Connection, endpoint: Endpoint): LanguageModel;
  options?: Parameters<typeof streamText>[0]['providerOptions'];
  /** Forbids tool calls. The SDK's `toolChoice` would fail the whole reply if the endpoint ignored it. */
  noCalls: Body;
  /** Changes a request's body before it leaves. */
  adjust?(body: Body, endpoint: Endpoint): Body;
  /** Changes a line of the response before the SDK reads it. */
  repair?(line: string): string;
  /** Where it can be known beforehand. Other models are sent an image, and may refuse it. */
  takesImages?(endpoint: Endpoint, post: (path: string, body: Body) => Promise<Response>): Promise<boolean>;
}
