import { tools } from '../../../core/tools/table';
import { useStandIn } from '../../../testing/forges/stand-ins';
import { forgeEnvironment, makePullRequest } from '../../../testing/pulls';
import { type Sandbox, TestRepository } from '../../../testing/sandbox';
import { type Figure, measureInTurns, type Options } from '../benchmark';
import { ours, serve } from '../graph/contenders';
import { onEachSize } from '../speed/on-each-size';
import { timeCommand } from '../speed/time-command';
import { baselineOf, nameOf, prepareSamples, prepareToolCalls, type ToolCall } from './samples';

const rounds = 7;
const limits: Record<string, number> = { get_status: 1.2, get_history: 1.5 };
const searchLimit = 1.5;

async function* timeCalls(project: TestRepository, calls: readonly ToolCall[]): AsyncGenerator<Figure> {
  if (calls.length === 0) return;
  const server = await serve(ours, project);
  try {
    for (const call of calls) {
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
}

/** Makes a small clone with one pull request, on a local stand-in for GitHub, so that no network is timed. */
async function prepareForge(sandbox: Sandbox) {
  const site = await useStandIn('github');
  const files = { start: { 'a.txt': 'one\n' }, change: { 'a.txt': 'two\n' } };
  const { clone, key } = await makePullRequest(sandbox, site, files);
  const detail = 'from a local stand-in';
  const calls: ToolCall[] = [
    { tool: 'list_pull_requests', detail, args: {} },
    { tool: 'get_pull_request', detail, args: { number: key.number } },
  ];
  const env = { ...clone.env, ...forgeEnvironment(site, site.reviewer) };
  return { project: new TestRepository(clone.root, env), calls };
}

/** The tools as an agent meets them: over MCP, from a server that is running. */
export async function* callingTools(sandbox: Sandbox, options: Options): AsyncGenerator<Figure> {
  const untimed = new Set(tools.map(({ name }) => name));
  function timeChosen(project: TestRepository, calls: readonly ToolCall[]) {
    for (const { tool } of calls) untimed.delete(tool);
    return timeCalls(
      project,
      calls.filter(({ tool }) => new RegExp(options.only ?? '').test(tool)),
    );
  }
  yield* onEachSize((project) => timeChosen(project, prepareToolCalls(project, prepareSamples(project))))(
    sandbox,
    options,
  );
  const forge = await prepareForge(sandbox);
  yield* timeChosen(forge.project, forge.calls);
  if (untimed.size > 0)
    yield { name: `Not timed (${[...untimed].join(', ')})`, value: untimed.size, unit: 'tools' };
}
