import { type Command, Option } from 'commander';
import { startGraph } from '../../../core/graph/client';
import { english } from '../../../core/schemas/message';
import type { GuardedCommand } from '../guarded-command';
import { invocation } from '../invocation';

/** Up to this size, the overview is prepared with the index. A larger project's waits until it is asked for. */
const mostFilesForOverview = 20_000;

async function indexOne(rebuild: boolean | undefined, command: Command): Promise<void> {
  const { repository, print, cancelOnSignal } = invocation(command);
  startGraph();
  const { updateIndex } = await import('../../../core/graph/refresh/indexed');
  const [opened, signal] = [await repository(), cancelOnSignal()];
  const counts = await updateIndex(opened, { rebuild, signal });
  if (counts.files > 0 && counts.files <= mostFilesForOverview) {
    const { readOverview } = await import('../../../core/overview/overview');
    // The index is usable without it, and the overview's own caller is told what is wrong.
    await readOverview(opened, { signal }).catch(() => signal.throwIfAborted());
  }
  print(
    counts,
    () => `Files indexed: ${counts.files}\nSymbols: ${counts.symbols}\nFiles skipped: ${counts.skipped}`,
  );
}

async function indexAll(command: Command): Promise<void> {
  const { print, cancelOnSignal } = invocation(command);
  const { refreshIndexed } = await import('../../../core/graph/refresh/refresh');
  const run = await refreshIndexed({ trigger: 'command', signal: cancelOnSignal() });
  const lines = run.repositories.map(({ root, outcome, failure }) =>
    [outcome.padEnd(9), root, ...(failure ? [failure.message, failure.hint].map(english) : [])].join('  '),
  );
  print(run, () => lines.join('\n') || 'No repository is indexed yet. Run gitmanager index in one first.');
  if (run.repositories.some(({ failure }) => failure)) process.exitCode = 1;
}

export function addIndexCommand(program: GuardedCommand): void {
  program
    .command('index')
    .effect('read')
    .description('build or update the code graph')
    .option('--rebuild', 'start afresh')
    .addOption(
      new Option('--all', 'update every indexed repository whose HEAD has moved').conflicts('rebuild'),
    )
    .action(({ rebuild, all }: { rebuild?: boolean; all?: boolean }, command: Command) =>
      all ? indexAll(command) : indexOne(rebuild, command),
    );
}
