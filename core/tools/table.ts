import { z } from 'zod';
import type { Repository } from '../git/repository';
import type { ToolDescription, ToolOffer } from '../schemas/tool';
import { readSettings } from '../settings/settings';
import { changeTools } from './change-tools';
import { editTools } from './edit-tools';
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
  ...editTools,
  ...symbolTools,
  ...graphTools,
];

/** Every definition is sent with every request to a model, so it leaves out what says nothing. */
function jsonSchemaOf(schema: z.ZodObject): Record<string, unknown> {
  const { $schema: _dialect, ...jsonSchema } = z.toJSONSchema(schema, {
    io: 'input',
    unrepresentable: 'any',
    override({ jsonSchema: part }) {
      if (part.maximum === Number.MAX_SAFE_INTEGER) delete part.maximum;
      if (part.minimum === Number.MIN_SAFE_INTEGER) delete part.minimum;
    },
  });
  return jsonSchema;
}

function offerOf({ name, description, input }: Tool): ToolOffer {
  return { name, description, inputSchema: jsonSchemaOf(input) };
}

export function describeTool(tool: Tool): ToolDescription {
  return { ...offerOf(tool), outputSchema: jsonSchemaOf(tool.output), readOnly: tool.effect === 'read' };
}

/** The tools that at least one of these repositories offers now. `null` stands for the global settings. */
export function offeredTools(...repositories: (Repository | null)[]): Tool[] {
  return tools.filter(
    ({ offeredWith }) =>
      !offeredWith || repositories.some((repository) => readSettings(repository)[offeredWith]),
  );
}

export function describeTools(repository: Repository | null): ToolDescription[] {
  return offeredTools(repository).map(describeTool);
}

/** For each request to a model, which is told nothing of results. Their schemas take far longer to write. */
export function offerTools(repository: Repository | null): ToolOffer[] {
  return offeredTools(repository).map(offerOf);
}
