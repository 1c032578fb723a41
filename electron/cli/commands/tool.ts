import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { resultOf } from '../../../core/schemas/tool';
import type { GuardedCommand } from '../guarded-command';
import { invocation } from '../invocation';

async function listTools(command: Command): Promise<void> {
  const { describeTools } = await import('../../../core/tools/table');
  const tools = describeTools(await invocation(command).repositoryIfAny());
  const width = Math.max(...tools.map(({ name }) => name.length));
  invocation(command).print(tools, () =>
    tools.map(({ name, description }) => `${name.padEnd(width)}  ${description}`).join('\n'),
  );
}

async function parseArguments(given: string, command: Command): Promise<unknown> {
  try {
    return JSON.parse((given === '-' ? await text(process.stdin) : given).trim());
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    return command.error(
      `error: the arguments are not JSON (${cause}). Write them as '{"path": "README.md"}'.`,
    );
  }
}

async function callAndPrint(name: string, given: string, command: Command): Promise<void> {
  const args = await parseArguments(given, command);
  // A tool's result is JSON with or without --json, and so is its refusal.
  command.parent?.setOptionValue('json', true);
  const { repository, print, cancelOnSignal } = invocation(command);
  const [{ callTool }, opened] = await Promise.all([import('../../../core/tools/call'), repository()]);
  const outcome = await callTool(name, args, { repository: opened, origin: 'cli', signal: cancelOnSignal() });
  print(resultOf(outcome), String);
}

export function addToolCommand(program: GuardedCommand): void {
  program
    .command('tool')
    .effect('propose')
    .description('list the tools, or call one and print its result as JSON')
    .argument('[name]', 'the tool to call')
    .argument('[arguments]', 'a JSON object, or - to read it from standard input', '{}')
    .action((name: string | undefined, given: string, _options, command: Command) =>
      name === undefined ? listTools(command) : callAndPrint(name, given, command),
    );
}
