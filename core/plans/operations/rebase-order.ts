import type { CommitParts } from '../../git/commands/rev-list';
import { resolveCommit } from '../../git/commands/rev-parse';
import type { RepositoryContext } from '../../journal/repository-state';
import { type Commit, shortId } from '../../schemas/git';
import { type Message, msg } from '../../schemas/message';
import type { RebaseStep } from '../../schemas/operation';
import { Refusal } from '../../schemas/refusal';
import { isMerge, type RebaseRange, type Segment } from './rebase-range';

type PartsOf = (id: string) => CommitParts;

/** A step, followed by the squashes and fixups that are folded into it. */
type Chain = [RebaseStep, ...RebaseStep[]];

const marker = /^(fixup|squash|amend)! +/;
const markers = /^(?:(?:fixup|squash|amend)! +)+/;

export function isFolded({ action }: RebaseStep): boolean {
  return action === 'squash' || action === 'fixup';
}

/** Removes the `squash!` or `amend!` subject from a message, which only served to find its target. */
export function withoutMarker(message: string): string {
  return marker.test(message) ? message.replace(/^(?:.+\n?)+\n*/, '') : message;
}

function findTarget(earlier: readonly Commit[], { subject: own }: Commit): Commit | undefined {
  const name = own.replace(markers, '');
  return (
    earlier.find(({ subject }) => subject === name) ??
    earlier.find(({ id }) => name.length >= 4 && id.startsWith(name)) ??
    earlier.find(({ subject }) => subject.startsWith(name))
  );
}

/**
 * Returns Git's default steps, which pick all that the new base lacks. With `autosquash`, a `fixup!` follows its
 * target.
 */
function defaultChains(range: RebaseRange, segment: Segment, partsOf: PartsOf): Chain[] {
  const chains = new Map<string, Chain>();
  const earlier: Commit[] = [];
  for (const commit of segment) {
    const { id, parents, subject } = commit;
    // All empty commits have the same patch, and Git keeps them.
    const isEmpty = parents[0] !== undefined && partsOf(parents[0]).tree === partsOf(id).tree;
    if (isEmpty) range.upstream.delete(id);
    const isUpstream = range.upstream.has(id);
    const kind = range.autosquash && !isUpstream && !isMerge(commit) ? marker.exec(subject)?.[1] : undefined;
    const chain = kind && chains.get(findTarget(earlier, commit)?.id ?? '');
    if (chain) {
      // After a squash, Git adds the message of an `amend!` and replaces nothing.
      const replaces = kind === 'amend' && !chain.some((step) => step.action === 'squash' && !step.message);
      const message = replaces ? withoutMarker(partsOf(id).message) : '';
      chain.push({ commit: id, action: kind === 'fixup' ? 'fixup' : 'squash', ...(message && { message }) });
    }
    chains.set(id, chain || [{ commit: id, action: isUpstream ? 'drop' : 'pick' }]);
    if (!isUpstream) earlier.push(commit);
  }
  return [...new Set(chains.values())];
}

/** Puts the given steps in the positions of their commits. An automatic fixup moves with its target. */
function fitSteps(chains: readonly Chain[], given: readonly RebaseStep[]): RebaseStep[] {
  const listed = new Set(given.map(({ commit }) => commit));
  const automatic = new Map(
    chains.map(([leader, ...folded]) => [leader.commit, folded.filter(({ commit }) => !listed.has(commit))]),
  );
  const queue = [...given];
  return chains
    .flatMap(([leader, ...folded]) => [leader, ...folded.filter(({ commit }) => listed.has(commit))])
    .map((step) => (listed.has(step.commit) && queue.shift()) || step)
    .flatMap((step) => {
      const [first, ...rest] = automatic.get(step.commit) ?? [];
      if (!first) return step;
      return [step, step.action === 'drop' ? { commit: first.commit, action: 'pick' } : first, ...rest];
    });
}

/**
 * Says which branches to move after each step. As with Git, a branch on a commit that is folded into an earlier one
 * keeps the commits in between, and a branch on a commit that the new base already has does not move.
 */
export function followingBranches(range: RebaseRange, segment: Segment, steps: readonly RebaseStep[]) {
  const foldedInto = new Map<string, string>();
  let leader = '';
  for (const step of steps) {
    if (isFolded(step)) foldedInto.set(step.commit, leader);
    else if (step.action !== 'drop') leader = step.commit;
  }
  const skipped = new Set(
    steps.flatMap(({ commit, action }) => (action === 'drop' && range.upstream.has(commit) ? commit : [])),
  );
  const following = new Map<string, string[]>();
  const passed = new Set<string>();
  let anchor = '';
  for (const { id } of segment.filter((commit) => !skipped.has(commit.id))) {
    if (!passed.has(foldedInto.get(id) ?? '')) anchor = id;
    passed.add(id);
    following.set(anchor, [...(following.get(anchor) ?? []), ...(range.branches.get(id) ?? [])]);
  }
  return following;
}

function badStep(cause: Message, hint: Message): Refusal {
  return new Refusal('invalid_argument', cause, hint);
}

/**
 * Checks the given steps and fits them into the default ones. A commit that they leave out is kept in its position.
 */
export async function arrangeSteps(
  { repository, signal }: RepositoryContext,
  range: RebaseRange,
  given: readonly RebaseStep[],
  partsOf: PartsOf,
): Promise<RebaseStep[][]> {
  const segmentOf = new Map(
    range.segments.flatMap((segment, index) => segment.map(({ id }) => [id, index] as const)),
  );
  const merges = new Set(range.commits.filter(isMerge).map(({ id }) => id));
  const queues = range.segments.map((): RebaseStep[] => []);
  const listed = new Set<string>();
  const parentsOf = new Map(range.commits.map(({ id, parents }) => [id, parents]));
  /** The commits that the segments listed so far are built on. */
  const below = new Set<string>();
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
    if (below.has(commit))
      throw badStep(
        msg`${name} cannot be moved across a merge or a fork.`,
        msg`Keep it among its neighbours.`,
      );
    if (step.action === 'reword' && !step.message?.trim()) {
      throw badStep(msg`The step that rewords ${name} has no message.`, msg`Give the new message.`);
    }
    const bases = [...(range.segments[segment]?.[0]?.parents ?? [])];
    for (let base = bases.pop(); base && range.merges !== 'flatten'; base = bases.pop()) {
      if (!below.has(base)) bases.push(...(parentsOf.get(base) ?? []));
      below.add(base);
    }
    listed.add(commit);
    queues[segment]?.push({ ...step, commit });
  }

  return range.segments.map((segment, index) => {
    const arranged = fitSteps(defaultChains(range, segment, partsOf), queues[index] ?? []);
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
