import { z } from 'zod';
import type { ToolDescription } from '../schemas/tool';
import { planTools } from './plan-tools';
import type { Tool } from './tool';

/** The one table behind the sidebar, the command line and MCP. */
export const tools: readonly Tool[] = [...planTools];

export function describeTools(): ToolDescription[] {
  return tools.map(({ name, description, needs, input, output }) => ({
    name,
    description,
    inputSchema: z.toJSONSchema(input, { io: 'input' }),
    outputSchema: z.toJSONSchema(output),
    readOnly: needs !== 'queue',
  }));
}
