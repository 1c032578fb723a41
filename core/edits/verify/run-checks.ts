import type { CheckResult, VerificationProgress } from '../../schemas/verification';
import { CheckOutput } from './check-output';
import type { PlannedCheck } from './related-tests';
import { type CheckEnd, type CheckWorkspace, runCheck } from './run-check';

const progressEveryMs = 200;
const maxNewFailures = 40;
/** The exit codes of sh and cmd.exe for a program that cannot be found or started. */
const missingProgram = [126, 127, 9009];
const missingModule =
  /^\S*python[\d.]*(?:\.exe)?: No module named|is not recognized as an internal or external/m;

interface CheckRun extends CheckEnd {
  output: CheckOutput;
}

export function blocksEdit({ state }: CheckResult): boolean {
  return state === 'failed' || state === 'timed-out';
}

function isUnavailable({ exitCode, output }: CheckRun): boolean {
  return missingProgram.includes(exitCode ?? 0) || missingModule.test(output.log);
}

function compare(after: CheckRun, before: CheckRun): Pick<CheckResult, 'state' | 'newFailures'> {
  if (before.exitCode === 0 || before.timedOut) return { state: 'failed', newFailures: [] };
  const newFailures = after.output.newFailuresSince(before.output).slice(0, maxNewFailures);
  // A crash may print nothing. Runners that distinguish a crash from a failed test use a higher exit code for
  // it.
  const endsWorse = (after.exitCode ?? Infinity) > (before.exitCode ?? Infinity);
  if (newFailures.length > 0 || endsWorse || isUnavailable(after) !== isUnavailable(before))
    return { state: 'failed', newFailures };
  return { state: isUnavailable(after) ? 'unavailable' : 'failed-before', newFailures };
}

export function waiting({ args, command, ...check }: PlannedCheck): CheckResult {
  const shown = [command, ...args.map((text) => (/^[\w./=,-]+$/.test(text) ? text : JSON.stringify(text)))];
  return {
    ...check,
    command: shown.join(' '),
    state: 'waiting',
    exitCode: null,
    durationMs: 0,
    log: '',
    newFailures: [],
  };
}

/**
 * Runs the checks in order, and stops at the first that the edit breaks. A failing check is run again on an
 * unedited copy, which is created only then. With no `unedited` there is no edit to judge, and every check runs.
 */
export async function runChecks(
  planned: readonly PlannedCheck[],
  workspaces: { edited(): Promise<CheckWorkspace>; unedited?: () => Promise<CheckWorkspace> },
  onProgress?: (progress: VerificationProgress) => void,
): Promise<CheckResult[]> {
  const steps = planned.map((check) => ({
    check,
    result: waiting(check),
    output: null as CheckOutput | null,
  }));
  const results = () => steps.map(({ result, output }) => ({ ...result, log: output?.log ?? '' }));
  let timer: NodeJS.Timeout | undefined;
  const tell = () => {
    clearTimeout(timer);
    timer = undefined;
    onProgress?.({ checks: results() });
  };
  const tellSoon = () => {
    timer ??= setTimeout(tell, progressEveryMs);
  };

  let unedited: CheckWorkspace | undefined;
  const ranUnedited = new Set<PlannedCheck>();
  async function runUnedited(check: PlannedCheck, workspace: CheckWorkspace): Promise<CheckRun> {
    // A hook may need the output of the build or of an earlier hook.
    for (const earlier of planned.slice(0, planned.indexOf(check))) {
      if (['build', 'hook'].includes(earlier.kind) && !ranUnedited.has(earlier))
        await runUnedited(earlier, workspace);
    }
    ranUnedited.add(check);
    const output = new CheckOutput(workspace.copy);
    return { ...(await runCheck(check, workspace, output, () => {})), output };
  }

  try {
    tell();
    const edited = await workspaces.edited();
    for (const step of steps) {
      const update = (change: Partial<CheckResult>) => {
        step.result = { ...step.result, ...change };
        tell();
      };
      if (workspaces.unedited && steps.some(({ result }) => blocksEdit(result))) {
        update({ state: 'skipped' });
        continue;
      }
      const output = new CheckOutput(edited.copy);
      const started = Date.now();
      step.output = output;
      update({ state: 'running' });
      const { exitCode, timedOut } = await runCheck(step.check, edited, output, tellSoon);
      const run = { exitCode, timedOut, output };
      const failure = workspaces.unedited ? 'comparing' : isUnavailable(run) ? 'unavailable' : 'failed';
      const state = timedOut ? 'timed-out' : exitCode === 0 ? 'passed' : failure;
      update({ state, exitCode, durationMs: Date.now() - started });
      if (state !== 'comparing' || !workspaces.unedited) continue;
      unedited ??= await workspaces.unedited();
      update(compare(run, await runUnedited(step.check, unedited)));
    }
    return results();
  } finally {
    clearTimeout(timer);
  }
}
