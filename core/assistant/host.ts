import { msg } from '../schemas/message';
import type { Endpoint, ModelFetch, ModelStatus } from '../schemas/model';
import { Refusal } from '../schemas/refusal';
import type { ToolDefinition, ToolOutcome } from '../schemas/tool';

/**
 * Everything that the assistant needs from the program that runs it. The window provides it over IPC, and the
 * command line directly.
 */
export interface AssistantHost {
  /**
   * Returns the current model settings. It is called before every request, since the user can change them at
   * any time.
   */
  status(): Promise<ModelStatus>;
  listTools(): Promise<ToolDefinition[]>;
  callTool(name: string, args: unknown, signal: AbortSignal): Promise<ToolOutcome>;
  /**
   * Runs an edit that the model proposed, if its approval is automatic or the host can ask the user right
   * away.
   */
  applyEditIfAllowed?(id: string, signal: AbortSignal): Promise<void>;
  fetch: ModelFetch;
}

export function noModel(): Refusal {
  return new Refusal(
    'model_unavailable',
    msg`No model is connected.`,
    msg`Choose a provider and a model in Settings or with "gitmanager model use", or set GITMANAGER_BASE_URL and GITMANAGER_MODEL.`,
  );
}

export function requireEndpoint(endpoint: Endpoint | null): Endpoint {
  if (endpoint) return endpoint;
  throw noModel();
}

export function consentRequired({ url, model, forwardsTo }: Endpoint): Refusal {
  return new Refusal(
    'consent_required',
    forwardsTo
      ? msg`Nothing was sent: ${model} runs at ${forwardsTo}, and you have not agreed to share this repository with that host.`
      : msg`Nothing was sent: you have not agreed to share this repository with ${url}.`,
    msg`Agree when the window asks, or run "gitmanager model allow".`,
  );
}
