import type { z } from 'zod';
import type { Repository } from '../git/repository';
import type { IndexProgress } from '../graph/query';
import type { ToolEffect } from '../schemas/effect';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import type { SettingKey } from '../schemas/settings';
import type { Origin, ToolResult } from '../schemas/tool';
import { readSettings } from '../settings/settings';

export interface ToolContext {
  repository: Repository;
  /** Every repository of a server that has several. */
  served?: readonly Repository[];
  origin: Origin;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: IndexProgress) => void) | undefined;
}

interface ToolFacts<Input, Output> {
  name: string;
  description: string;
  effect: ToolEffect;
  /** `content` returns or derives from file content, so the sharing switch covers it. */
  needs: 'metadata' | 'content';
  /** Listed only while this setting is on. Its `run` still has to refuse while it is off. */
  offeredWith?: SettingKey;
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

export function requireSharing(repository: Repository, tool: string): void {
  if (readSettings(repository)['sharing.content']) return;
  throw new Refusal(
    'sharing_disabled',
    msg`${tool} reads file content, and sharing content is off for this repository.`,
    msg`Status, history, branches and plans still work. The user can turn sharing on in Settings.`,
  );
}
