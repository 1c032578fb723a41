import { resolveCommit } from '../../git/rev-parse';
import { type Commit, shortId } from '../../schemas/git';
import { type Message, msg } from '../../schemas/message';
import type { RebaseStep } from '../../schemas/operation';
import { Refusal } from '../../schemas/refusal';
import type { Stage } from '../rehearsal';
import { isMerge, type RebaseRange, type Segment } from './rebase-range';

type MessageOf = (id: string) => string;

const marker = /^(fixup|squash|amend)! +/;
const markers = /^(?:(?:fixup|squash|amend)! +)+/;

export function isFolded({ action }: RebaseStep): boolean {
  return action === 'squash' || action === 'fixup';
}

/** A message without the `squash!` or `amend!` line that only served to find its target. */
export function withoutMarker(message: string): string {
  return marker.test(message) ? message.replace(/^.*\n*/, '') : message;
}

/** Puts each `fixup!`, `squash!` and `amend!` commit behind the one that it names. */
function autosquashed(segment: Segment, steps: RebaseStep[], messageOf: MessageOf): RebaseStep[] {
  const groups = new Map<string, RebaseStep[]>();
  const leaders: Commit[] = [];
  for (const [index, commit] of segment.entries()) {
    const step = steps[index] ?? { commit: commit.id, action: 'pick' };
    const kind = step.action === 'pick' ? marker.exec(commit.subject)?.[1] : undefined;
    const name = commit.subject.replace(markers, '');
    const target =
      kind &&
      (leaders.find(({ subject }) => subject === name) ??
        leaders.find(({ id }) => name.length >= 4 && id.startsWith(name)) ??
        leaders.find(({ subject }) => subject.startsWith(name)));
    if (!target) {
      groups.set(commit.id, [step]);
      if (step.action === 'pick') leaders.push(commit);
      continue;
    }
    const message = kind === 'amend' ? withoutMarker(messageOf(commit.id)) : '';
    groups.get(target.id)?.push({
      commit: commit.id,
      action: kind === 'fixup' ? 'fixup' : 'squash',
      ...(message ? { message } : {}),
    });
  }
  return [...groups.values()].flat();
}

/** For each segment: pick everything, and drop what the target has already. */
export function defaultSteps(range: RebaseRange, autosquash: boolean, messageOf: MessageOf): RebaseStep[][] {
  return range.segments.map((segment) => {
    const steps = segment.map(
      ({ id }): RebaseStep => ({ commit: id, action: range.upstream.has(id) ? 'drop' : 'pick' }),
    );
    return autosquash ? autosquashed(segment, steps, messageOf) : steps;
  });
}

function badStep(cause: Message, hint: Message): Refusal {
  return new Refusal('invalid_argument', cause, hint);
}

/** Fits the given steps into the default ones. A commit that they leave out stays where it is: it is never dropped. */
export async function arrangeSteps(
  { repository, signal }: Stage,
  range: RebaseRange,
  defaults: readonly RebaseStep[][],
  given: readonly RebaseStep[],
): Promise<RebaseStep[][]> {
  const segmentOf = new Map(
    range.segments.flatMap((segment, index) => segment.map(({ id }) => [id, index] as const)),
  );
  const merges = new Set(range.commits.filter(isMerge).map(({ id }) => id));
  const queues = range.segments.map((): RebaseStep[] => []);
  const listed = new Set<string>();
  let reached = 0;
  for (const step of given) {
    const commit = segmentOf.has(step.commit)
      ? step.commit
      : await resolveCommit(repository, step.commit, signal);
    const [segment, name] = [segmentOf.get(commit), shortId(commit)];
    if (segment === undefined) {
      throw badStep(
        msg`${name} is not among the commits that this rebase replays.`,
        msg`Rebase onto an earlier commit, or leave that step out.`,
      );
    }
    if (listed.has(commit)) throw badStep(msg`${name} is in the steps twice.`, msg`List each commit once.`);
    if (merges.has(commit) && step.action !== 'pick') {
      throw badStep(
        msg`${name} is a merge, so it can only be picked.`,
        msg`Change the commits that it merges instead.`,
      );
    }
    if (segment < reached)
      throw badStep(
        msg`${name} cannot be moved across a merge or a fork.`,
        msg`Keep it among its neighbours.`,
      );
    if (step.action === 'reword' && !step.message?.trim()) {
      throw badStep(msg`The step that rewords ${name} has no message.`, msg`Give the new message.`);
    }
    reached = segment;
    listed.add(commit);
    queues[segment]?.push({ ...step, commit });
  }

  return defaults.map((steps, index) => {
    const arranged = steps.map((step) => (listed.has(step.commit) && queues[index]?.shift()) || step);
    const first = arranged.find(({ action, commit }) => action !== 'drop' || range.upstream.has(commit));
    if (first && isFolded(first)) {
      throw badStep(
        msg`${shortId(first.commit)} has no commit before it to be folded into.`,
        msg`Pick it, or move it below another commit.`,
      );
    }
    return arranged;
  });
}
