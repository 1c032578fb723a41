import { rgPath } from '@vscode/ripgrep';
import type { TestRepository } from '../../../testing/sandbox';
import type { Figure } from '../benchmark';
import { measureInTurns } from '../benchmark';
import { ours, serve } from '../graph/contenders';
import { timeCommand } from './time-command';

const rounds = 7;

/** The tools as an agent meets them: over MCP, from a server that is running. */
export async function* callingTools(project: TestRepository): AsyncGenerator<Figure> {
  const server = await serve(ours, project);

  async function row(tool: string, args: Record<string, unknown>, baseline: string[]) {
    async function call(): Promise<number> {
      const start = performance.now();
      const { error, scanLimited } = await server.call(tool, args);
      if (error || scanLimited) throw new Error(`${tool} did not finish: ${JSON.stringify(error)}`);
      return performance.now() - start;
    }
    return { slack: 20, ...(await measureInTurns(rounds, call, () => timeCommand(project, ...baseline))) };
  }

  const searches = [
    { name: 'a rare word', query: 'total4711(', regex: false },
    { name: 'a common word', query: 'return', regex: false },
    { name: 'a regular expression', query: 'total471[0-3]\\(\\w+:', regex: true },
  ];
  try {
    const status = await row('get_status', {}, ['git', 'status']);
    yield { name: 'get_status', baseline: 'git status', limit: 1.2, ...status };
    const history = await row('get_history', {}, ['git', 'log', '-200']);
    yield { name: 'get_history, first page', baseline: 'git log -200', limit: 1.5, ...history };
    for (const { name, query, regex } of searches) {
      const ripgrep = [rgPath, '--ignore-case', ...(regex ? [] : ['--fixed-strings']), '--count', query, '.'];
      const search = await row('search_code', { query, regex }, ripgrep);
      yield { name: `search_code, ${name}`, baseline: 'ripgrep', limit: 1.5, ...search };
    }
  } finally {
    await server.close();
  }
}
