import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import type { ToolOutcome } from '../schemas/tool';
import { readSettings } from '../settings/settings';
import { refreshTrust } from '../settings/trust';
import { tools } from './table';
import type { Tool, ToolContext } from './tool';

function findTool(name: string): Tool {
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool) return tool;
  const known = tools.map((candidate) => candidate.name).join(', ');
  throw new Refusal('not_found', msg`There is no tool named ${name}.`, msg`The tools are: ${known}.`);
}

/** Calls a tool under the policy as it stands now. A failure comes back as `{error}`; nothing is thrown. */
export async function callTool(name: string, args: unknown, context: ToolContext): Promise<ToolOutcome> {
  try {
    const tool = findTool(name);
    if (tool.needs === 'content' && !readSettings(context.repository)['sharing.content']) {
      throw new Refusal(
        'sharing_disabled',
        msg`${name} reads file content, and sharing content is off for this repository.`,
        msg`Status, history, branches and plans still work. The user can turn sharing on in Settings.`,
      );
    }
    return await tool.call(args ?? {}, { ...context, repository: await refreshTrust(context.repository) });
  } catch (error) {
    return { error: Refusal.from(error).toJSON() };
  }
}
