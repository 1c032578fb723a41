import { listCommitWarnings } from '../../changes/commit-warnings';
import { buildTrees, type TreeEdit } from '../../git/commands/build-trees';
import { readObjects } from '../../git/commands/cat-file';
import { diffTrees, entryId, type TreeEntry } from '../../git/commands/diff-tree';
import { storeBlob } from '../../git/commands/hash-object';
import { resolveCommit } from '../../git/commands/rev-parse';
import { applyHunks } from '../../git/formats/patch';
import type { RepositoryContext } from '../../journal/repository-state';
import { shortId } from '../../schemas/git';
import { msg } from '../../schemas/message';
import type { RebaseStep } from '../../schemas/operation';
import { Refusal } from '../../schemas/refusal';
import { commandText } from '../commands';
import { quoteCommit } from '../names';
import { headLabel, type OperationOf, type Rehearsal } from '../rehearsal';
import { type Absorbable, type AbsorbableHunk, findAbsorbable } from './absorbable';
import { overriddenWarning } from './amend';
import type { OperationDeclaration } from './declaration';
import { checkNewChanges, InPlaceEdit } from './edit-in-place';

function itemOf({ file, hunk, old }: AbsorbableHunk): string {
  return hunk ? `${file.path}:${old.start}` : file.path;
}

async function overrule(
  { repository, signal }: RepositoryContext,
  { hunks, commits }: Absorbable,
  placements: OperationOf<'absorb'>['placements'] = [],
): Promise<void> {
  const ids = new Set(commits.map(({ id }) => id));
  const byPlace = new Map(hunks.map((hunk) => [`${hunk.file.path}:${hunk.old.start}`, hunk]));
  for (const { path, line, commit } of placements) {
    const hunk = byPlace.get(`${path}:${line}`);
    if (!hunk) {
      throw new Refusal(
        'stale',
        msg`No change begins at line ${line} of ${path}.`,
        msg`Look at the changes again.`,
      );
    }
    hunk.commit = commit && (ids.has(commit) ? commit : await resolveCommit(repository, commit, signal));
    if (hunk.commit && !ids.has(hunk.commit)) {
      throw new Refusal(
        'invalid_argument',
        msg`${shortId(hunk.commit)} is not among the commits that can take a hunk.`,
        msg`Give a base below it, or amend that commit.`,
      );
    }
  }
}

/** Returns an edit of HEAD's tree for each group of hunks, which adds them to those of the groups before it. */
async function editsFor({ repository, signal }: RepositoryContext, groups: readonly AbsorbableHunk[][]) {
  const olds = groups.flat().flatMap(({ file, hunk }) => (hunk && file.from ? entryId(file.from) : []));
  const blobs = await readObjects(repository, [...new Set(olds)], signal);
  const edits: TreeEdit[] = [];
  for (const [index, group] of groups.entries()) {
    const taken = Map.groupBy(groups.slice(0, index + 1).flat(), ({ file }) => file);
    const entries = new Map<string, TreeEntry | null>();
    for (const file of new Set(group.map((one) => one.file))) {
      const hunks = (taken.get(file) ?? [])
        .sort((one, other) => one.old.start - other.old.start)
        .flatMap(({ hunk }) => hunk ?? []);
      const old = file.from && hunks.length > 0 && blobs.get(entryId(file.from));
      const id = old && (await storeBlob(repository, applyHunks(old, hunks), signal));
      entries.set(file.path, id ? `${file.from?.split(' ')[0]} ${id}` : file.to);
    }
    edits.push({ entries });
  }
  return edits;
}

async function rehearseAbsorb(
  context: RepositoryContext,
  operation: OperationOf<'absorb'>,
): Promise<Rehearsal> {
  const { repository, state, signal } = context;
  const found = await findAbsorbable(context, operation);
  await overrule(context, found, operation.placements);
  const byCommit = Map.groupBy(found.hunks, ({ commit }) => commit);
  const targets = found.commits.filter(({ id }) => byCommit.has(id)).reverse();
  const [oldest] = targets;
  if (!oldest) {
    throw found.hunks.length === 0
      ? new Refusal('not_found', msg`There are no changes to absorb.`, msg`Change or stage a file first.`)
      : new Refusal(
          'not_found',
          msg`None of the changes clearly belongs to a commit of ${headLabel(state)}.`,
          msg`Amend the commit that you mean, or give a base that is further back.`,
        );
  }
  const groups = targets.map(({ id }) => byCommit.get(id) ?? []);
  const trees = await buildTrees(
    repository,
    state.head.commit,
    [{}, ...(await editsFor(context, groups))],
    signal,
  );
  const edit = await InPlaceEdit.start(context, oldest);
  const { simulation } = edit;
  const fixups = targets.map(({ id, subject }, index) =>
    simulation.addCommit(trees[index] ?? '', {
      ...simulation.commit(id),
      tree: trees[index + 1] ?? '',
      message: `fixup! ${subject}`,
    }),
  );
  const stepsOf = (commit: string, index: number): RebaseStep[] => [
    { commit, action: 'pick' },
    { commit: fixups[index]?.id ?? '', action: 'fixup' },
  ];
  const todo = await edit.replay(new Map(targets.map(({ id }, index) => [id, stepsOf(id, index)])));

  const [placed, left, tree] = [groups.flat(), byCommit.get(null) ?? [], trees.at(-1) ?? ''];
  const differing = simulation.hasConflicted
    ? []
    : await diffTrees(repository, state.head.commit, simulation.tip.tree, { signal });
  const paths = [...new Set([...placed.map(({ file }) => file), ...differing].map(({ path }) => path))];
  const { rangeArgs, ...rehearsal } = await edit.finish(todo, {
    keeps: { paths, restaged: [] },
    prepare: (run, isSetAside) => checkNewChanges(run, tree, isSetAside),
  });
  const [hunks, commits] = [
    placed.length === 1 ? msg`1 hunk` : msg`${placed.length} hunks`,
    targets.length === 1 ? quoteCommit(oldest.id, oldest.subject) : msg`${targets.length} commits`,
  ];
  return {
    ...rehearsal,
    summary: msg`Absorb ${hunks} into ${commits}`,
    outline: [
      ...targets.map(({ id, subject }, index) => ({
        text: msg`Add to ${quoteCommit(id, subject)}`,
        items: groups[index]?.map(itemOf) ?? [],
      })),
      ...(left.length > 0 ? [{ text: msg`Leave uncommitted`, items: left.map(itemOf) }] : []),
      ...rehearsal.outline,
    ],
    commands: [
      ...targets.map(({ id }) => commandText(['commit', '--patch', `--fixup=${shortId(id)}`])),
      commandText(['rebase', '--interactive', '--autosquash', ...rangeArgs]),
    ],
    warnings: [
      ...(await listCommitWarnings(repository, { from: state.head.commit, to: tree }, signal)),
      ...(!simulation.hasConflicted && simulation.tip.tree !== tree ? [overriddenWarning()] : []),
      ...rehearsal.warnings,
    ],
  };
}

export const absorbOperation: OperationDeclaration<'absorb'> = {
  rehearse: rehearseAbsorb,
  traits: ({ paths }) => ({
    dependsOnUntrackedFiles: paths !== undefined,
    previewsWorkingFiles: true,
    mayEditInPlace: true,
  }),
};
