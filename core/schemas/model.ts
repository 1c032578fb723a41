import type { Message } from './message';
import type { Provider } from './providers';

/** The server and model that questions are sent to. It never contains the key. */
export interface Endpoint {
  provider: Provider;
  /** The base URL, with no query and no final slash. Keys and consent are bound to it. */
  url: string;
  /** The path after `url` to which chat requests are sent. */
  chatPath: string;
  model: string;
  /** The context window in tokens, which every request is fitted to. Ollama is also told it. */
  contextSize: number;
  /** Whether the endpoint is on this computer. */
  local: boolean;
  /** The host to which the endpoint forwards requests, as Ollama does for a remote model. */
  forwardsTo?: string | undefined;
  /** Whether environment variables name the endpoint, which counts as consent. */
  fromEnvironment: boolean;
}

/** The assistant's current settings and permissions in one repository. */
export interface ModelStatus {
  /** This is `null` until both a URL and a model are set. */
  endpoint: Endpoint | null;
  /** The endpoint's URL, which can be known before a model is chosen. */
  url: string | null;
  consented: boolean;
  sharesContent: boolean;
  maxSteps: number;
  contextTokens: number;
}

/** Where the key for an endpoint is kept. `memory` lasts until the app quits. */
export type KeySource = 'environment' | 'keychain' | 'memory' | 'none';

export interface ConnectionTest {
  callsTools: boolean;
  message: Message;
}

/** Posts JSON to a model. The host adds the key, and refuses any URL outside the endpoint. */
export type ModelFetch = (url: string, request: { body: string; signal: AbortSignal }) => Promise<Response>;

/** Token counts as the endpoint reported them. `cached` is the part of `input` that came from its cache. */
export interface TokenUsage {
  input: number;
  output: number;
  cached: number;
}

/** One request to a model, with its body exactly as it was sent. */
export interface SentRequest {
  url: string;
  body: string;
  /** The HTTP status, or `null` while there is no answer. */
  status: number | null;
  /** This is `null` if the request failed or the endpoint reported no counts. */
  tokens: TokenUsage | null;
}
