import type { Command } from 'commander';
import { invocation } from '../invocation';

export function addIndexCommand(program: Command): void {
  program
    .command('index')
    .description('build or update the code graph')
    .option('--rebuild', 'start afresh')
    .action(async ({ rebuild }: { rebuild?: boolean }, command: Command) => {
      const { repository, print, interrupted } = invocation(command);
      const { indexRepository } = await import('../../../core/graph/client');
      const counts = await indexRepository(await repository(), { rebuild, signal: interrupted() });
      print(
        counts,
        () => `Files indexed: ${counts.files}\nSymbols: ${counts.symbols}\nFiles skipped: ${counts.skipped}`,
      );
    });
}
