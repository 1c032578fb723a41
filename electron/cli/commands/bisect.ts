import type { Command } from 'commander';
import type { BisectProgress, BisectResult } from '../../../core/schemas/bisect';
import { type Commit, shortId } from '../../../core/schemas/git';
import { addedTo } from '../edits/print-checks';
import type { GuardedCommand } from '../guarded-command';
import { invocation } from '../invocation';
import { printNote, printProgress } from '../terminal';

interface BisectOptions {
  good?: string[];
  bad?: string;
  run: string;
}

const commitLine = ({ id, subject }: Commit) => `${id} ${subject}`;

function resultText({ commit, candidates }: BisectResult): string {
  const heading = commit
    ? 'The first bad commit is:'
    : `Commits were skipped, so the first bad commit is one of these ${candidates.length}:`;
  return [heading, ...candidates.map(commitLine)].join('\n');
}

/** Prints each commit as it is tested, the command's output, and the verdict. */
function createStepPrinter(): (progress: BisectProgress) => void {
  let [ended, printed] = [0, null as string | null];
  return ({ steps, testing, remaining, log }) => {
    if (printed === null) printNote(`Testing ${shortId(testing.id)} ${testing.subject} (${remaining} left)`);
    printProgress(addedTo(printed ?? '', log));
    const step = steps[ended];
    printed = step ? null : log;
    if (!step) return;
    ended++;
    printNote(`· ${step.verdict} (exit status ${step.exitCode})`);
  };
}

async function bisect({ good = [], bad, run }: BisectOptions, command: Command): Promise<void> {
  if (!run.trim()) command.error('error: --run needs a command.');
  const cli = invocation(command);
  const { bisectByCommand } = await import('../../../core/bisect/by-command');
  const options = { signal: cli.cancelOnSignal(), onProgress: createStepPrinter() };
  const result = await bisectByCommand(await cli.repository(), { good, bad, command: run }, options);
  cli.print(result, () => resultText(result));
  if (!result.commit) process.exitCode = 1;
}

export function addBisectCommand(program: GuardedCommand): void {
  program
    .command('bisect')
    .effect('approve')
    .description('find the first bad commit, by running a command in a scratch copy')
    .option('--good <rev...>', 'a commit that works (default: those of the bisection under way)')
    .option('--bad <rev>', 'a commit that does not (default: HEAD)')
    .requiredOption('--run <command>', 'exits with 0 for good, 125 to skip, and otherwise up to 127 for bad')
    .action(bisect);
}
