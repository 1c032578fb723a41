import { type Command, Option } from 'commander';
import type { Repository } from '../../../core/git/repository';
import { startGraph } from '../../../core/graph/client';
import { english } from '../../../core/schemas/message';
import type { GuardedCommand } from '../guarded-command';
import { invocation } from '../invocation';

/** Up to this size, the overview is prepared with the index. A larger project's waits until it is asked for. */
const mostFilesForOverview = 20_000;

/** Starts the overview's search of the history, so that Git does that while the files are parsed. */
async function searchHistory(repository: Repository, signal: AbortSignal): Promise<void> {
  const { listTrackedFiles } = await import('../../../core/git/commands/working-files');
  if ((await listTrackedFiles(repository, { signal })).length > mostFilesForOverview) return;
  const { loadPolicy } = await import('../../../core/reader/policy/policy');
  await (await loadPolicy(repository, [], signal)).screen();
}

async function indexOne(rebuild: boolean | undefined, command: Command): Promise<void> {
  const { repository, print, cancelOnSignal } = invocation(command);
  startGraph();
  const { updateIndex } = await import('../../../core/graph/refresh/indexed');
  const [opened, signal] = [await repository(), cancelOnSignal()];
  let search: Promise<void> | undefined;
  const onProgress = () => {
    // If the search fails, the overview makes it again.
    search ??= searchHistory(opened, signal).catch(() => undefined);
  };
  const counts = await updateIndex(opened, { rebuild, signal, onProgress });
  await search;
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
