import pLimit from 'p-limit';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import type { ToolOutcome, ToolResult } from '../schemas/tool';
import { guard } from '../settings/guard';
import { refreshTrust } from '../settings/trust';
import { maskAnyText, maskComplaint, maskProse, withoutSecrets } from './mask-results';
import { offeredTools, tools } from './table';
import { requireSharing, type Tool, type ToolContext } from './tool';

/** A model may ask for twenty files at once, and the person's own work needs the machine too. */
const inTurn = pLimit(2);

function findTool(name: string, { repository }: ToolContext): Tool {
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool) return tool;
  const known = offeredTools(repository)
    .map((candidate) => candidate.name)
    .join(', ');
  throw new Refusal('not_found', msg`There is no tool named ${name}.`, msg`The tools are: ${known}.`);
}

/** Many models send `null` for an argument that they mean to leave out. */
function withoutNulls(args: unknown): unknown {
  if (typeof args !== 'object' || Array.isArray(args)) return args;
  return Object.fromEntries(Object.entries(args ?? {}).filter(([, value]) => value !== null));
}

async function callNow(tool: Tool, args: unknown, context: ToolContext): Promise<ToolResult> {
  context.signal?.throwIfAborted();
  if (tool.needs === 'content') requireSharing(context.repository, tool.name);
  const repository = await refreshTrust(context.repository);
  guard(tool.effect, 'tool', repository);
  const result = await tool.call(withoutNulls(args ?? {}), { ...context, repository });
  return withoutSecrets(result, tool.needs === 'content' ? maskAnyText : maskProse);
}

/** Calls a tool under the policy as it stands now. A failure comes back as `{error}`; nothing is thrown. */
export async function callTool(name: string, args: unknown, context: ToolContext): Promise<ToolOutcome> {
  try {
    const tool = findTool(name, context);
    const call = () => callNow(tool, args, context);
    // Queueing a plan may wait for a write, so it never holds a read's turn.
    return await (tool.effect === 'propose' ? call() : inTurn(call));
  } catch (error) {
    // Without its `output`: what a filter or a merge driver printed can quote a withheld file.
    const { code, message, hint } = Refusal.from(error).toJSON();
    return { error: { code, ...withoutSecrets({ message, hint }, maskComplaint) } };
  }
}
