import type { Repository } from '../git/repository';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import type { Tool } from './tool';

/**
 * The parts of the table that are quick to load. The whole of it brings plans, edits and every language of the code
 * graph, which takes a command longer than most of these tools do.
 */
const lightParts: [names: string[], load: () => Promise<Tool[]>][] = [
  [['get_status'], async () => [(await import('./status-tool')).getStatus]],
  [['get_commit', 'get_diff'], async () => (await import('./change-tools')).changeTools],
  [
    ['list_files', 'glob', 'search_code', 'read_file', 'read_many_files'],
    async () => (await import('./reader-tools')).readerTools,
  ],
  [['get_history', 'get_blame'], async () => (await import('./history-tools')).historyTools],
];

export async function findTool(name: string, repository: Repository): Promise<Tool> {
  const isNamed = (tool: Tool) => tool.name === name;
  const [, load] = lightParts.find(([names]) => names.includes(name)) ?? [];
  const tool = (await load?.())?.find(isNamed) ?? (await import('./table')).tools.find(isNamed);
  if (tool) return tool;
  const offered = (await import('./table')).offeredTools(repository);
  const known = offered.map((candidate) => candidate.name).join(', ');
  throw new Refusal('not_found', msg`There is no tool named ${name}.`, msg`The tools are: ${known}.`);
}
