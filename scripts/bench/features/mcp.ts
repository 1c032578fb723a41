import { tools } from '../../../core/tools/table';
import type { TestRepository } from '../../../testing/sandbox';
import { type Figure, measureInTurns, type Options } from '../benchmark';
import { ours, serve } from '../graph/contenders';
import { timeCommand } from '../speed/time-command';
import { baselineOf, listToolCalls, nameOf, prepareSamples } from './samples';

const rounds = 7;
const limits: Record<string, number> = { get_status: 1.2, get_history: 1.5 };
const searchLimit = 1.5;

/** The tools as an agent meets them: over MCP, from a server that is running. */
export async function* callingTools(project: TestRepository, { only = '' }: Options): AsyncGenerator<Figure> {
  const calls = listToolCalls(prepareSamples(project));
  const server = await serve(ours, project);
  try {
    for (const call of calls.filter(({ tool }) => new RegExp(only).test(tool))) {
      async function time(): Promise<number> {
        const start = performance.now();
        const { error, scanLimited } = await server.call(call.tool, call.args);
        if (error || scanLimited) throw new Error(`${call.tool} did not finish: ${JSON.stringify(error)}`);
        return performance.now() - start;
      }
      const { command, label } = baselineOf(call);
      const times = await measureInTurns(rounds, time, () => timeCommand(project, ...command));
      const limit = call.tool === 'search_code' ? searchLimit : limits[nameOf(call)];
      yield { name: `MCP: ${nameOf(call)}`, baseline: label, ...times, ...(limit && { limit, slack: 20 }) };
    }
  } finally {
    await server.close();
  }
  const untimed = tools.map(({ name }) => name).filter((name) => !calls.some(({ tool }) => tool === name));
  yield { name: `Not timed (${untimed.join(', ')})`, value: untimed.length, unit: 'tools' };
}
