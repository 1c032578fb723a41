import type { Command } from 'commander';
import type { Overview } from '../../../core/schemas/overview';
import { resultOf } from '../../../core/schemas/tool';
import type { GuardedCommand } from '../guarded-command';
import { invocation } from '../invocation';

async function printOverview(rev: string | undefined, command: Command): Promise<void> {
  const { repository, print, cancelOnSignal } = invocation(command);
  const [{ callTool }, { overviewText }, opened] = await Promise.all([
    import('../../../core/tools/call'),
    import('../overview-text'),
    repository(),
  ]);
  const context = { repository: opened, origin: 'cli', signal: cancelOnSignal(), isPatient: true } as const;
  const overview = resultOf(await callTool('get_project_overview', { rev }, context));
  print(overview, () => overviewText(overview as Overview));
}

export function addOverviewCommand(program: GuardedCommand): void {
  program
    .command('overview')
    .effect('read')
    .description('say what the project is, how to build it and where to start reading, with no model')
    .argument('[revision]', 'a commit (default: the working tree)')
    .action((rev: string | undefined, _options, command: Command) => printOverview(rev, command));
}
