/* Plans may not import the code graph, so a card only lists its merges. Each host has them checked here. */
import type { Repository } from '../git/repository';
import { mostBreaks, type NotChecked } from '../schemas/graph';
import { type Message, msg } from '../schemas/message';
import { describeNotChecked } from '../schemas/not-checked';
import type { BreakCheck, MergeStep, Plan } from '../schemas/plan';
import { Refusal } from '../schemas/refusal';
import { readSettings } from '../settings/settings';
import type { StepCheck } from './check-step';

/** How long a tool or a command waits for the check. The window does not wait, and so sets no limit. */
export const breakCheckSeconds = 30;

interface CheckOptions {
  /** Whether the result goes to a tool, and so must obey the sharing policy. */
  shared: boolean;
  seconds?: number;
  signal?: AbortSignal | undefined;
}

type Outcome = StepCheck & { isBroken: boolean };

/** Says why a check ended early. `secondsUsedUp` is its time limit, if that was the cause. */
export function describeFailedCheck(error: unknown, secondsUsedUp: number | undefined): Message {
  return secondsUsedUp === undefined
    ? msg`The check failed: ${Refusal.from(error).toJSON().message}`
    : msg`The check did not finish in ${secondsUsedUp} seconds. The window has no time limit, and a second try starts with what is indexed.`;
}

/** Checks steps in order until all are done, the time is up or the graph fails. `stop` says why it ended early. */
async function checkInOrder(
  repository: Repository,
  steps: readonly MergeStep[],
  { shared, seconds, signal }: CheckOptions,
): Promise<{ checks: Outcome[]; stop: Message[] }> {
  // It loads every language, which a plan that merges nothing should not wait for.
  const { checkStep } = await import('./check-step');
  const timeout = seconds === undefined ? undefined : AbortSignal.timeout(seconds * 1000);
  const options = { shared, signal: AbortSignal.any([signal ?? [], timeout ?? []].flat()) };
  const checks: Outcome[] = [];
  /** For each result that is broken, the last commit below it that is not. */
  const soundBelow = new Map<string, string>();
  try {
    for (const step of steps) {
      const check = await checkStep(repository, step, options);
      const sound = soundBelow.get(step.onto);
      // A fault is reported where it begins, so whether a later commit still has it takes a second look.
      const isBroken =
        check.breaks.length > 0 ||
        (sound !== undefined &&
          (await checkStep(repository, { ...step, onto: sound }, options)).breaks.length > 0);
      if (isBroken) soundBelow.set(step.result, sound ?? step.onto);
      checks.push({ ...check, isBroken });
    }
    return { checks, stop: [] };
  } catch (error) {
    signal?.throwIfAborted();
    const cause = describeFailedCheck(error, timeout?.aborted ? seconds : undefined);
    const extent = checks.length > 0 ? [msg`It covered ${checks.length} of ${steps.length} commits.`] : [];
    return { checks, stop: [cause, ...extent] };
  }
}

function joinByReason(lists: readonly NotChecked[]): NotChecked[] {
  return Array.from(
    Map.groupBy(lists, ({ reason }) => reason),
    ([reason, own]) => {
      const paths = [...new Set(own.flatMap((one) => one.paths))];
      return { reason, paths, pathCount: Math.max(paths.length, ...own.map(({ pathCount }) => pathCount)) };
    },
  );
}

/**
 * Finds the code that a plan's merges break. What was found is always given, but an empty list only if the check
 * reached the plan's result. `isComplete` says that it looked at all that the graph can read.
 */
export async function inspectMerges(
  repository: Repository,
  steps: readonly MergeStep[],
  options: CheckOptions,
): Promise<BreakCheck & { isComplete: boolean }> {
  if (options.shared && !readSettings(repository)['sharing.content']) {
    return {
      breaks: null,
      verdicts: [],
      isComplete: false,
      breaksNotChecked: [msg`Sharing content is off, so only the user sees this check, on the plan's card.`],
    };
  }
  const { checks, stop } = await checkInOrder(repository, steps, options);
  if (steps.some(({ conflicts }) => conflicts))
    stop.push(
      msg`The rehearsal stops at a conflict. The conflicting files and any later commits are unchecked.`,
    );
  const breaks = checks.flatMap((check) => check.breaks);
  const isKnown = stop.length === 0 && !checks.some(({ isUnread }) => isUnread);
  return {
    breaks: breaks.length > 0 || isKnown ? breaks.slice(0, mostBreaks) : null,
    isComplete: stop.length === 0,
    verdicts: steps.flatMap(({ commit, conflicts }, index) => {
      const check = checks[index];
      const isKnown = check && !check.isUnread && !conflicts;
      return commit ? { commit, works: check?.isBroken ? 'no' : isKnown ? 'yes' : 'unknown' } : [];
    }),
    breaksNotChecked: [
      ...stop,
      ...(breaks.length >= mostBreaks ? [msg`Only the first ${mostBreaks} breaks are listed.`] : []),
      ...joinByReason(checks.flatMap(({ notChecked }) => notChecked)).map((one) => describeNotChecked(one)),
    ],
  };
}

export async function checkBreaks(...request: Parameters<typeof inspectMerges>): Promise<BreakCheck> {
  const { isComplete: _, ...check } = await inspectMerges(...request);
  return check;
}

/** Returns a pending plan with its `preview.breaks`, after at most `breakCheckSeconds`. Its version stays as it is. */
export async function withBreaks(
  repository: Repository,
  plan: Plan,
  options: Omit<CheckOptions, 'seconds'>,
): Promise<Plan> {
  if (plan.state !== 'pending' || plan.mergeSteps.length === 0) return plan;
  const check = await checkBreaks(repository, plan.mergeSteps, { ...options, seconds: breakCheckSeconds });
  return { ...plan, preview: { ...plan.preview, ...check } };
}
