import { z } from 'zod';
import type { ToolDescription } from '../schemas/tool';
import { changeTools } from './change-tools';
import { graphTools } from './graph-tools';
import { historyTools } from './history-tools';
import { planTools } from './plan-tools';
import { readerTools } from './reader-tools';
import { symbolTools } from './symbol-tools';
import type { Tool } from './tool';

/** The one table behind the sidebar, the command line and MCP. */
export const tools: readonly Tool[] = [
  ...readerTools,
  ...changeTools,
  ...historyTools,
  ...planTools,
  ...symbolTools,
  ...graphTools,
];

/** Every definition is sent with every request to a model, so it leaves out what says nothing. */
function jsonSchemaOf(schema: z.ZodObject): Record<string, unknown> {
  const { $schema: _dialect, ...jsonSchema } = z.toJSONSchema(schema, {
    io: 'input',
    override({ jsonSchema: part }) {
      if (part.maximum === Number.MAX_SAFE_INTEGER) delete part.maximum;
      if (part.minimum === Number.MIN_SAFE_INTEGER) delete part.minimum;
    },
  });
  return jsonSchema;
}

export function describeTools(): ToolDescription[] {
  return tools.map(({ name, description, needs, input, output }) => ({
    name,
    description,
    inputSchema: jsonSchemaOf(input),
    outputSchema: jsonSchemaOf(output),
    readOnly: needs !== 'queue',
  }));
}
