import { buildTrees, type TreeEdit } from '../../git/commands/build-trees';
import { diffTrees, type TreeChange } from '../../git/commands/diff-tree';
import { resolvedEntry } from '../../git/commands/index-state';
import { listCommits } from '../../git/commands/log';
import { rangeInput } from '../../git/commands/rev-list';
import { resolveCommit } from '../../git/commands/rev-parse';
import { readShallowCommits } from '../../git/commands/shallow';
import type { Hunk } from '../../git/formats/patch';
import { ScratchCommits } from '../../git/merging/scratch-commits';
import { readText } from '../../git/run';
import { requireCommit, requireNothingInProgress } from '../../journal/preconditions';
import { type RepositoryContext, remoteTrackingTips } from '../../journal/repository-state';
import { blockOf, findCommitsTouching, type LineHistory, readLineHistory } from '../../rewrite/line-changes';
import { listTrunks } from '../../rewrite/trunks';
import type { Commit } from '../../schemas/git';
import type { ChangeBlock } from '../../schemas/reading-plan';
import { wholeFile } from '../../schemas/rewrite';
import type { OperationOf } from '../rehearsal';
import { treeEditFor } from './commit';
import { HunkPicker } from './hunks';
import { isMerge } from './rebase-range';
import { findUncommitted } from './uncommitted';

export type AbsorbRequest = Pick<OperationOf<'absorb'>, 'paths' | 'base'>;

/** A run of changed lines, or with no `hunk` a change that can only be placed whole. */
export interface AbsorbableHunk extends ChangeBlock {
  file: TreeChange;
  hunk: Hunk | null;
  /** The newest commit that changed these lines or their neighbours. */
  commit: string | null;
}

export interface Absorbable {
  isStaged: boolean;
  /** A scratch commit on HEAD that has all of the changes. */
  changed: string;
  /** Newest first. */
  commits: Commit[];
  history: LineHistory;
  hunks: AbsorbableHunk[];
}

const mostCommitsWithoutBase = 100;

/** Lists the tips of the work that is not the current branch's own. On a trunk, that is all that has been pushed. */
async function listOthersTips(
  { repository, state, signal }: RepositoryContext,
  head: string,
): Promise<string[]> {
  const trunks = listTrunks(state);
  const args = ['for-each-ref', '--format=%(objectname)', `--no-contains=${head}`, 'refs/heads'];
  const others = (await readText(repository, args, { signal })).split('\n').filter(Boolean);
  const isTrunk = trunks.some(({ ref }) => ref === state.head.ref);
  return [...others, ...(isTrunk ? remoteTrackingTips(state) : trunks.map(({ tip }) => tip))];
}

/** Lists the commits that may take a hunk. They end at a merge, and above the oldest commit of a shallow clone. */
async function listTargets(context: RepositoryContext, head: string, base: string | undefined) {
  const { repository, signal } = context;
  const without = base
    ? [await resolveCommit(repository, base, signal)]
    : await listOthersTips(context, head);
  const limit = base ? [] : [`--max-count=${mostCommitsWithoutBase}`];
  const commits = await listCommits(repository, ['--first-parent', ...limit, '--stdin'], {
    input: rangeInput([head], without),
    signal,
  });
  const cut = await readShallowCommits(repository);
  const end = commits.findIndex((commit) => isMerge(commit) || cut.has(commit.id));
  return end === -1 ? commits : commits.slice(0, end);
}

/** Chooses the staged changes at these paths, or the files on disk if none is staged. */
async function chooseChanges(context: RepositoryContext, paths: string[] | undefined) {
  const { state } = context;
  const { tracked, untracked } = await findUncommitted(context, paths);
  const staged = tracked.flatMap((path) => {
    const stages = state.staged.get(path)?.stages;
    return stages ? [[path, resolvedEntry(stages)] as const] : [];
  });
  const onDisk = [...tracked, ...(paths ? untracked : [])];
  const edit: TreeEdit =
    staged.length > 0 || onDisk.length === 0
      ? { entries: new Map(staged) }
      : await treeEditFor(context, { paths: onDisk }, new HunkPicker(context));
  return { edit, isStaged: staged.length > 0 };
}

/** Divides the uncommitted work into hunks, and places each one that its position alone decides. */
export async function findAbsorbable(
  context: RepositoryContext,
  { paths, base }: AbsorbRequest,
): Promise<Absorbable> {
  const { repository, state, signal } = context;
  requireNothingInProgress(state);
  const head = requireCommit(state);
  const [commits, { edit, isStaged }] = await Promise.all([
    listTargets(context, head, base),
    chooseChanges(context, paths),
  ]);
  const [tree = ''] = await buildTrees(repository, head, [edit], signal);
  const scratchCommits = new ScratchCommits(repository);
  const changed = scratchCommits.add({ tree, parents: [head] });
  await scratchCommits.write(signal);
  const files = await diffTrees(repository, head, tree, { signal });
  const ids = files.length > 0 ? [changed, ...commits.map(({ id }) => id)] : [];
  const history = await readLineHistory(
    repository,
    ids,
    files.map(({ path }) => path),
    signal,
  );
  const changes = history.get(changed);
  history.delete(changed);

  const hunks = files.flatMap((file): AbsorbableHunk[] => {
    const { hunks: own = [], isOpaque } = changes?.get(file.path) ?? {};
    if (isOpaque || own.length === 0 || !file.to?.startsWith('100')) {
      return [{ file, hunk: null, commit: null, old: wholeFile, now: wholeFile }];
    }
    return own.map((hunk) => {
      const block = blockOf(hunk);
      const [commit = null] = findCommitsTouching(history, file.path, block.old, 'neighbours');
      return { ...block, file, hunk, commit };
    });
  });
  return { isStaged, changed, commits, history, hunks };
}
