import type { Command } from 'commander';
import { checkPlan } from '../../core/checks/check-plan';
import { english } from '../../core/schemas/message';
import type { CommitChecks, PlanCheckRequest, PlanChecks } from '../../core/schemas/verification';
import { createCheckPrinter } from './edits/print-checks';
import { invocation } from './invocation';
import { printNote } from './terminal';

const verdicts: Partial<Record<PlanChecks['outcome'], string>> = {
  passed: 'The checks pass.',
  failed: 'The checks fail.',
  unverified: 'The result is unverified, for the reasons above.',
};
const lastLogLines = 20;

function commitLines({ outcome, subject, cached, checks, notes }: CommitChecks): string[] {
  return [
    `${outcome.padEnd(10)} ${subject || 'The result'}${cached ? ' (checked earlier)' : ''}`,
    ...checks.flatMap(({ state, command, log }) => [
      `  ${state}: ${command}`,
      // The output of a check that has just run is on the screen already.
      ...(cached && state !== 'passed' && log.trim() ? log.trimEnd().split('\n') : [])
        .slice(-lastLogLines)
        .map((line) => `    ${line}`),
    ]),
    ...notes.map((note) => `  ${english(note)}`),
  ];
}

/** Runs the checks of a plan and prints them. The exit status is 0 only if all of them pass. */
export async function checkAtTerminal(request: PlanCheckRequest, command: Command): Promise<void> {
  const cli = invocation(command);
  let [announced, print] = ['', createCheckPrinter()];
  const onProgress = ({ commits }: PlanChecks) => {
    const running = commits.find(({ outcome }) => outcome === 'running');
    if (!running) return;
    if (running.commit !== announced) {
      [announced, print] = [running.commit, createCheckPrinter()];
      printNote(`Checking ${running.subject || 'the result'}`);
    }
    print({ stage: 'checking', batch: 1, batchCount: 1, checks: running.checks });
  };
  const result = await checkPlan(await cli.repository(), request, {
    signal: cli.cancelOnSignal(),
    onProgress,
  });
  const { commits, notes, outcome } = result;
  cli.print(result, () =>
    [...commits.flatMap(commitLines), ...notes.map(english), verdicts[outcome]].join('\n'),
  );
  if (outcome !== 'passed') process.exitCode = 1;
}
