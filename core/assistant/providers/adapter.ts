import type { AssistantContent, LanguageModel, ProviderMetadata, streamText } from 'ai';
import type { Endpoint } from '../../schemas/model';

export type RequestBody = Record<string, unknown>;

/**
 * The options for a provider's package. The packages require a key, so they get a placeholder; the host drops
 * their headers and adds the real key.
 */
interface ProviderConnection {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
}

/** Connects one provider's SDK package, and works around the ways in which it differs from real servers. */
export interface ProviderAdapter {
  model(connection: ProviderConnection, endpoint: Endpoint): LanguageModel;
  options?: Parameters<typeof streamText>[0]['providerOptions'];
  /**
   * The body fields that forbid tool calls. The SDK's `toolChoice` is not used, because it fails the whole
   * reply if the endpoint ignores it.
   */
  noCalls: RequestBody;
  /** Changes a request's body before it is sent. */
  adjust?(body: RequestBody, endpoint: Endpoint): RequestBody;
  /** Changes a line of the response before the SDK reads it. */
  repair?(line: string): string;
  /** Adds to a reply what the package has read but would not send back. */
  keep?(content: Exclude<AssistantContent, string>, metadata: ProviderMetadata | undefined): void;
  /**
   * Checks in advance whether the model accepts images. Without this method, the image is sent and may be
   * rejected.
   */
  takesImages?(
    endpoint: Endpoint,
    post: (path: string, body: RequestBody) => Promise<Response>,
  ): Promise<boolean>;
}
