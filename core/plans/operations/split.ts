import { buildTrees, type TreeEdit } from '../../git/commands/build-trees';
import { diffTrees } from '../../git/commands/diff-tree';
import type { RepositoryContext } from '../../journal/repository-state';
import { CommitChanges } from '../../rewrite/commit-changes';
import { comparisonOf, shortId } from '../../schemas/git';
import { msg } from '../../schemas/message';
import type { RebaseStep } from '../../schemas/operation';
import type { OutlineEntry } from '../../schemas/plan';
import { Refusal } from '../../schemas/refusal';
import { commandText } from '../commands';
import { quoteCommit, subjectOf } from '../names';
import type { OperationOf, Rehearsal } from '../rehearsal';
import { emptyCommit } from './commit';
import type { OperationDeclaration } from './declaration';
import { InPlaceEdit, readEditable } from './edit-in-place';
import { commandWithTodo } from './replay';

async function rehearseSplit(
  context: RepositoryContext,
  operation: OperationOf<'split'>,
): Promise<Rehearsal> {
  const { repository, signal } = context;
  const { commits: parts } = operation;
  const commit = await readEditable(context, operation.commit);
  const name = quoteCommit(commit.id, commit.message);
  if (!parts) {
    throw new Refusal(
      'invalid_argument',
      msg`The code graph finds no way to split ${name}.`,
      msg`Give the commits, each with its message and its paths or hunks.`,
    );
  }
  const comparison = comparisonOf(commit);
  const changes = await CommitChanges.read(repository, comparison, signal);
  const edits: TreeEdit[] = [];
  for (const part of parts) {
    await changes.pick(part);
    if (part !== parts.at(-1)) edits.push({ entries: await changes.entries('made') });
  }
  const trees = [...(await buildTrees(repository, comparison.from, [{}, ...edits], signal)), commit.tree];

  const edit = await InPlaceEdit.start(context, commit);
  const steps: RebaseStep[] = [];
  const outline: OutlineEntry[] = [];
  for (const [index, part] of parts.entries()) {
    const [base = '', tree = '', message] = [trees[index], trees[index + 1], part.message.trim()];
    if (tree === base || message === '') throw emptyCommit(index);
    const { id } = edit.simulation.addCommit(base, { ...commit, tree, message }, commit.id);
    steps.push({ commit: id, action: 'pick' });
    outline.push({
      text: msg`Commit ${index + 1} of ${parts.length}: "${subjectOf(message)}"`,
      items: (await diffTrees(repository, base, tree, { signal })).map(({ path }) => path),
    });
  }
  // Git gives the commit's notes to the last part only if the commit itself is folded in, and changes something there.
  // So its changes are taken back first.
  const reversal = edit.simulation.addCommit(commit.tree, { ...commit, tree: trees[0] ?? '' }, commit.id);
  steps.push({ commit: reversal.id, action: 'fixup' }, { commit: commit.id, action: 'fixup' });
  const { rangeArgs, ...rehearsal } = await edit.finish(
    await edit.replay(new Map([[commit.id, steps]]), true),
  );
  const byHand = parts.map(({ message, paths }) =>
    commandText(['commit', '--patch', '--message', subjectOf(message)], paths),
  );
  return {
    ...rehearsal,
    summary: msg`Split ${name} into ${parts.length} commits`,
    outline,
    commands: [
      commandWithTodo(
        ['rebase', '--interactive', ...rangeArgs],
        [`edit ${shortId(commit.id)}`, 'git reset HEAD~', ...byHand],
      ),
    ],
  };
}

export const splitOperation: OperationDeclaration<'split'> = {
  rehearse: rehearseSplit,
  traits: ({ commits = [] }) => ({
    previewsWorkingFiles: false,
    mayEditInPlace: true,
    hunkIds: commits.flatMap(({ hunks = [] }) => hunks),
  }),
};
