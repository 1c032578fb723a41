import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildTrees, type TreeEdit } from '../../git/commands/build-trees';
import { diffTrees, readTreeEntries, type TreeEntry } from '../../git/commands/diff-tree';
import { asStages, resolvedEntry } from '../../git/commands/index-state';
import { findCommit } from '../../git/commands/rev-parse';
import { withScratchFolder } from '../../git/files/scratch';
import { Merger } from '../../git/merging/merger';
import { ScratchCommits } from '../../git/merging/scratch-commits';
import type { RepositoryContext } from '../../journal/repository-state';
import { restore } from '../../journal/restore';
import { emptyState } from '../../journal/stored-state';
import type { Transaction } from '../../journal/transaction';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { commandText } from '../commands';
import type { Rehearsal, RunOptions } from '../rehearsal';
import { commitTree } from './commit';
import { type LoadedFile, sidesOf } from './edit-trees';

interface LoadedBatch {
  name: string;
  files: readonly LoadedFile[];
}

function overlapsOwnWork(path: string): Refusal {
  return new Refusal(
    'conflict',
    msg`The edit to ${path} cannot be committed apart from your own uncommitted work there.`,
    msg`Commit your work first, or apply the edit without committing it.`,
  );
}

/**
 * Builds the trees of HEAD, of the index, of the edit's files as they are now, and of those files after each batch.
 */
function treesOf({ repository, state, signal }: RepositoryContext, batches: readonly LoadedBatch[]) {
  const sides = batches.map(({ files }) => sidesOf(files));
  const originals = sides.flatMap(({ before }) => before.map(({ path }) => path));
  const staged = new Map([...state.staged].map(([path, { stages }]) => [path, resolvedEntry(stages)]));
  return withScratchFolder(async (root) => {
    for (const { path, bytes, mode } of sides.flatMap(({ after }) => after)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), bytes, { mode });
    }
    const edits = sides.map(({ before, after }): TreeEdit => {
      const paths = after.map(({ path }) => path);
      const gone = before.filter(({ path }) => !paths.includes(path));
      return { entries: new Map(gone.map(({ path }) => [path, null])), files: { root, paths } };
    });
    const current = { files: { root: repository.root, paths: originals } };
    const [[head = '', index = ''], [base = '', ...edited]] = await Promise.all([
      buildTrees(repository, state.head.commit, [{}, { entries: staged }], signal),
      buildTrees(repository, state.head.commit, [current, ...edits], signal),
    ]);
    return { head, index, base, edited };
  });
}

/**
 * Rehearses a commit for each batch of an edit. The edit is merged onto HEAD and onto the index as a change, so the
 * user's own work in the same files stays uncommitted, and staged as it was.
 */
export async function rehearseCheckpoints(
  context: RepositoryContext,
  summary: string,
  batches: readonly LoadedBatch[],
) {
  const { repository, state, signal } = context;
  const { head, index, base, edited } = await treesOf(context, batches);
  const merger = await Merger.create(repository, state.head.commit, [], signal);
  const mergedOnto = async (ours: string, theirs: string) => {
    const { tree, conflicts } = await merger.trees(base, ours, theirs);
    const [conflict] = conflicts.keys();
    if (conflict !== undefined) throw overlapsOwnWork(conflict);
    return tree;
  };

  const scratchCommits = new ScratchCommits(repository);
  const steps: { id: string; tree: string; message: string; entries: Map<string, TreeEntry | null> }[] = [];
  for (const [number, { name, files }] of batches.entries()) {
    const tree = await mergedOnto(head, edited[number] ?? '');
    const changes = await diffTrees(repository, steps.at(-1)?.tree ?? head, tree, { signal });
    if (changes.length === 0) throw overlapsOwnWork(files[0]?.path ?? '');
    const part = batches.length > 1 ? ` (${number + 1}/${batches.length}: ${name})` : '';
    const message = summary.replace(/$/m, () => part);
    const parent = steps.at(-1)?.id ?? state.head.commit;
    const id = scratchCommits.add({ tree, parents: parent ? [parent] : [], message });
    steps.push({ id, tree, message, entries: new Map(changes.map(({ path, to }) => [path, to])) });
  }
  await scratchCommits.write(signal);
  const committed = new Map(steps.flatMap(({ entries }) => [...entries]));
  const paths = [...committed.keys()];
  const unstages = paths.filter((path) => state.staged.has(path));
  const stillStaged = await readTreeEntries(
    repository,
    await mergedOnto(index, edited.at(-1) ?? ''),
    paths,
    signal,
  );
  // Staged work follows a renamed file to a path that had none.
  const holdsStagedWork = (path: string) => (stillStaged.get(path) ?? null) !== (committed.get(path) ?? null);

  async function commit(transaction: Transaction, number: number, options: RunOptions): Promise<void> {
    const { entries = new Map(), message = '' } = steps[number] ?? {};
    // Build on the real parent, which a hook may have changed.
    const parent = await findCommit(repository, 'HEAD');
    const [tree = ''] = await buildTrees(repository, parent, [{ entries }]);
    await commitTree(transaction, tree, message, options);
    const target = emptyState();
    for (const { path, to } of await diffTrees(repository, parent, await findCommit(repository, 'HEAD'))) {
      target.index.set(path, asStages(holdsStagedWork(path) ? stillStaged.get(path) : to));
    }
    await restore(transaction, target, state);
  }

  return {
    result: steps.at(-1)?.id,
    commands: steps.map(({ message, entries }) =>
      commandText(['commit', '--message', message], [...entries.keys()]),
    ),
    rehearsal: {
      simulated: { conflict: null, copied: new Set(), fates: new Map(steps.map(({ id }) => [id, 'new'])) },
      unstages,
    } satisfies Partial<Rehearsal>,
    commit,
  };
}
