import type { z } from 'zod';
import type { Repository } from '../git/repository';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import type { Origin, ToolResult } from '../schemas/tool';

export interface ToolContext {
  repository: Repository;
  /** Every repository of a server that has several. */
  served?: readonly Repository[];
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

function parseArguments<Input extends z.ZodObject>(
  { name, input }: ToolFacts<Input, unknown>,
  args: unknown,
) {
  const parsed = input.safeParse(args, {
    error(issue) {
      if (issue.code !== 'invalid_type') return undefined;
      return issue.input === undefined ? 'missing' : `expected ${issue.expected}`;
    },
  });
  if (parsed.success) return parsed.data;
  const known = Object.keys(input.shape).join(', ') || '-';
  const hint = msg`Correct it. The arguments of ${name} are: ${known}.`;
  throw Refusal.revive({ ...Refusal.from(parsed.error).toJSON(), hint });
}

export function defineTool<Input extends z.ZodObject, Output extends z.ZodObject>({
  run,
  ...facts
}: ToolFacts<Input, Output> & {
  run(input: z.output<Input>, context: ToolContext): Promise<z.output<Output>>;
}): Tool {
  return { ...facts, call: async (args, context) => run(parseArguments(facts, args), context) };
}
