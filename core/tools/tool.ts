import type { z } from 'zod';
import type { Repository } from '../git/repository';
import type { Origin, ToolResult } from '../schemas/tool';

export interface ToolContext {
  repository: Repository;
  origin: Origin;
  signal?: AbortSignal | undefined;
}

interface ToolFacts<Input, Output> {
  name: string;
  description: string;
  /** `content` returns or derives from file content, so the sharing switch covers it. `queue` adds a plan. */
  needs: 'metadata' | 'content' | 'queue';
  input: Input;
  output: Output;
}

export interface Tool extends ToolFacts<z.ZodObject, z.ZodObject> {
  /** Validates the arguments, then runs. */
  call(args: unknown, context: ToolContext): Promise<ToolResult>;
}

export function defineTool<Input extends z.ZodObject, Output extends z.ZodObject>({
  run,
  ...facts
}: ToolFacts<Input, Output> & {
  run(input: z.output<Input>, context: ToolContext): Promise<z.output<Output>>;
}): Tool {
  return { ...facts, call: async (args, context) => run(facts.input.parse(args), context) };
}
