import { diffTrees } from '../../git/commands/diff-tree';
import { resolvedEntry } from '../../git/commands/index-state';
import { resolveCommit } from '../../git/commands/rev-parse';
import { Disk } from '../../journal/disk';
import { requireNothingInProgress } from '../../journal/preconditions';
import type { RepositoryContext } from '../../journal/repository-state';
import { msg } from '../../schemas/message';
import { singleCommand } from '../commands';
import { nameRevision } from '../names';
import { headLabel, moveHeadTo, type OperationOf, type Rehearsal } from '../rehearsal';
import { writtenPaths } from '../simulation';
import type { OperationDeclaration } from './declaration';
import { ignoringSkippedFiles, withEditsVisible } from './hidden-edits';

/** Lists every working file that a hard reset to this commit writes. */
export async function hardResetWrites(
  { repository, state, signal }: RepositoryContext,
  target: string | null,
) {
  const staged = [...state.staged].map(([path, { committed, stages }]) => ({
    path,
    from: resolvedEntry(stages),
    to: committed,
  }));
  const changes = await diffTrees(repository, state.head.commit, target, { signal });
  const disk = new Disk(repository.root);
  const unstaged = state.unstaged.filter((path) => !disk.isRepository(path));
  return [...new Set([...writtenPaths(repository, [...changes, ...staged]), ...unstaged])];
}

async function rehearseReset(
  context: RepositoryContext,
  { target, mode }: OperationOf<'reset'>,
): Promise<Rehearsal> {
  const { repository, state, signal } = context;
  if (mode === 'soft' && state.operation !== 'rebase') requireNothingInProgress(state);
  const commit = await resolveCommit(repository, target, signal);
  const [branch, label] = [headLabel(state), await nameRevision(context, target, commit)];
  const visible = mode === 'hard' ? await ignoringSkippedFiles(context, commit) : context;
  const summaries = {
    soft: msg`Reset ${branch} to ${label}, keeping the changes staged`,
    mixed: msg`Reset ${branch} to ${label}, keeping the changes unstaged`,
    hard: msg`Reset ${branch} to ${label}, discarding the changes`,
  };
  const { commands, run } = singleCommand(['reset', `--${mode}`, commit, '--']);
  return {
    summary: summaries[mode],
    commands,
    run: (lock, options) =>
      mode === 'hard'
        ? withEditsVisible(lock, visible.state, commit, () => run(lock, options))
        : run(lock, options),
    ...moveHeadTo(state, commit),
    dependsOn: commit,
    writes: mode === 'hard' ? await hardResetWrites(visible, commit) : [],
    resetsFiles: mode === 'hard',
    unstages: mode === 'soft' ? [] : [...state.staged.keys()],
    warnings: state.merge ? [msg`This ends the merge that is in progress.`] : [],
  };
}

export const resetOperation: OperationDeclaration<'reset'> = {
  rehearse: rehearseReset,
  traits: ({ mode }) => ({
    runsDuringPause: true,
    previewsWorkingFiles: false,
    movesSubmodules: mode === 'hard',
    alwaysNeedsCard: true,
  }),
};
