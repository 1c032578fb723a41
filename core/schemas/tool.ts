import { Refusal, type RefusalData } from './refusal';

/** A tool as a model sees it. The schemas, here and below, are JSON Schema. */
export interface ToolOffer {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

export interface ToolDescription extends ToolOffer {
  outputSchema: Record<string, unknown>;
  readOnly: boolean;
}

export type ToolResult = Record<string, unknown>;
export type ToolOutcome = ToolResult | { error: RefusalData };

/** Who called a tool or proposed a plan. */
export type Origin = 'window' | 'assistant' | 'cli' | 'mcp';

export function isToolRefusal(outcome: ToolOutcome): outcome is { error: RefusalData } {
  return 'error' in outcome;
}

/** A tool's result. Throws its refusal. */
export function resultOf<Result = ToolResult>(outcome: ToolOutcome): Result {
  if (isToolRefusal(outcome)) throw Refusal.revive(outcome.error);
  return outcome as Result;
}
