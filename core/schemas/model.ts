import type { Message } from './message';
import type { Provider } from './providers';

/** Where questions go. It never holds the key. */
export interface Endpoint {
  provider: Provider;
  /** The base URL, with no query and no final slash. Keys and consent are bound to it. */
  url: string;
  /** What follows `url` in a request for a reply. */
  chatPath: string;
  model: string;
  /** In tokens. Only Ollama is told it. */
  contextSize: number;
  /** It is on this computer. */
  local: boolean;
  /** The host that it passes the model's requests on to, as an Ollama does for a remote model. */
  forwardsTo?: string | undefined;
  /** The environment names it, which is consent. */
  fromEnvironment: boolean;
}

/** How the assistant stands in one repository. */
export interface ModelStatus {
  /** `null` until both a URL and a model are set. */
  endpoint: Endpoint | null;
  /** The endpoint's URL, known before its model is. */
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

/** As the endpoint counted them. `cached` is the part of `input` that it had seen before. */
export interface Tokens {
  input: number;
  output: number;
  cached: number;
}

/** One request to a model, with its body exactly as it left. */
export interface SentRequest {
  url: string;
  body: string;
  /** The HTTP status, or `null` while there is no answer. */
  status: number | null;
  /** `null` when the request failed, or the endpoint gave no count. */
  tokens: Tokens | null;
}
