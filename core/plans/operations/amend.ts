import { listCommitWarnings } from '../../changes/commit-warnings';
import { buildTrees } from '../../git/commands/build-trees';
import { diffTrees } from '../../git/commands/diff-tree';
import type { CommitParts } from '../../git/commands/rev-list';
import type { RepositoryContext } from '../../journal/repository-state';
import { CommitChanges } from '../../rewrite/commit-changes';
import { comparisonOf, shortId } from '../../schemas/git';
import { type Message, msg } from '../../schemas/message';
import type { RebaseStep } from '../../schemas/operation';
import { Refusal } from '../../schemas/refusal';
import { commandText } from '../commands';
import { commitItem, quoteCommit, subjectOf } from '../names';
import type { OperationOf, Rehearsal } from '../rehearsal';
import { treeEditFor } from './commit';
import type { OperationDeclaration } from './declaration';
import { checkNewChanges, InPlaceEdit, readEditable } from './edit-in-place';
import { HunkPicker } from './hunks';
import { isMerge } from './rebase-range';

type Amend = OperationOf<'amend'>;

/** A change to fold into the commit, as the trees before and after it. */
interface Fixup {
  base: string;
  tree: string;
  /** Whether what is staged in a file is still wanted afterwards. */
  leavesStaged(path: string): boolean;
  warnings: Message[];
}

function namesChanges({ paths = [], hunks = [], lines = [] }: Amend): boolean {
  return paths.length + hunks.length + lines.length > 0;
}

function onlyRewords(operation: Amend): boolean {
  return operation.message !== undefined && !operation.staged && !namesChanges(operation);
}

async function readAddition(context: RepositoryContext, operation: Amend): Promise<Fixup> {
  const { repository, state, signal } = context;
  const picker = new HunkPicker(context);
  const edit = await treeEditFor(context, operation, picker);
  const [base = '', tree = ''] = await buildTrees(repository, state.head.commit, [{}, edit], signal);
  const leavesStaged = (path: string) => !namesChanges(operation) || picker.leavesStaged(path);
  return { base, tree, leavesStaged, warnings: picker.warnings };
}

async function readRemoval({ repository, signal }: RepositoryContext, commit: CommitParts, part: Amend) {
  const changes = await CommitChanges.read(repository, comparisonOf(commit), signal);
  await changes.pick(part);
  const [tree = ''] = await buildTrees(
    repository,
    commit.id,
    [{ entries: await changes.entries('undone') }],
    signal,
  );
  return { base: commit.tree, tree, leavesStaged: () => true, warnings: [] } satisfies Fixup;
}

/** Reads the change that the operation folds in, or `null` if it only rewords. */
async function readFixup(
  context: RepositoryContext,
  commit: CommitParts,
  operation: Amend,
): Promise<Fixup | null> {
  const { message, takeOut, lines } = operation;
  if (message?.trim() === '')
    throw new Refusal('invalid_argument', msg`The new message is empty.`, msg`Give the new message.`);
  if (takeOut ? !namesChanges(operation) : lines?.length) {
    throw new Refusal(
      'invalid_argument',
      msg`Only a commit's own paths, hunks or lines can be taken out of it.`,
      msg`Name them, and set takeOut.`,
    );
  }
  if (takeOut) return readRemoval(context, commit, operation);
  if (onlyRewords(operation)) return null;
  const fixup = await readAddition(context, operation);
  if (fixup.tree !== fixup.base) return fixup;
  if (message !== undefined) return null;
  throw new Refusal(
    'invalid_argument',
    msg`There is nothing to amend ${shortId(commit.id)} with.`,
    msg`Stage a change, or give paths, hunks or a new message.`,
  );
}

