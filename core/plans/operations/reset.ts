import { diffTrees } from '../../git/commands/diff-tree';
import { resolvedEntry } from '../../git/commands/index-state';
import { resolveCommit } from '../../git/commands/rev-parse';
import { Disk } from '../../journal/disk';
import { requireSettled } from '../../journal/preconditions';
import { msg } from '../../schemas/message';
import { singleCommand } from '../commands';
import { nameRevision } from '../names';
import { headLabel, movingHead, type OperationOf, type Rehearsal, type Stage } from '../rehearsal';
import { writtenPaths } from '../simulation/simulation';
import { ignoringSkippedFiles, withEditsVisible } from './hidden-edits';

/** Every working file that putting index and files back to a commit writes. */
export async function hardResetWrites({ repository, now, signal }: Stage, target: string | null) {
  const staged = [...now.staged].map(([path, { committed, stages }]) => ({
    path,
    from: resolvedEntry(stages),
    to: committed,
  }));
  const changes = await diffTrees(repository, now.head.commit, target, { signal });
  const disk = new Disk(repository.root);
  const unstaged = now.unstaged.filter((path) => !disk.isRepository(path));
  return [...new Set([...writtenPaths(repository, [...changes, ...staged]), ...unstaged])];
}

export async function rehearseReset(
  stage: Stage,
  { target, mode }: OperationOf<'reset'>,
): Promise<Rehearsal> {
  const { repository, now, signal } = stage;
  if (mode === 'soft' && now.operation !== 'rebase') requireSettled(now);
  const commit = await resolveCommit(repository, target, signal);
  const [branch, label] = [headLabel(now), await nameRevision(stage, target, commit)];
  const visible = mode === 'hard' ? await ignoringSkippedFiles(stage, commit) : stage;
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
        ? withEditsVisible(lock, visible.now, commit, () => run(lock, options))
        : run(lock, options),
    ...movingHead(now, commit),
    dependsOn: commit,
    writes: mode === 'hard' ? await hardResetWrites(visible, commit) : [],
    resetsFiles: mode === 'hard',
    unstages: mode === 'soft' ? [] : [...now.staged.keys()],
    warnings: now.merge ? [msg`This ends the merge that is in progress.`] : [],
  };
}
