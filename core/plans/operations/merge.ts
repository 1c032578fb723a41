import { readObjects } from '../../git/commands/cat-file';
import { findMergeBase } from '../../git/commands/merge-base';
import { resolveCommit } from '../../git/commands/rev-parse';
import { keepsOnlyOurs } from '../../git/merging/method';
import { readText } from '../../git/run';
import { requireCommit, requireNothingInProgress } from '../../journal/preconditions';
import type { RepositoryContext } from '../../journal/repository-state';
import { type Message, msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { singleCommand } from '../commands';
import { listInSentence, nameRevision } from '../names';
import { headLabel, moveHeadTo, type OperationOf, type Rehearsal } from '../rehearsal';
import { Simulation } from '../simulation';
import { safeCommentCharacter } from './comments';
import type { OperationDeclaration } from './declaration';
import { type FastForward, type MergeSettings, readMergeSettings } from './merge-settings';
import { rehearseSquashMerge } from './squash-merge';

/** Whether the source is an annotated tag that is not under `refs/tags`. Git never fast-forwards to one. */
async function isTagOutsideRefs(
  { repository, state, signal }: RepositoryContext,
  source: string,
  commit: string,
) {
  const id = await readText(repository, ['rev-parse', '--verify', '--end-of-options', source], { signal });
  if (id === commit) return false;
  const tag = (await readObjects(repository, [id], signal)).get(id)?.toString() ?? '';
  return state.refs.get(`refs/tags/${/^tag (.*)$/m.exec(tag)?.[1]}`) !== id;
}

/** Warns if the configuration makes the merge discard one side's changes. */
async function describeLostSide(
  context: RepositoryContext,
  { method, strategyKey, optionsKey }: MergeSettings,
  { head, commit, label }: Record<'head' | 'commit' | 'label', string>,
  conflicts: readonly string[],
): Promise<Message[]> {
  if (keepsOnlyOurs(method))
    return [msg`${strategyKey} chooses the strategy ours, so none of the changes of ${label} are taken.`];
  const isSide = (option: string) => option === 'ours' || option === 'theirs';
  const side = method.options.findLast(isSide);
  if (!side) return [];
  const withoutSide = { ...method, options: method.options.filter((option) => !isSide(option)) };
  const simulation = await Simulation.start(context, head, { method: withoutSide });
  await simulation.merge(commit, [commit]);
  const settled = simulation.conflictedPaths.filter((path) => !conflicts.includes(path));
  if (settled.length === 0) return [];
  const winner = side === 'ours' ? headLabel(context.state) : label;
  return [
    msg`${optionsKey} has -X${side}, so ${winner} wins where both sides changed the same lines of: ${listInSentence(settled)}.`,
  ];
}

/** Rehearses `git merge`. `chosen` overrides what the configuration says about fast-forwarding. */
export async function rehearseMerge(
  context: RepositoryContext,
  { source, message, mode }: Omit<OperationOf<'merge'>, 'kind'>,
  chosen: FastForward | undefined = mode === 'ff-only' || mode === 'no-ff' ? `--${mode}` : undefined,
): Promise<Rehearsal> {
  const { repository, state, signal } = context;
  const head = requireCommit(state);
  requireNothingInProgress(state);
  const settings = await readMergeSettings(state);
  const { method, commits } = settings;
  const commit = await resolveCommit(repository, source, signal);
  const [branch, label] = [headLabel(state), await nameRevision(context, source, commit)];
  const base = await findMergeBase(repository, head, commit, signal);
  if (!base && !settings.allowsUnrelated) {
    throw new Refusal(
      'invalid_state',
      msg`${branch} and ${label} have no history in common.`,
      msg`Check the name, or fetch the rest of a shallow clone.`,
    );
  }
  if (mode === 'squash') {
    const simulation = await Simulation.start(context, head, { visits: [commit], method });
    const squash = await rehearseSquashMerge(context, simulation, { source, label, commit, base, message });
    const lost = await describeLostSide(
      context,
      settings,
      { head, commit, label },
      simulation.conflictedPaths,
    );
    return { ...squash, warnings: [...lost, ...(squash.warnings ?? [])] };
  }
  const asked = chosen ?? settings.fastForward;
  const neverForwards = method.strategies.some((name) => name === 'ours' || name === 'subtree');
  const fastForward = neverForwards ? '--no-ff' : asked;
  const isUpToDate = base === commit;
  if ((fastForward === '--ff-only' || chosen === '--ff-only') && base !== head && !isUpToDate) {
    throw new Refusal(
      'invalid_state',
      msg`${branch} cannot be fast-forwarded: it has commits that ${label} lacks.`,
      msg`Rebase it, or allow a merge commit.`,
    );
  }
  const forwards =
    base === head &&
    (fastForward === '--ff-only' ||
      (fastForward === '--ff' && !(await isTagOutsideRefs(context, source, commit))));
  const merges = !forwards && !isUpToDate;

  const simulation = await Simulation.start(context, head, { replays: forwards ? [commit] : [], method });
  if (forwards) simulation.moveTo(simulation.commit(commit));
  else if (merges) {
    simulation.record(
      await simulation.merge(commit, [commit]),
      [head, commit],
      { message: message || `Merge ${label} into ${branch}` },
      // A merge that could have been a fast-forward has the files of one side.
      base === head ? undefined : { other: commit },
    );
  }
  const warnings = merges
    ? await describeLostSide(context, settings, { head, commit, label }, simulation.conflictedPaths)
    : [];
  if (isUpToDate) warnings.push(msg`${branch} already has all of ${label}, so nothing changes.`);
  if (merges && !commits)
    warnings.push(
      msg`${settings.optionsKey} has --no-commit, so the plan pauses before the merge is committed.`,
    );
  return {
    summary: forwards ? msg`Fast-forward ${branch} to ${label}` : msg`Merge ${label} into ${branch}`,
    // The source is given by name, because Git puts that in the message and the conflict markers.
    ...singleCommand([
      'merge',
      asked,
      '--no-edit',
      '--no-autostash',
      ...(message && (merges || asked !== '--ff-only') ? ['--no-log', '--message', message] : []),
      source,
    ]),
    ...moveHeadTo(state, simulation.tip.id),
    ...(await simulation.finish()),
    dependsOn: [commit, method.strategies, method.options, commits],
    setsAside: merges ? 'all' : 'overlapping',
    pause: { in: 'merge', commentCharacter: await safeCommentCharacter(state, message ? [message] : []) },
    warnings,
    unforeseen:
      settings.verifiesSignatures && !isUpToDate
        ? [msg`Git checks the signature of ${label} first, and merges nothing unless it is good.`]
        : [],
  };
}

export const mergeOperation: OperationDeclaration<'merge'> = {
  rehearse: rehearseMerge,
  traits: () => ({ previewsWorkingFiles: false }),
};
