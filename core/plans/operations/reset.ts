import { diffTrees, treeEntries } from '../../git/diff-tree';
import { type IndexFlag, resolvedEntry } from '../../git/index-state';
import type { WriteLock } from '../../git/lock';
import { resolveCommit } from '../../git/rev-parse';
import type { Checkpoint } from '../../journal/checkpoint';
import { Disk } from '../../journal/disk';
import { requireSettled } from '../../journal/preconditions';
import { restore } from '../../journal/restore';
import { emptyState } from '../../journal/state';
import { msg } from '../../schemas/message';
import { singleCommand } from '../commands';
import {
  headLabel,
  movingHead,
  type OperationOf,
  type Rehearsal,
  revisionLabel,
  type Stage,
} from '../rehearsal';
import { writtenPaths } from '../simulation/simulation';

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

/** Git neither stashes nor overwrites an edit that a flag hides, so the flag comes off meanwhile. */
export async function withEditsVisible(
  lock: WriteLock,
  now: Checkpoint,
  target: string,
  work: () => Promise<unknown>,
) {
  const hidden = now.unstaged.filter((path) => (now.flags.get(path) ?? 'intent-to-add') !== 'intent-to-add');
  const setFlags = (paths: string[], flagOf: (path: string) => IndexFlag | null) =>
    restore(lock, { ...emptyState(), flags: new Map(paths.map((path) => [path, flagOf(path)])) }, now);
  await setFlags(hidden, () => null);
  await work();
  const staying = await treeEntries(lock.repository, target, hidden);
  await setFlags([...staying.keys()], (path) => now.flags.get(path) ?? null);
}

export async function rehearseReset(
  stage: Stage,
  { target, mode }: OperationOf<'reset'>,
): Promise<Rehearsal> {
  const { repository, now, signal } = stage;
  if (mode === 'soft' && now.operation !== 'rebase') requireSettled(now);
  const commit = await resolveCommit(repository, target, signal);
  const [branch, label] = [headLabel(now), revisionLabel(target)];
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
      mode === 'hard' ? withEditsVisible(lock, now, commit, () => run(lock, options)) : run(lock, options),
    ...movingHead(now, commit),
    dependsOn: commit,
    writes: mode === 'hard' ? await hardResetWrites(stage, commit) : [],
    unstages: mode === 'soft' ? [] : [...now.staged.keys()],
    warnings: now.merge ? [msg`This ends the merge that is in progress.`] : [],
  };
}