async function rehearseAmend(context: RepositoryContext, operation: Amend): Promise<Rehearsal> {
  const { repository, state, signal } = context;
  const { takeOut, message } = operation;
  const commit = await readEditable(context, operation.commit, onlyRewords(operation));
  const fixup = await readFixup(context, commit, operation);
  const edit = await InPlaceEdit.start(context, commit);
  const { simulation } = edit;
  const added =
    fixup &&
    simulation.addCommit(
      fixup.base,
      { ...commit, tree: fixup.tree, message: `fixup! ${subjectOf(commit.message)}` },
      takeOut ? commit.id : undefined,
    );
  const steps: RebaseStep[] = [
    message === undefined
      ? { commit: commit.id, action: 'pick' }
      : { commit: commit.id, action: 'reword', message },
    ...(added ? [{ commit: added.id, action: 'fixup' } as const] : []),
  ];
  const todo = await edit.replay(new Map([[commit.id, steps]]), !fixup);
  const name = quoteCommit(commit.id, commit.message);
  const isReworded = message !== undefined && message.trim() !== commit.message;
  if (simulation.tip.id === state.head.commit) {
    throw new Refusal(
      'invalid_argument',
      msg`This would leave ${name} as it is.`,
      fixup
        ? msg`It has those changes already, and a later commit replaces them. Amend that one.`
        : msg`Give the new message.`,
    );
  }

  const pathsBetween = async (from: string | null, to: string) =>
    (await diffTrees(repository, from, to, { signal })).map(({ path }) => path);
  const paths = fixup ? await pathsBetween(fixup.base, fixup.tree) : [];
  const differing =
    fixup && !simulation.hasConflicted ? await pathsBetween(state.head.commit, simulation.tip.tree) : [];
  const restaged = paths.filter((path) => state.staged.has(path) && !fixup?.leavesStaged(path));
  const { rangeArgs, ...rehearsal } = await edit.finish(todo, {
    ...(fixup && { keeps: { paths: [...new Set([...paths, ...differing])], restaged } }),
    ...(fixup && !takeOut && { prepare: (run, isSetAside) => checkNewChanges(run, fixup.tree, isSetAside) }),
  });
  const adds = added && !takeOut;
  const isOverridden = adds && !simulation.hasConflicted && simulation.tip.tree !== added.tree;
  const marker = `${isReworded ? (fixup ? 'amend:' : 'reword:') : ''}${shortId(commit.id)}`;
  return {
    ...rehearsal,
    summary: takeOut ? msg`Take changes out of ${name}` : fixup ? msg`Amend ${name}` : msg`Reword ${name}`,
    outline: [
      ...(isReworded
        ? [
            {
              text: msg`Reword 1 commit`,
              items: [`${commitItem(commit.id, commit.message)} → ${subjectOf(message)}`],
            },
          ]
        : []),
      ...(fixup
        ? [
            {
              text: takeOut
                ? msg`Leave its changes to these files uncommitted`
                : msg`Add the changes to these files`,
              items: paths,
            },
          ]
        : []),
      ...rehearsal.outline,
    ],
    // Git cannot fold a fix-up into a merge.
    commands: isMerge(commit)
      ? rehearsal.commands
      : [
          commandText(['commit', `--fixup=${marker}`]),
          commandText(['rebase', '--interactive', '--autosquash', ...rangeArgs]),
        ],
    warnings: [
      ...(fixup?.warnings ?? []),
      ...(adds
        ? await listCommitWarnings(repository, { from: state.head.commit, to: added.id }, signal)
        : []),
      ...(isOverridden ? [overriddenWarning()] : []),
      ...rehearsal.warnings,
    ],
  };
}

export function overriddenWarning(): Message {
  return msg`Later commits replace some of these changes. Your files stay as they are, so those stay uncommitted.`;
}

export const amendOperation: OperationDeclaration<'amend'> = {
  rehearse: rehearseAmend,
  traits: (operation) => ({
    dependsOnUntrackedFiles: operation.paths !== undefined || operation.hunks !== undefined,
    previewsWorkingFiles: !operation.takeOut,
    mayEditInPlace: true,
    hunkIds: operation.hunks ?? [],
  }),
};
