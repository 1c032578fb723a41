import type { CheckResult, VerificationProgress } from '../../schemas/verification';
import { CheckOutput } from './check-output';
import type { PlannedCheck } from './related-tests';
import { type Bench, type CheckEnd, runCheck } from './run-check';

const progressEveryMs = 200;
const maxNewFailures = 40;
/** What sh and cmd.exe exit with when they cannot find or start a program. */
const missingProgram = [126, 127, 9009];
const missingModule =
  /^\S*python[\d.]*(?:\.exe)?: No module named|is not recognized as an internal or external/m;

interface Run extends CheckEnd {
  output: CheckOutput;
}

export function stopsEdit({ state }: CheckResult): boolean {
  return state === 'failed' || state === 'timed-out';
}

function isUnavailable({ exitCode, output }: Run): boolean {
  return missingProgram.includes(exitCode ?? 0) || missingModule.test(output.log);
}

function compare(after: Run, before: Run): Pick<CheckResult, 'state' | 'newFailures'> {
  if (before.exitCode === 0 || before.timedOut) return { state: 'failed', newFailures: [] };
  const newFailures = after.output.failuresBeyond(before.output).slice(0, maxNewFailures);
  // A crash may print nothing. Runners that tell one from a failed test do so with a higher status.
  const endsWorse = (after.exitCode ?? Infinity) > (before.exitCode ?? Infinity);
  if (newFailures.length > 0 || endsWorse || isUnavailable(after) !== isUnavailable(before))
    return { state: 'failed', newFailures };
  return { state: isUnavailable(after) ? 'unavailable' : 'failed-before', newFailures };
}

function waiting({ args, command, ...check }: PlannedCheck): CheckResult {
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

/** Runs the checks in turn, up to the first that the edit breaks. The unedited copy is made only if one fails. */
export async function runChecks(
  planned: readonly PlannedCheck[],
  benches: Record<'edited' | 'unedited', () => Promise<Bench>>,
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

  let unedited: Bench | undefined;
  const ranUnedited = new Set<PlannedCheck>();
  async function runUnedited(check: PlannedCheck): Promise<Run> {
    unedited ??= await benches.unedited();
    // A hook may need what the build or an earlier hook has made.
    for (const earlier of planned.slice(0, planned.indexOf(check))) {
      if (['build', 'hook'].includes(earlier.kind) && !ranUnedited.has(earlier)) await runUnedited(earlier);
    }
    ranUnedited.add(check);
    const output = new CheckOutput(unedited.copy);
    return { ...(await runCheck(check, unedited, output, () => {})), output };
  }

  try {
    tell();
    const edited = await benches.edited();
    for (const step of steps) {
      const update = (change: Partial<CheckResult>) => {
        step.result = { ...step.result, ...change };
        tell();
      };
      if (steps.some(({ result }) => stopsEdit(result))) {
        update({ state: 'skipped' });
        continue;
      }
      const output = new CheckOutput(edited.copy);
      const started = Date.now();
      step.output = output;
      update({ state: 'running' });
      const { exitCode, timedOut } = await runCheck(step.check, edited, output, tellSoon);
      const state = timedOut ? 'timed-out' : exitCode === 0 ? 'passed' : 'comparing';
      update({ state, exitCode, durationMs: Date.now() - started });
      if (state === 'comparing')
        update(compare({ exitCode, timedOut, output }, await runUnedited(step.check)));
    }
    return results();
  } finally {
    clearTimeout(timer);
  }
}
