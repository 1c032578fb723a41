import { existsSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { listCommitWarnings } from '../../changes/commit-warnings';
import { buildTrees, type TreeEdit } from '../../git/commands/build-trees';
import { commitIndex } from '../../git/commands/commit';
import { encodeMessage } from '../../git/commands/commit-message';
import { diffTrees, readTreeEntries, type TreeEntry } from '../../git/commands/diff-tree';
import { asStages, resolvedEntry } from '../../git/commands/index-state';
import { resolveCommit } from '../../git/commands/rev-parse';
import { scratchIndex, withScratchFolder } from '../../git/files/scratch';
import { collidesWith, requireWorkPath } from '../../git/files/work-paths';
import type { WriteLock } from '../../git/lock';
import { ScratchCommits } from '../../git/merging/scratch-commits';
import type { Repository } from '../../git/repository';
import { readText, writeGit } from '../../git/run';
import { Disk } from '../../journal/disk';
import { requireNoConflicts, requireNothingInProgress } from '../../journal/preconditions';
import type { RepositoryContext } from '../../journal/repository-state';
import { restore } from '../../journal/restore';
import { emptyState } from '../../journal/stored-state';
import { msg } from '../../schemas/message';
import type { OutlineEntry } from '../../schemas/plan';
import { Refusal } from '../../schemas/refusal';
import { commandText } from '../commands';
import { firstLineOf, subjectOf } from '../names';
import { headLabel, moveHeadTo, type OperationOf, type Rehearsal, type RunOptions } from '../rehearsal';
import { withoutStrippedLines } from './comments';
import type { OperationDeclaration } from './declaration';
import { HunkPicker } from './hunks';
import { findUncommitted, nothingUncommitted } from './uncommitted';

type RequestedCommit = OperationOf<'commit'>['commits'][number];

/**
 * Works out one commit's changes. Paths are taken as they are on disk. With no paths or hunks, it takes what is
 * staged.
 */
export async function treeEditFor(
  context: RepositoryContext,
  { paths = [], hunks = [] }: Omit<RequestedCommit, 'message'>,
  picker: HunkPicker,
): Promise<TreeEdit> {
  const { repository, state } = context;
  if (paths.length + hunks.length === 0) {
    return { entries: new Map([...state.staged].map(([path, { stages }]) => [path, resolvedEntry(stages)])) };
  }
  const entries: Map<string, TreeEntry | null> = await picker.take(hunks);
  if (paths.length === 0) return { entries };
  const { tracked, untracked, nested } = await findUncommitted(context, paths);
  picker.warnings.push(...nested.map((path) => msg`${path} is a repository of its own, so it is left out.`));
  const disk = new Disk(repository.root);
  const submodules = await readTreeEntries(
    repository,
    state.head.commit,
    paths.filter((path) => path !== '.' && disk.isRepository(path)),
  );
  const all = [...new Set([...tracked, ...untracked, ...submodules.keys()])];
  if (all.length === 0) throw nothingUncommitted(paths);
  for (const path of all) requireWorkPath(path);
  const isPresent = (path: string) => disk.file(path) || disk.isRepository(path);
  for (const path of all) if (!isPresent(path)) entries.set(path, null);
  return { entries, files: { root: repository.root, paths: all.filter(isPresent) } };
}

/** Gives `work` the environment of a scratch index that holds this tree, so that whatever is staged stays staged. */
export function withTreeStaged<T>(
  lock: WriteLock,
  tree: string,
  work: (env: Record<string, string>) => Promise<T>,
): Promise<T> {
  return withScratchFolder(async (scratch) => {
    const own = scratchIndex(scratch);
    const index = join(lock.repository.gitDir, 'index');
    // Start from a copy, so that hooks do not see a sparse checkout's files as deleted, and Git need not reread
    // files.
    if (existsSync(index))
      await cp(index, own.env.GIT_INDEX_FILE, { preserveTimestamps: true, dereference: true });
    const readTree = (...flags: string[]) =>
      writeGit(lock, ['read-tree', ...flags, tree], { ...own, withoutHooks: true });
    await readTree('--reset', '-i');
    // An empty file that was added with `--intent-to-add` keeps that mark, and would be left out.
    const marked = [
      'diff-files',
      '--ita-invisible-in-index',
      '--diff-filter=A',
      '--name-only',
      '--ignore-submodules',
    ];
    if (await readText(lock.repository, marked, own)) await readTree();
    return work(own.env);
  });
}

/** Runs `git commit` on a tree. */
export function commitTree(
  lock: WriteLock,
  tree: string,
  message: string,
  options: RunOptions,
): Promise<void> {
  return withTreeStaged(lock, tree, (env) =>
    commitIndex(lock, { message }, { ...options, env: { ...options.env, ...env } }),
  );
}

/**
 * Applies the change between two trees to HEAD's tree, which a hook or a terminal may have changed, and returns it.
 */
async function replayOnHead(repository: Repository, from: string, to: string): Promise<string> {
  const changes = await diffTrees(repository, from, to);
  const entries = new Map(changes.map((change) => [change.path, change.to]));
  const [tree = to] = await buildTrees(repository, await resolveCommit(repository, 'HEAD'), [{ entries }]);
  return tree;
}

export function emptyCommit(index: number): Refusal {
  return new Refusal(
    'invalid_argument',
    msg`Commit ${index + 1} would have no changes or no message.`,
    msg`Give it a message, and paths or hunks that no earlier commit takes.`,
  );
}

async function rehearseCommit(
  context: RepositoryContext,
  { commits }: OperationOf<'commit'>,
): Promise<Rehearsal> {
  const { repository, state, signal } = context;
  if (state.operation === 'rebase') requireNoConflicts(state);
  else requireNothingInProgress(state);
  const picker = new HunkPicker(context);
  const edits: TreeEdit[] = [];
  for (const wanted of commits) edits.push(await treeEditFor(context, wanted, picker));
  const [base, ...trees] = await buildTrees(repository, state.head.commit, [{}, ...edits], signal);

  const scratchCommits = new ScratchCommits(repository);
  const made: string[] = [];
  const outline: OutlineEntry[] = [];
  const cleaned = await withoutStrippedLines(
    state,
    commits.map(({ message }) => message),
  );
  for (const [index, message] of cleaned.messages.entries()) {
    const tree = trees[index] ?? '';
    if (tree === (trees[index - 1] ?? base) || message.trim() === '') throw emptyCommit(index);
    await encodeMessage(state.config, message);
    const changes = await diffTrees(repository, trees[index - 1] ?? base ?? null, tree, { signal });
    outline.push({
      text:
        commits.length === 1
          ? msg`Commit the changes to these files`
          : msg`Commit ${index + 1} of ${commits.length}: "${subjectOf(message)}"`,
      items: changes.map(({ path }) => path),
    });
    const parent = made.at(-1) ?? state.head.commit;
    made.push(scratchCommits.add({ tree, parents: parent ? [parent] : [], message }));
  }
  await scratchCommits.write(signal);
  const result = made.at(-1) ?? '';
  const taken = (await diffTrees(repository, state.head.commit, result, { signal })).map(({ path }) => path);
  const restaged = taken.filter((path) => !picker.leavesStaged(path));

  return {
    summary:
      commits.length === 1
        ? msg`Commit: ${cleaned.messages[0]?.trim().split('\n', 1)[0] ?? ''}`
        : msg`Make ${commits.length} commits on ${headLabel(state)}`,
    outline,
    commands: commits.map(({ message, paths, hunks }) =>
      commandText(
        ['commit', ...(hunks?.length ? ['--patch'] : []), '--message', message],
        [...(paths ?? []), ...picker.pathsOf(hunks ?? [])],
      ),
    ),
    ...moveHeadTo(state, result),
    simulated: { conflict: null, copied: new Set(), fates: new Map(made.map((id) => [id, 'new'])) },
    dependsOn: trees,
    subjects: commits.map(({ message }) => firstLineOf(message)),
    unstages: [...state.staged.keys()].filter(collidesWith(restaged)),
    saves: taken,
    warnings: [
      ...picker.warnings,
      ...cleaned.warnings,
      ...(await listCommitWarnings(repository, { from: state.head.commit, to: result }, signal)),
    ],
    async run(lock, options) {
      for (const [index, { message }] of commits.entries()) {
        const [previous, tree = ''] = [trees[index - 1], trees[index]];
        const onHead = previous ? await replayOnHead(repository, previous, tree) : tree;
        await commitTree(lock, onHead, message, options);
      }
      const target = emptyState();
      for (const { path, to } of await diffTrees(
        repository,
        state.head.commit,
        await resolveCommit(repository, 'HEAD'),
      )) {
        if (!picker.leavesStaged(path)) target.index.set(path, asStages(to));
      }
      await restore(lock, target, state);
    },
  };
}

export const commitOperation: OperationDeclaration<'commit'> = {
  rehearse: rehearseCommit,
  traits: ({ commits }) => ({
    runsDuringPause: true,
    dependsOnUntrackedFiles: true,
    previewsWorkingFiles: true,
    hunkIds: commits.flatMap(({ hunks = [] }) => hunks),
  }),
};
